package loop_test

import (
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func TestARejectedTaskIsWorkedAgainWithTheNoteAndShownAgain(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Agent(shell("echo >> work"), finish("Done."))
		s := w.watch("--pause-between-tasks")
		s.do(event.Reject{Task: "one", Note: "Use capitals"})
		w.Has(w.Told(event.Executor), "Use capitals", "already in the tree, in work")
		equal(w, w.Sessions()+" "+w.Subjects(), "One,One ralph: task 1/2 complete - One")
		equal(w, s.State().Hold.Finished, "one")
	})
}

func TestANoteReachesTheRunningIterationAndTheNext(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		slow := shell("touch one")
		slow.Delay = time.Minute
		w.Agent(slow, hang)
		s := w.watch()
		s.do(event.Steer{Task: "one", Note: "Mind the gap"})
		time.Sleep(2 * time.Minute)
		w.Has(w.Requests(event.Executor)[1].Last, "A note from the user: Mind the gap")
		w.Agent(finish("Done."))
		s.do(event.EndIteration{Task: "one"})
		w.Has(w.Requests(event.Executor)[2].Prompt, "Mind the gap", "the user stopped this iteration")
		equal(w, w.statuses(), "done")
	})
}

func TestASkippedTaskLeavesTheTreeAndCanBeTakenUpAgain(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.AgentAt("One", shell("touch half"), hang)
		s := w.watch()
		s.do(event.Skip{Task: "one"})
		equal(w, w.statuses()+w.Read("half"), "skipped done"+absent)
		equal(w, s.State().End.Exit, event.ExitDone)
		w.Cast(event.Executor, diligent)
		s.do(event.Skip{Task: "one"}, event.Approve{})
		equal(w, w.statuses(), "done done")
	})
}

func TestAQuestionWaitsForItsAnswerOrItsDeadline(t *testing.T) {
	ask := rehearsal.Use("ask_user", rehearsal.Args{"question": "Which port?"})
	scenario(t, plan("One"), func(w *world) {
		w.Agent(ask, ask, shell("touch one"), finish("Done."))
		s := w.watch("--stall-timeout", "10")
		s.do(event.Answer{ID: s.State().Questions[0].ID, Text: "8080"})
		time.Sleep(3 * time.Minute)
		s.do()
		w.Has(w.Told(event.Executor), "8080", "Nobody can answer")
		w.Has(w.Told(event.Reviewer), "the user answered: 8080")
		equal(w, w.Sessions()+" "+w.statuses(), "One done")
	})
}

func TestARollbackStopsTheRunningTaskAndTheRunWaits(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.AgentAt("Two", shell("touch half"), hang)
		s := w.watch()
		s.do(event.Rollback{To: 1})
		equal(w, w.statuses()+w.Read("one.txt")+w.Read("half")+s.State().Hold.Reason, "pending pending"+absent+absent+"rolled back")
		s.do(event.Undo{})
		equal(w, w.statuses()+w.Read("one.txt")+s.State().Hold.Reason, "done pendingdone\nrollback undone")
		w.Agent(finish("Done."))
		s.do(event.Approve{})
		w.Has(w.Git("ls-files"), "half")
	})
}
