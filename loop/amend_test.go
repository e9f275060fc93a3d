package loop_test

import (
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
)

// scenarioUnderReview plays a story about the first task's review: once it has landed, and while it waits to land beside another.
func scenarioUnderReview(t *testing.T, committed files, story func(w *world, flags []string)) {
	t.Helper()
	t.Parallel()
	for name, workers := range map[string]string{"landed": "1", "waiting": "2"} {
		t.Run(name, func(t *testing.T) {
			scenario(t, committed, func(w *world) { story(w, []string{"--pause-between-tasks", "--parallel", workers}) })
		})
	}
}

func (w *world) diff(s *session, scope event.Scope) string {
	w.Helper()
	diff, err := s.Diff(w.Context(), scope)
	w.Must(err)
	return diff
}

func (w *world) drop(s *session, drop event.Drop) {
	w.Helper()
	amendment, err := s.DraftDrop(w.Context(), drop)
	w.Must(err)
	s.do(event.Amend{Task: drop.Scope.Task, Amendment: amendment})
}

func (w *world) editByHand(s *session, task, path, text string) {
	w.Helper()
	file, err := s.SourceFile(w.Context(), task, path)
	w.Must(err)
	file.Text = text
	amendment, err := s.DraftEdit(w.Context(), file)
	w.Must(err)
	s.do(event.Amend{Task: task, Amendment: amendment})
}

// land approves a task if it has not landed yet.
func (s *session) land(task string) {
	if t := s.task(task); t.Phase == event.PhaseApproval {
		s.do(event.Approve{Task: task, Tree: t.Tree})
	}
}

func (w *world) modelCalls() int {
	return len(w.Requests(event.Executor)) + len(w.Requests(event.Reviewer))
}

func TestCommentsOutlastARestartAndTheSecondLookShowsWhatCameOfThem(t *testing.T) {
	scenarioUnderReview(t, plan("One", "Two"), func(w *world, flags []string) {
		comment := event.Comment{File: "one.txt", Line: 1, Last: 1, Code: "+done", Text: "Shout it"}
		s := w.watch(flags...)
		s.do(event.SaveComment{Task: "one", Comment: comment}, event.SaveComment{Task: "one", Comment: event.Comment{File: "one.txt", Text: "Never mind"}})
		s.do(event.SaveComment{Task: "one", Comment: event.Comment{ID: 2}})
		s.stop()

		s = w.watch(flags...)
		w.AgentAt("One", shell("echo DONE > one.txt"), finish("Louder now.\n\n- **Comment 1:** It shouts.\nComment 7: Stays."))
		s.do(event.Reject{Task: "one"})
		for _, role := range []event.Role{event.Executor, event.Reviewer} {
			w.Has(w.Told(role), "Comment 1, on one.txt:1: Shout it\n  > +done")
			w.Lacks(w.Told(role), "Never mind")
		}
		equal(w, s.task("one").Comments[0].Reply, "It shouts.")
		equal(w, s.task("one").Summary, "Louder now.\n\nComment 7: Stays.")
		since := event.Scope{Task: "one", SinceRejection: true}
		w.Has(w.diff(s, since), "-done\n+DONE")
		w.Lacks(w.diff(s, since), "PLAN.md", "PROGRESS.md", "two.txt")

		s.do(event.Reject{Task: "one", Note: "Again."})
		equal(w, w.diff(s, since), "")
		equal(w, s.task("one").Comments[0].Stage, event.Superseded)
	})
}

func TestCommentsSteerARunningTaskAndHaveASecondLookInPlace(t *testing.T) {
	scenarioInPlace(t, plan("One", "Two"), func(w *world) {
		w.Agent(hang)
		s := w.watch("--pause-between-tasks")
		s.do(event.SaveComment{Task: "one", Comment: event.Comment{File: "a.go", Line: 3, Last: 4, Text: "Not here"}})
		s.do(event.Steer{Task: "one", WithComments: true})
		w.Cast(event.Executor, diligent)
		s.do(event.EndIteration{Task: "one"})
		w.Has(w.Told(event.Executor), "Comment 1, on a.go:3-4: Not here")

		w.Agent(shell("echo more >> one.txt"), finish("More."))
		s.do(event.Reject{Task: "one", Note: "More."})
		w.Has(w.diff(s, event.Scope{Task: "one", SinceRejection: true}), " done\n+more")
		_, err := s.DraftDrop(w.Context(), event.Drop{Scope: event.Scope{Task: "one"}, File: "one.txt"})
		w.Has(err.Error(), "done in place")
		w.Has(s.Do(event.TakeBack{Task: "one"}).Error(), "works in place")
	})
}

func TestADropAndAnEditAreCheckedWithoutAModelAndCanBeUndone(t *testing.T) {
	middle := strings.Repeat("same\n", 9)
	committed := files{"PLAN.md": checklist("One", "Two"), "run.sh": "a\n" + middle + "z"}
	scenarioUnderReview(t, committed, func(w *world, flags []string) {
		w.AgentAt("One", script("sed -i 's/^a$/A/; s/^z$/Z/' run.sh; chmod +x run.sh; echo x > extra; echo x > needed"), finish("Done."))
		s := w.watch(append(flags, "--check", "! grep -q A run.sh || test -e needed")...)
		calls := w.modelCalls()
		one := event.Scope{Task: "one"}

		w.drop(s, event.Drop{Scope: one, File: "needed"})
		w.Has(s.said(), "Your drop is undone")
		w.drop(s, event.Drop{Scope: one, File: "extra"})
		w.Lacks(w.diff(s, one), "b/extra")
		s.do(event.Amend{Task: "one", Amendment: s.task("one").Amendments[0].Reversed()})
		w.drop(s, event.Drop{Scope: one, File: "run.sh", Hunk: &event.Hunk{Old: event.Lines{From: 10, To: 11}, New: event.Lines{From: 10, To: 11}}})
		w.editByHand(s, "one", "extra", "mine\n")

		_, err := s.DraftDrop(w.Context(), event.Drop{Scope: one, File: "run.sh", Blobs: "1234567..89abcde"})
		w.Has(err.Error(), "has changed since you saw it")
		_, err = s.SourceFile(w.Context(), "one", "PLAN.md")
		w.Has(err.Error(), "not of the task's work")

		s.land("one")
		equal(w, w.modelCalls(), calls)
		equal(w, w.Read("run.sh")+w.Read("extra")+w.Read("needed"), "A\n"+middle+"zmine\nx\n")
		w.Has(w.Git("ls-tree", "HEAD", "run.sh"), "100755")
		equal(w, w.Subjects(), "ralph: task 1/2 complete - One")
		equal(w, s.task("one").Checks[0].Tree, w.Git("rev-parse", "HEAD^{tree}"))
		equal(w, len(s.State().Undoable), 0)
	})
}

func TestAnEditThatFailsTheChecksGoesToTheAgent(t *testing.T) {
	scenarioUnderReview(t, plan("One", "Two"), func(w *world, flags []string) {
		s := w.watch(append(flags, "--check", "! grep -s typo one.txt")...)
		mend := shell("sed -i s/typo/type/ one.txt")
		w.AgentAt("One", mend, finish("Mended."), mend, finish("Mended."))
		w.editByHand(s, "one", "one.txt", "my typo\n")
		s.land("one")
		w.Has(w.Told(event.Executor), "The user has edited one.txt by hand", "my typo")
		equal(w, w.Read("one.txt"), "my type\n")
	})
}

func TestATaskThatStartedAheadIsAmendedLikeAnyOther(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		slowPass := judge(true, "")
		slowPass.Delay = 5 * time.Second
		w.Cast(event.Reviewer, func(request) reply { return slowPass })
		w.AgentAt("Two", shell("touch two.txt extra needed"), finish("Done."))
		s := w.watch("--check", "test ! -e two.txt || test -e needed")
		time.Sleep(time.Minute)
		equal(w, s.task("two").After, "one")
		calls := w.modelCalls()

		w.drop(s, event.Drop{Scope: event.Scope{Task: "two"}, File: "needed"})
		w.drop(s, event.Drop{Scope: event.Scope{Task: "two"}, File: "extra"})
		equal(w, w.Read("needed")+w.Read("extra"), absent)
		s.do(event.Amend{Task: "two", Amendment: s.task("two").Amendments[0].Reversed()})
		equal(w, w.statuses()+w.Read("one.txt")+w.Read("extra"), "done donedone\n")
		equal(w, w.modelCalls(), calls)
	})
}

func TestDroppingADeletionLetsAnEndedRunsTaskLand(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "old": "old"}, func(w *world) {
		w.Agent(shell("rm old; touch new"), finish("Done."))
		s := w.watch()
		equal(w, s.task("one").Status, event.WaitsForYes)
		w.drop(s, event.Drop{Scope: event.Scope{Task: "one"}, File: "old"})
		s.do(event.Approve{})
		equal(w, s.State().End.Exit, event.ExitDone)
		equal(w, w.Read("old")+w.Read("new")+w.Sessions(), "oldOne")
		w.Lacks(w.Read("PLAN.md"), looptest.Checklist("One"))
	})
}
