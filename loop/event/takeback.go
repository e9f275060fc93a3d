package event

import (
	"fmt"
	"slices"
)

// TakeBack takes one task's work out of the run while later tasks stay, and opens that task again. TakeBackEnded follows.
type TakeBack struct{ Task string }

func (TakeBack) command() {}

// TakeBackEnded closes a take-back. One that has gone through has made a checkpoint of the kind AtTakeBack.
type TakeBackEnded struct {
	// Failure says why nothing was changed, or is "".
	Failure string `json:"failure,omitempty"`
	// Checks are the results on the tree that the run is left with.
	Checks []CheckFinished `json:"checks,omitempty"`
}

// Type implements Body.
func (TakeBackEnded) Type() string { return "take_back_ended" }

func (b TakeBackEnded) apply(s *State, _ Event) { s.Checks = slices.Clone(b.Checks) }

// IsStandingTask reports whether the checkpoint is a task's commit whose work the run still has.
func (c *Checkpoint) IsStandingTask() bool { return c.Kind == AtTask && !c.Undone && !c.TakenBack }

// LandingOf is the checkpoint of a task's commit, or nil if the run does not have its work.
func (s *State) LandingOf(task string) *Checkpoint {
	for i := range slices.Backward(s.Checkpoints) {
		if c := &s.Checkpoints[i]; c.Task == task && c.IsStandingTask() {
			return c
		}
	}
	return nil
}

// TakenBackAcross is a task that landed before a checkpoint and was taken back after it, or nil.
// A rollback past that checkpoint would bring its work back.
func (s *State) TakenBackAcross(n int) *Task {
	for i := range s.Checkpoints {
		c := &s.Checkpoints[i]
		if c.Kind != AtTakeBack || c.Undone || c.N < n {
			continue
		}
		if work := s.Checkpoint(c.TakesBack); work.Kind == AtTask && work.N < n {
			return s.Task(work.Task)
		}
	}
	return nil
}

// WhyNoTakeBack says why a task cannot be taken back just now, or is "" if that can be tried.
func (s *State) WhyNoTakeBack(t *Task) string {
	isAtWork := func(other Task) bool { return other.Status == Running && other.Phase != PhaseApproval }
	waits := t.Phase == PhaseApproval || t.Status == WaitsForYes
	switch {
	case !waits && (t.Status != Done || s.LandingOf(t.ID) == nil):
		return "Only a task that this run has finished can be taken back."
	case s.WorksInPlace():
		return "A take-back is checked in a workspace, and this run works in place. Roll back, or use `git revert`."
	case s.Run.NoCommit:
		return "The run commits nothing (--no-commit), so no task can be taken out by itself. Roll back instead."
	case t.StepOf != "" || len(s.Steps[t.ID]) > 0:
		return fmt.Sprintf("Task %d is part of a task that was split, whose commits stand or fall together. Roll back instead.", t.Number)
	case slices.ContainsFunc(s.Tasks, isAtWork):
		return "The run is at work. Pause it first."
	}
	return ""
}

// takeBack is for a checkpoint of the kind AtTakeBack, before the run moves to it. That one event does it all, so no crash can leave a part undone.
func (s *State) takeBack(c Checkpoint) {
	s.rememberResults(c.Prev)
	s.rememberUnfinishedWork(c.Prev)
	s.Undoable = append(s.Undoable, c.Prev)
	// What was saved for the undo has the very tree of the checkpoint before it, so it needs no row of its own.
	before := s.Checkpoint(c.Prev)
	before.Folded = before.Kind == AtSave
	work := s.Checkpoint(c.TakesBack)
	work.TakenBack = true
	if t := s.Task(work.Task); t != nil {
		t.reopen()
		t.Ending = Ending{}
		t.Marked = false
		t.Verified = false
		t.Latest = 0
		t.Tree = ""
		t.Rejected = 0
		t.Amendments = nil
		t.FreshAmendments = 0
		t.moveComments(Sent, Superseded)
	}
}

// markTakenBack works out again which work is taken back, after a rollback has undone or restored some take-backs.
func (s *State) markTakenBack() {
	for i := range s.Checkpoints {
		c := &s.Checkpoints[i]
		c.TakenBack = false
		if c.Kind == AtTakeBack && !c.Undone {
			s.Checkpoint(c.TakesBack).TakenBack = true
		}
	}
}
