package ui

import (
	"testing"

	"ralph/loop/event"
)

var sampleComment = event.Comment{File: "limit/bucket.go", Line: 14, Last: 14, Code: "+\tb.refill(now)", Text: "Refill under the lock"}

func (d *driver) goToText(text string) {
	d.keys("/")
	d.send(paste(text))
	d.keys("enter")
}

func (d *driver) showStoredComment(task string) event.Comment {
	stored := sampleComment
	stored.ID = 1
	d.emit(task, event.Commented{Comment: stored})
	return stored
}

// showWorkForApproval is a run of three workers whose first task waits for the user.
func (d *driver) showWorkForApproval() {
	d.showParallelRun()
	d.emit("", event.RunStarted{Run: "run", Parallel: 3, Isolated: true})
	d.work("1")
	d.emit("1", event.Checkpointed{Checkpoint: d.state.Place(event.Checkpoint{Kind: event.AtIteration, Task: "1", Worktree: true, Verified: true}, d.time)})
	d.awaitApproval("1", "before")
}

func TestACommentIsWrittenShownInPlaceEditedDeletedAndSent(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.goToText("b.refill")
	d.keys("C")
	d.send(paste(sampleComment.Text))
	d.keys("enter")
	d.sent(event.SaveComment{Task: "3", Comment: sampleComment})

	stored := d.showStoredComment("3")
	d.keys("}")
	d.sees("b.refill(now)", "Your comment on limit/bucket.go:14, not sent", sampleComment.Text, "x reject with 1 comment")
	d.keys("C", "!", "enter", "X", "x", "enter")
	stored.Text += "!"
	d.sent(event.SaveComment{Task: "3", Comment: stored}, event.SaveComment{Task: "3", Comment: event.Comment{ID: 1}}, event.Reject{Task: "3"})
}

func TestACommentOnARangeOfARunningTaskSteersIt(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.keys("d")
	d.goToText("time.Now()")
	d.keys("V", "j", "j", "C", "?", "enter")
	code := "-\tnow := time.Now()\n+\tnow := b.clock.Now()\n+\tb.refill(now)"
	d.sent(event.SaveComment{Task: "3", Comment: event.Comment{File: "limit/bucket.go", Line: 13, Last: 14, Code: code, Text: "?"}})
	d.showStoredComment("3")
	d.keys("x", "enter")
	d.sent(event.Steer{Task: "3", WithComments: true})
}

func TestACriterionLeadsToItsEvidenceAndAFindingSitsOnItsLine(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.emit("3", event.Reviewed{Verdict: event.Verdict{Pass: true, Notes: "Fine.\n- `bucket.go` line 13 could be nil.", Criteria: []event.Judgement{
		{Criterion: "Time can be faked", Result: event.Met, Evidence: "see limit/clock.go:3."},
	}}})
	d.goToText("Time can be")
	d.keys("enter")
	d.sees("type Clock interface", "The reviewer's evidence", "limit/clock.go:3")
	d.keys("{")
	d.sees("now := b.clock.Now()", "could be nil", "limit/bucket.go:13")
}

func TestTheSecondLookComesFirstWithEachAnswer(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	stored := d.showStoredComment("3")
	d.emit("3", event.Noted{Comments: []event.Comment{stored}, Rejected: d.state.WorkOf(d.state.Task("3"))})
	d.work("3")
	d.emit("3", event.Claimed{Summary: "Again.", Replies: []event.Reply{{Comment: 1, Text: "It is locked already."}}})
	d.run.diff = ""
	d.verify("3")
	d.land("3", false)
	d.keys("f")
	d.sees("nothing changed since you rejected it", sampleComment.Text, "The agent: It is locked already.")

	d.run.diff = sampleDiff
	d.keys("S")
	d.lacks("since you rejected it")
	assertEqual(t, d.run.scopes[len(d.run.scopes)-1], event.Scope{Task: "3"})
}

func TestOneKeyDropsAHunkAndOneUndoesThat(t *testing.T) {
	d := newDriver(t)
	d.showWorkForApproval()
	d.goToText("b.refill")
	d.keys("X")
	hunk := &event.Hunk{Old: event.Lines{From: 12, To: 13}, New: event.Lines{From: 12, To: 14}}
	assertEqual(t, d.run.drops, []event.Drop{{Scope: event.Scope{Task: "1"}, File: "limit/bucket.go", Hunk: hunk}})
	d.sent(event.Amend{Task: "1", Amendment: sampleDrop})

	d.work("2")
	d.awaitApproval("2", "other")
	d.emit("1", event.PhaseChanged{Phase: event.PhaseChecking}, event.Amended{Amendment: sampleDrop})
	d.awaitApproval("1", "after")
	d.sees("limit/bucket.go:14", "u undoes that")
	d.keys("u", "T", "y")
	d.sent(event.Amend{Task: "1", Amendment: sampleDrop.Reversed()}, event.TakeBack{Task: "1"})
}

func TestLookingAheadIsShownAndKeysKeepToTheTaskInView(t *testing.T) {
	d := newDriver(t)
	d.supervise(View{})
	d.startRun(1)
	d.work("2")
	d.emit("2", event.CheckStarted{Name: "test"}, event.Text{Role: event.Reviewer, Delta: "The route "})
	d.emit("2", event.CheckStarted{Name: "lint"}, event.Text{Role: event.Reviewer, Delta: "is sound."})
	d.emit("1", event.TaskStarted{Attempt: 1, After: "2"})
	d.sees("1 ahead of 2", "The route is sound.", "checking test, lint")
	d.keys("c", "y")
	d.emit("2", event.CheckStopped{Name: "test", Reason: "it runs again alone"})
	d.sees("it runs again alone")
	d.keys("c", "y")
	d.sent(event.CutCheckShort{Task: "2", Name: "test"}, event.CutCheckShort{Task: "2", Name: "lint"})

	d.keys("1", "j", "i")
	d.sees("Several tasks are running")
}

func TestTheFirstTaskNamesTheChecksThatItWaitsFor(t *testing.T) {
	d := newDriver(t)
	d.supervise(View{})
	d.startRun(1)
	d.emit("", event.CheckStarted{Name: "test"})
	d.work("1")
	d.lacks("waiting for test")
	d.emit("1", event.PhaseChanged{Phase: event.PhaseQueued})
	d.sees("waiting for test")
}
