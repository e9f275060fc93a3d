package ui

import (
	"testing"

	"ralph/ui/diff"
)

func TestADiffListsTheWorkBeforeRalphsRecords(t *testing.T) {
	got := workBeforeRecords([]diff.File{{Path: "PLAN.md"}, {Path: "PROGRESS.md"}, {Path: "main.go"}}, "PLAN.md")
	assertEqual(t, got, []diff.File{{Path: "main.go"}, {Path: "PLAN.md"}, {Path: "PROGRESS.md"}})
}
