package event

import (
	"fmt"
	"slices"
)

// Retry has one task that is not done worked again, with new budgets. A run that has ended or is paused works on no other.
type Retry struct {
	Task string
	// Note may be empty.
	Note string
	// Model is the task's own from now on. With "" it keeps the one that it has.
	Model string
	// FromScratch starts from the run's tree alone, without the task's latest work.
	FromScratch bool
}

func (Retry) command() {}

// Retried is what a Retry adds to the reopening of a task.
type Retried struct {
	// ByUser is always set, so that a retry with nothing else to say is not the zero value.
	ByUser bool   `json:"byUser"`
	Model  string `json:"model,omitempty"`
	// Work is the checkpoint whose changes the task starts with, on top of the run's tree. With 0 it starts from scratch.
	Work int `json:"work,omitempty"`
	// RenewsRun says that the limits of the whole run start again too.
	RenewsRun bool `json:"renewsRun,omitempty"`
}

func (b Retried) applyTo(s *State, t *Task) {
	// The first attempt counts as begun, so that its start does not forget the checkpoint that brings earlier work back.
	t.Attempt = 1
	t.Latest = 0
	t.Verified = false
	t.Findings = nil
	t.Tree = ""
	t.EarlierWork = b.Work
	if b.Model != "" {
		t.OwnModel = b.Model
	}
	if b.RenewsRun {
		s.Budget = Budget{}
	}
}

// LatestWork is the number of the last checkpoint with a task's unfinished work, or 0 if there is none that was not rolled back.
func (s *State) LatestWork(task string) int {
	for _, c := range slices.Backward(s.Checkpoints) {
		if c.Task == task && c.HoldsUnfinishedWork() && !c.Undone {
			return c.N
		}
	}
	return 0
}

// WhyNoRetry says why a task cannot be retried and what to do instead, or is "" if it can. alone says that no other task would be worked.
func (s *State) WhyNoRetry(t *Task, alone bool) string {
	switch {
	case t.Status == Done:
		return fmt.Sprintf("Task %d is done: `ralph reject %[1]d --note TEXT` has it worked again.", t.Number)
	case t.Dropped, t.Vanished:
		return fmt.Sprintf("Task %d has left the plan. Put it back there first.", t.Number)
	}
	for _, id := range t.DependsOn {
		needed := s.Task(id)
		if needed == nil || needed.Status == Done || needed.Status == Skipped {
			continue
		}
		if isOnItsWay := needed.Status == Pending || needed.Status == Running; alone || !isOnItsWay {
			return fmt.Sprintf("Task %d depends on task %d, which is %s: %s.", t.Number, needed.Number, needed.Status, wayOn(needed))
		}
	}
	if alone && s.AwaitsEarlierTasks(t.ID) {
		return fmt.Sprintf("Task %d cannot land before an earlier task that is verified has: `ralph run` goes on with both.", t.Number)
	}
	// The work of a task that was interrupted in place would have to leave the checkout, and that task would start afresh.
	unfinished, _ := s.Unfinished()
	if other := s.Task(unfinished); alone && other != nil && other.ID != t.ID && other.Status == Pending {
		return fmt.Sprintf("Task %d has unfinished work in your checkout: %s.", other.Number, wayOn(other))
	}
	return ""
}

// wayOn is what to type about a task that is in another's way.
func wayOn(t *Task) string {
	verb := "retry"
	if t.Status == WaitsForYes {
		verb = "approve"
	}
	return fmt.Sprintf("`ralph %s %d` or `ralph skip %[2]d` comes first", verb, t.Number)
}
