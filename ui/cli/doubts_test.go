//go:build unix

package cli_test

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

func TestAPlanInDoubtRunsOnlyOnceItsFormatIsNamed(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": "- [ ] One\n- [o] Odd\n- [ ] Two\n"})
	w.Has(w.Ralph(2, "run", "--yes"), "PLAN.md:2 has the mark [o]", "1. One", "--format checklist")
	w.Has(w.Ralph(0, "run", "--dry-run"), "has the mark [o]", "A run would ask first")
	looptest.Equal(t, w.Sessions(), "")
	w.Ralph(3, clitest.RunPlan("1", "--format", "checklist")...)
	w.Ralph(0, clitest.RunPlan("--forget-flags")...)
	looptest.Equal(t, w.Sessions(), "One,Two")
}

func TestAPlanThatOnlySeemsDoneIsNotNothingToDo(t *testing.T) {
	w := newWorld(t, looptest.Files{"prd.json": `{"tasks": [{"title": "A", "done": true}], "bugs": [{"title": "B", "done": false}]}`})
	w.Has(w.Ralph(2, "run"), `second list, "bugs"`, "--format prd")
}

func TestAPlanInSeveralFilesIsMarkedInItsCommits(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ plan, marks looptest.Files }{
		"backlog": {
			looptest.Files{"backlog/tasks/task-1 - One.md": "---\nid: TASK-1\ntitle: One\nstatus: To Do\n---\nIt is green\n"},
			looptest.Files{"backlog/tasks/task-1 - One.md": "status: Done"}},
		"bmad": {
			looptest.Files{"docs/sprint-status.yaml": "development_status:\n  One: drafted\n", "docs/stories/One.md": "# One\nStatus: drafted\n\nIt is green\n"},
			looptest.Files{"docs/sprint-status.yaml": "One: done", "docs/stories/One.md": "Status: done"}},
		"gsd": {
			looptest.Files{".planning/phases/01-a/01-01-PLAN.md": "<task>\n<name>One</name>\n<done>It is green</done>\n</task>\n"},
			looptest.Files{".planning/phases/01-a/01-01-SUMMARY.md": "- One"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.plan)
			w.Has(w.Ralph(0, "run", "--no-review"), "("+name+")")
			w.Has(w.Requests(event.Executor)[0].Prompt, "It is green")
			for file, text := range c.marks {
				w.Has(w.Git("show", "HEAD:"+file), text)
			}
			looptest.Equal(t, w.Git("status", "--porcelain"), "")
		})
	}
}
