package loop_test

import (
	"slices"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/workspace"
)

func TestTasksRunSideBySideInReusedWorkspacesAndLandInALine(t *testing.T) {
	project := files{"PLAN.md": "## First\n" + checklist(numbered(5)...) + "\n## Then\n" + checklist("Last"), ".gitignore": ".env\ninstalled\n"}
	scenario(t, project, func(w *world) {
		w.Write(files{".env": "A=1\n"})
		w.Cast(event.Executor, looptest.Together(3, func(r request) reply {
			return r.Play(shell("test -e installed && ls -A > "+looptest.FileOf(r.Task())), finish("Done."))
		}))
		w.run(0, "--parallel", "3", "--setup", "touch installed; echo >> "+w.Path("../setups"))
		w.Has(w.Read("last.txt"), ".env", "part-1.txt", "part-5.txt")
		equal(w, w.Read("../setups"), "\n\n\n")
		equal(w, strings.Count(w.Subjects(), "complete"), 6)
		equal(w, w.Git("log", "--merges")+w.Git("status", "--porcelain"), "")
		equal(w, strings.Count(w.Git("worktree", "list"), "\n"), 0)
		w.rollBack(2)
		equal(w, strings.Count(w.statuses(), "done"), 4)
		w.run(0, "--parallel", "3", "--setup", "touch installed")
		equal(w, strings.Count(w.Subjects(), "complete"), 6)
	})
}

// rivals are two tasks that write the same line, and resolve the conflict at their second try.
func rivals(r request) reply {
	return r.Play(shell("echo "+r.Task()+" > line"), finish("Done."), finish("It is fine."), shell("echo One Two > line"), finish("Merged."))
}

func TestAConflictGoesBackToItsAgentAndNoMarkerLands(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), "line": "old\n"}, func(w *world) {
		w.Cast(event.Executor, looptest.Together(2, rivals))
		w.run(0, "--parallel", "2")
		w.Has(w.Told(event.Executor), "Other work has landed meanwhile, changing line", "line still has conflict markers")
		w.Lacks(w.Git("log", "-p", "main.."), "<<<<<<<")
		equal(w, w.Read("line"), "One Two\n")
	})
}

func TestWhatAParallelTaskWritesIntoThePlanIsTakenBack(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Agent(shell("touch one; echo '- [x] Mine' >> PLAN.md"), finish("Done."))
		w.Has(w.run(0, "--parallel", "2"), "only the user and Ralph write PLAN.md")
		equal(w, w.Read("PLAN.md"), "- [x] One\n")
	})
}

func TestAnApprovalIsForTheTreeThatWasShown(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), "line": "old\n"}, func(w *world) {
		w.Cast(event.Executor, looptest.Together(2, rivals))
		s := w.watch("--parallel", "2", "--pause-between-tasks")
		equal(w, w.Subjects(), "")
		s.do(event.Approve{Task: "one", Tree: s.task("one").Tree})
		shown := event.Approve{Task: "two", Tree: s.task("two").Tree}
		s.do(slices.Repeat([]event.Command{shown}, 5)...)
		equal(w, s.task("two").Phase, event.PhaseApproval)
		s.do(shown, event.Approve{Task: "two"})
		w.Has(s.said(), "Task 2 has changed since you saw it")
		equal(w, w.statuses()+w.Read("line"), "done runningOne\n")
		s.do(event.Approve{Task: "two", Tree: s.task("two").Tree})
		equal(w, w.statuses()+w.Read("line"), "done doneOne Two\n")
	})
}

func TestOneParallelTaskCanBeRejectedWhileAnotherWaits(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		s := w.watch("--parallel", "2", "--pause-between-tasks")
		s.do(event.Reject{Task: "two", Note: "Use capitals"})
		w.Has(w.Told(event.Executor), "The user rejected the work: Use capitals")
		equal(w, s.task("one").Iteration, 1)
		equal(w, s.task("two").Iteration, 2)
		equal(w, w.Subjects(), "")
	})
}

func TestWorkThatWaitedForApprovalIsNotPaidForAgainAfterAStop(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.watch("--parallel", "2", "--pause-between-tasks").stop()
		w.run(0, "--parallel", "2")
		equal(w, w.Sessions()+" "+w.Read("one.txt"), "One done\n")
		equal(w, len(w.Requests(event.Reviewer)), 1)
	})
}

func TestTasksThatPassAloneAndFailTogetherNeverMakeTheBranchRed(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Cast(event.Executor, looptest.Together(2, func(r request) reply {
			return r.Play(shell("touch "+r.Task()), finish("Done."), shell("touch glue"), finish("Mended."))
		}))
		w.run(0, "--parallel", "2", "--check", "! test -e One -a -e Two || test -e glue")
		w.Has(w.Told(event.Executor), "Together they fail")
		w.Has(w.Git("show", "--name-only", "HEAD"), "glue")
		equal(w, strings.Count(w.Subjects(), "complete"), 2)
	})
}

func TestAParallelTaskThatFailsOrHoldsASecretLosesNothing(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), "keep": "keep"}, func(w *world) {
		w.AgentAt("One", script("rm keep; echo half > half; echo "+credential+" > .env"), giveUp("No."))
		w.Has(w.run(1, "--parallel", "2", "-n", "1"), "Your checkout lacks .env, which no commit may hold")
		equal(w, w.statuses()+w.Read("half")+w.Read("keep"), "failed done"+absent+"keep")
		w.Has(w.Git("log", "--all", "--name-only"), "half")
		holdsSecret := func(stored workspace.Stored) bool { return strings.Contains(stored.Holds, ".env") }
		equal(w, slices.ContainsFunc(workspace.List(w.Root), holdsSecret), true)
	})
}

func TestWhatTheUserEditsWhileATaskLandsIsKept(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One", "Two"), "mine": "old"}, func(w *world) {
		w.Cast(event.Executor, looptest.Together(2, diligent))
		w.run(0, "--parallel", "2", "--check", "! test -e one.txt -a -e two.txt || printf new > "+w.Path("mine"))
		equal(w, w.Read("mine")+w.Git("status", "--porcelain"), "new M mine")
		equal(w, w.Git("show", "HEAD:mine"), "old")
	})
}
