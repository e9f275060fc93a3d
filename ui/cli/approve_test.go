//go:build unix

package cli_test

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

// newWorldWithDeletions has three tasks, of which the first two delete a file that they were not told to.
func newWorldWithDeletions(t *testing.T) *world {
	t.Helper()
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two", "Three"), "legacy.txt": "x", "unused.txt": "y"})
	commands := map[string]string{"One": "rm legacy.txt", "Two": "rm unused.txt", "Three": "touch three"}
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		return r.Play(rehearsal.Shell(commands[r.Task()]), rehearsal.Finish("Done."))
	})
	return w
}

func TestAWaitingTaskIsShownEverywhereAndLandsOnApprovalWithoutTheAgent(t *testing.T) {
	w := newWorldWithDeletions(t)
	w.Has(w.Ralph(1, clitest.RunPlan("--yes", "--check", "true")...), "? task 1/3 waiting: One", "? task 2 waiting: Two", "; 2 waiting.", "`ralph approve 1` lands it")
	w.Has(w.Ralph(0, "status"), "? 1 One (waiting)", "    - legacy.txt\n")
	w.Has(w.Ralph(0, "status", "--json"), `"status":"waiting"`, `"deletes":["unused.txt"]`)
	w.Has(w.Ralph(0, "status", "--markdown"), "❓ 1. One (waiting)", "legacy.txt")
	w.Has(w.Ralph(0, "__complete", "approve", ""), "1\tOne\n2\tTwo\n:")

	w.Has(w.Ralph(1, "approve", "two"), "task 2/3 may delete unused.txt", "keeps its earlier flags: --check=true")
	looptest.Equal(t, w.Statuses()+w.Read("legacy.txt")+w.Read("unused.txt"), "waiting done donex"+looptest.Absent)
	w.Has(w.Ralph(0, "approve"), "3 of 3 tasks done", "check true passed")
	looptest.Equal(t, w.Read("legacy.txt")+w.Git("status", "--porcelain"), looptest.Absent)
	looptest.Equal(t, w.Sessions(), "One,Two,Three")
	w.Has(w.Ralph(2, "approve"), "no task waits")
}

func TestApproveGuessesNoTaskAndStartsNoOtherRun(t *testing.T) {
	w := newWorldWithDeletions(t)
	w.Has(w.Ralph(2, "approve"), "no run")
	w.Ralph(1, clitest.RunPlan()...)
	w.Has(w.Ralph(2, "approve"), "ralph approve 1 --run ralph/plan    One, which deletes legacy.txt", "ralph approve 2")
	w.Has(w.Ralph(2, "approve", "3"), "task 3 is done")
	w.Has(w.Ralph(2, "approve", "9"), `no task "9"`)
	w.Git("switch", "--quiet", "--create", "other", "main")
	w.Ralph(1, "approve", "1")
	looptest.Equal(t, w.Statuses(), "done waiting done")
	looptest.Equal(t, w.Git("branch", "--show-current")+w.Read("legacy.txt"), "otherx")
	w.Lacks(w.Git("ls-tree", "--name-only", "ralph/plan"), "legacy.txt")
}

func TestAWaitingTaskCallsTheHookForWaiting(t *testing.T) {
	w := newWorldWithDeletions(t)
	w.Commit(looptest.Files{".ralph/config.json": `{"hooks": {"waiting": "cat >> ` + w.Path("../waiting") + `"}}`})
	w.Ralph(1, clitest.RunPlan("--yes")...)
	w.Has(w.Read("../waiting"), `"deletes":["legacy.txt"]`, `"deletes":["unused.txt"]`)
}
