//go:build unix

package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

func TestARollbackTakesCodePlanAndProgressBackAndTheRunGoesOn(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist(looptest.Numbered(3)...)})
	w.Ralph(0, clitest.RunPlan("--no-review")...)
	w.Has(w.Ralph(2, "rollback", "--undo"), "no rollback to undo")
	w.Has(w.Ralph(2, "rollback", "-n", "0"), "1 or more")
	w.Has(w.Ralph(0, "rollback"), "Now at", "task 2/3 complete", "`ralph rollback --undo` brings it back")
	looptest.Equal(t, w.Statuses()+w.Read("part-3.txt")+w.Read("PLAN.md"), "done done pending"+looptest.Absent+"- [x] Part 1\n- [x] Part 2\n- [ ] Part 3\n")
	w.Lacks(w.Read("PROGRESS.md"), "Part 3")
	w.Has(w.Ralph(0, "rollback", "--list"), "Part 3  +1 -0 (rolled back)", "Part 2  +1 -0 (you are here)")
	w.Has(w.Ralph(2, "rollback", "--iterations", "3"), "does not go back that far")
	w.Has(w.Ralph(2, "rollback", "--to", "abcdef"), "not a checkpoint")
	w.Ralph(0, "rollback", "--to", "HEAD~")
	looptest.Equal(t, w.Statuses(), "done pending pending")
	w.Ralph(0, clitest.RunPlan("--no-review")...)
	looptest.Equal(t, w.Sessions(), "Part 1,Part 2,Part 3,Part 2,Part 3")
	looptest.Equal(t, strings.Count(w.Subjects(), "\n"), 2)
	w.Git("switch", "--quiet", "main")
	before := w.Picture()
	w.Has(w.Ralph(0, "rollback"), "Now at", "task 2/3 complete")
	looptest.Equal(t, w.Picture(), before)
	w.Git("switch", "--quiet", "-")
	looptest.Equal(t, w.Read("part-3.txt")+w.Git("status", "--porcelain"), looptest.Absent)
	w.Has(w.Ralph(0, "rollback", "--all", "--json"), `"type":"rolled_back"`)
	looptest.Equal(t, w.Statuses(), "pending pending pending")
}

func TestARunInPlaceIsRolledBackOnlyOnItsBranch(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Ralph(0, clitest.RunPlan("--in-place")...)
	w.Git("switch", "--quiet", "main")
	w.Has(w.Ralph(2, "rollback"), "git switch ralph/plan")
}

func TestOneTaskIsTakenBackWithoutRewritingWhatWasPushed(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.Ralph(0, clitest.RunPlan("--no-review")...)
	w.Git("update-ref", "refs/remotes/origin/ralph/plan", "HEAD")
	w.Has(w.Ralph(0, "take-back", "1"), "Task 1 is taken back", "`ralph rollback --undo")
	looptest.Equal(t, w.Statuses()+w.Read("one.txt")+w.Read("two.txt"), "pending done"+looptest.Absent+"done\n")
	w.Has(w.Ralph(2, "take-back", "1"), "Only a task that this run has finished")

	w.Git("update-ref", "refs/remotes/origin/ralph/plan", "HEAD")
	w.Ralph(0, "rollback", "--undo")
	looptest.Equal(t, w.Statuses()+w.Read("one.txt"), "done donedone\n")
	w.Git("merge-base", "--is-ancestor", "origin/ralph/plan", "HEAD")
}

func TestAJobWhoseProcessDiedIsDoneByTheSameCommandAgain(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		command []string
		said    string
		files   string
	}{
		{[]string{"take-back", "1"}, "Next: `ralph run", looptest.Absent + looptest.Absent},
		{[]string{"sync"}, "Next:", "done\nlater\n"},
	} {
		t.Run(c.command[0], func(t *testing.T) {
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
			// While the marker is there, the check copies the journal as a kill would leave it, and keeps the job from going through.
			runs, copied := w.Path(".git/ralph/runs"), w.Path("../runs")
			check := fmt.Sprintf("test -e %s || exit 0; test -e %[2]s || cp -R %[3]s %[2]s; test -e one.txt -a ! -e later.txt", w.Path("../marker"), copied, runs)
			w.Ralph(0, "run", "--no-review", "--check", check)
			w.commitOnMain(looptest.Files{"later.txt": "later\n"})
			w.Write(looptest.Files{"../marker": ""})
			w.Agent(looptest.GiveUp("No."))
			w.Ralph(1, c.command...)
			w.Exec("rm", "-r", runs, w.Path("../marker"))
			w.Exec("mv", copied, runs)
			w.Has(w.Ralph(0, "status"), "has died")

			w.Has(w.Ralph(0, c.command...), c.said)
			looptest.Equal(t, w.Read("one.txt")+w.Read("later.txt"), c.files)
		})
	}
}
