package loop_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"ralph/loop/event"
)

func TestATaskIsTakenOutOfTheMiddleAndComesBackOnUndo(t *testing.T) {
	scenario(t, plan("One", "Two", "Three"), func(w *world) {
		s := w.watch("--check", "true")
		landed := w.Git("rev-parse", "HEAD")
		calls := w.modelCalls()

		s.do(event.TakeBack{Task: "two"})
		equal(w, w.statuses(), "done pending done")
		equal(w, w.Read("PLAN.md")+w.Read("two.txt")+w.Read("three.txt"), "- [x] One\n- [ ] Two\n- [x] Three\n"+absent+"done\n")
		equal(w, w.Git("rev-parse", "HEAD^"), landed)
		equal(w, s.State().Checks[0].Tree, w.Git("rev-parse", "HEAD^{tree}"))
		equal(w, s.State().End.Exit, event.ExitUnfinished)
		equal(w, w.modelCalls(), calls)

		s.do(event.Undo{})
		equal(w, w.statuses()+w.Git("rev-parse", "HEAD"), "done done done"+landed)
		w.Has(w.diff(s, event.Scope{Task: "two"}), "b/two.txt")

		s.do(event.TakeBack{Task: "two"})
		s.do(event.Approve{})
		equal(w, w.statuses()+w.Read("two.txt")+w.Sessions(), "done done donedone\nOne,Two,Three,Two")
	})
}

func TestATakeBackThatConflictsOrFailsItsChecksChangesNothing(t *testing.T) {
	scenario(t, plan("One", "Two", "Three"), func(w *world) {
		w.AgentAt("Three", shell("echo more >> one.txt; touch three.txt"), finish("Done."))
		s := w.watch("--check", "test ! -e three.txt || test -e two.txt")
		before := w.Picture()
		s.do(event.TakeBack{Task: "one"})
		s.do(event.TakeBack{Task: "two"})
		w.Has(s.said(), "Task 1 stays, and nothing was changed: later work has changed the same lines of one.txt", "Task 2 stays, and nothing was changed: the rest does not pass")
		equal(w, w.Picture(), before)
		equal(w, s.State().End.Exit, event.ExitDone)
	})
}

func TestTasksThatWaitForApprovalOutlastATakeBackAndCanBeTakenBack(t *testing.T) {
	scenario(t, plan("One", "Two", "Three"), func(w *world) {
		s := w.watch("--pause-between-tasks", "--parallel", "3")
		s.land("one")
		calls := w.modelCalls()
		s.do(event.TakeBack{Task: "two"})
		equal(w, s.task("two").Latest, 0)
		s.do(event.Undo{})
		s.do(event.Approve{})
		s.do(event.TakeBack{Task: "one"})
		s.do(event.Skip{Task: "one"}, event.Approve{})
		s.land("two")
		s.land("three")
		equal(w, w.statuses()+w.Read("one.txt"), "skipped done done"+absent)
		equal(w, w.modelCalls(), calls)
	})
}

func TestATakeBackThatIsCutShortAnywhereIsWholeOrNotAtAll(t *testing.T) {
	simulate(t, plan("One", "Two"), func(w *world, random *dice) {
		var left atomic.Int64
		left.Store(1 << 30)
		w.failGit = func([]string) error {
			if left.Add(-1) < 0 {
				return errInjected
			}
			return nil
		}
		s := w.watch("--check", "true")
		left.Store(int64(random.roll(90)))
		s.do(event.TakeBack{Task: "one"})
		s.stop()

		w.failGit = nil
		sessions := "One,Two"
		if w.statuses() == "pending done" {
			sessions += ",One"
		}
		w.run(event.ExitDone, "--check", "true")
		equal(w, w.Sessions(), sessions)
		equal(w, w.Read("one.txt")+w.Read("two.txt")+w.Git("status", "--porcelain"), "done\ndone\n")
	})
}

func TestATakeBackLeavesThePlanAsItWasBeforeTheTask(t *testing.T) {
	const before = "- [-] One\n  - [x] Done by hand\n  - [ ] Left to do\n\n- [ ] Two\n"
	const edited = "A remark of the user's.\n\n" + before
	scenario(t, files{"PLAN.md": before}, func(w *world) {
		w.duringTaskOne(func() { w.Write(files{"PLAN.md": edited}) })
		s := w.watch("--no-review")
		s.do(event.TakeBack{Task: "one"})
		equal(w, w.Read("PLAN.md"), strings.Replace(edited, "[ ] Two", "[x] Two", 1))
		w.Has(w.Read("PROGRESS.md"), "1 of 2 tasks done", "- [x] Two", "Did One.")
		w.Lacks(w.Read("PROGRESS.md"), "- [x] One")
	})
}

func TestARejectionDoesNotBringBackWhatWasTakenBack(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		s := w.watch("--no-review")
		s.do(event.TakeBack{Task: "one"})
		s.do(event.Skip{Task: "one"})
		s.do(event.Reject{Task: "two", Note: "Again."})
		equal(w, w.statuses()+" "+w.Read("one.txt"), "skipped done "+absent)
		w.Has(s.said(), "would undo the take-back of task 1")

		s.do(event.TakeBack{Task: "two"})
		s.do(event.Retry{Task: "two", Note: "Again."})
		equal(w, w.statuses()+" "+w.Read("one.txt")+" "+w.Sessions(), "skipped done "+absent+" One,Two,Two")
	})
}
