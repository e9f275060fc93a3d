//go:build unix

package cli_test

import (
	"testing"

	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

func TestStatusCompletionAndCleanKnowTheRun(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two"), ".ralph/scripts/Build.sh": "true"})
	w.Has(w.Ralph(0, "status")+w.Ralph(0, "clean"), "no run", "no old run")
	w.Ralph(0, clitest.RunPlan()...)
	w.Has(w.Ralph(0, "status"), "2 of 2 tasks done on ralph/plan", "2 Two (done)")
	w.Has(w.Ralph(0, "status", "--files"), "one.txt +1 -0", "two.txt +1 -0")
	w.Has(w.Ralph(0, "status", "--history"), "task 1/2 complete - One", "Runs")
	w.Has(w.Ralph(0, "rollback", "--list"), "task 2/2 complete - Two")

	w.Has(w.Ralph(0, "__complete", "run", "--file", "P"), "PLAN.md\n")
	w.Has(w.Ralph(0, "__complete", "script", ""), "Build\n")
	w.Has(w.Ralph(0, "__complete", "config", "get", ""), "maxTokens\n")
	w.Has(w.Ralph(0, "__complete", "rollback", "--to", ""), w.Git("rev-parse", "--short=7", "HEAD")+"\tralph: task 2/2")
	w.Has(w.Ralph(0, "__complete", "plan", "--model-plan", ""), "gpt-4.1\n")
	w.Write(looptest.Files{"../completion": w.Ralph(0, "completion", "bash")})
	w.Has(w.Exec("bash", "-c", "source ../completion && complete -p ralph"), "__start_ralph")

	w.Has(w.Ralph(0, "clean", "--yes"), "no old run")
	w.Git("branch", "--force", "main", "HEAD")
	w.Has(w.Ralph(0, "clean", "--dry-run"), "ralph/plan")
	w.Has(w.Ralph(2, "clean"), "--yes")
	w.Ralph(0, "rollback", "--iterations", "1")
	looptest.Equal(t, w.Statuses(), "done pending")
	w.Ralph(0, "rollback")
	looptest.Equal(t, w.Statuses(), "pending pending")
	w.Has(w.Ralph(0, "clean", "--yes"), "no old run")
	w.stdin = "y\n"
	w.isTyped = true
	w.Has(w.Ralph(0, "clean", "--all"), "rolled back", "[y/N]")
	looptest.Equal(t, w.Git("for-each-ref", "--format=%(refname)"), "refs/heads/main\nrefs/heads/ralph/plan")
	w.Has(w.Ralph(0, "status"), "no run")
}
