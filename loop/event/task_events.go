package event

import (
	"fmt"
	"slices"
)

// updateTask changes the task that the event is about, if it is still in the plan.
func (s *State) updateTask(e Event, change func(*Task)) {
	if t := s.Task(e.Task); t != nil {
		change(t)
	}
}

// TaskStarted begins an attempt at a task, or goes on with one that was interrupted.
type TaskStarted struct {
	Attempt  int    `json:"attempt"`
	Base     string `json:"base" scrub:"-"`
	Worktree string `json:"worktree,omitempty" scrub:"-"`
	// After is the task whose work Base has although that has not landed yet, or "".
	After string `json:"after,omitempty" scrub:"-"`
}

// Type implements Body.
func (TaskStarted) Type() string { return "task_started" }

func (b TaskStarted) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		if t.Status != Running {
			t.Since = e.Time
		}
		if t.Attempt != b.Attempt {
			t.Latest = 0
			t.Findings = nil
		}
		t.Status = Running
		t.Tree = ""
		t.Phase = PhaseWorking
		t.Attempt = b.Attempt
		t.Base = b.Base
		t.Worktree = b.Worktree
		t.After = b.After
	})
}

// IterationStarted begins a fresh session.
type IterationStarted struct {
	Iteration int    `json:"iteration"`
	Model     string `json:"model,omitempty"`
}

// Type implements Body.
func (IterationStarted) Type() string { return "iteration_started" }

func (b IterationStarted) apply(s *State, e Event) {
	s.Budget.Iterations++
	s.updateTask(e, func(t *Task) {
		t.Budget.Iterations++
		t.Iteration = b.Iteration
		t.Model = b.Model
		t.Phase = PhaseWorking
		t.Context = 0
		t.EarlierWork = 0
		t.Verdict = nil
		t.FreshAmendments = 0
		t.Verified = false
	})
}

// PhaseChanged moves a running task on.
type PhaseChanged struct {
	Phase Phase `json:"phase" scrub:"-"`
	// Tree is the work that waits for the user in PhaseApproval.
	Tree string `json:"tree,omitempty" scrub:"-"`
}

// Type implements Body.
func (PhaseChanged) Type() string { return "phase_changed" }

func (b PhaseChanged) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		t.Phase = b.Phase
		t.Tree = b.Tree
	})
}

// BudgetRaised gives one task more than the run's limits allow. No other task's limits change.
type BudgetRaised struct {
	// Limit is the task's own limit from now on. A zero field leaves that limit as it was.
	Limit Budget `json:"limit"`
}

// Type implements Body.
func (BudgetRaised) Type() string { return "budget_raised" }

func (b BudgetRaised) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		t.Raised.Iterations = max(t.Raised.Iterations, b.Limit.Iterations)
		t.Raised.Tokens = max(t.Raised.Tokens, b.Limit.Tokens)
	})
}

// Used is one model call.
type Used struct {
	Role    Role    `json:"role" scrub:"-"`
	Model   string  `json:"model,omitempty"`
	Tokens  Tokens  `json:"tokens"`
	Context float64 `json:"context,omitempty"`
}

// Type implements Body.
func (Used) Type() string { return "usage" }

func (b Used) apply(s *State, e Event) {
	s.Tokens.Add(b.Tokens)
	s.Budget.Tokens += b.Tokens.Counted()
	billed := b.Tokens.Bill().Amount
	s.Budget.Billed += billed
	s.Quota.Left = max(s.Quota.Left-billed, 0)
	s.updateTask(e, func(t *Task) {
		t.Tokens.Add(b.Tokens)
		t.Budget.Tokens += b.Tokens.Counted()
		if b.Role == Executor {
			t.Model = b.Model
			t.Context = b.Context
		}
	})
}

// Noted is a note from the user: steering, or the reason for a rejection.
type Noted struct {
	// Note may be empty if there are comments.
	Note string `json:"note"`
	// Comments are those that are sent with it.
	Comments []Comment `json:"comments,omitempty"`
	// Rejected is the checkpoint of the work that it rejects, or 0.
	Rejected int `json:"rejected,omitempty"`
}

// Type implements Body.
func (Noted) Type() string { return "noted" }

func (b Noted) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		if b.Note != "" {
			t.Notes = append(t.Notes, b.Note)
		}
		if b.Rejected > 0 {
			t.Rejected = b.Rejected
			t.moveComments(Sent, Superseded)
		}
		for _, sent := range b.Comments {
			if comment := t.Comment(sent.ID); comment != nil {
				comment.Stage = Sent
			}
		}
		// No agent or reviewer has seen the note yet.
		t.Verified = false
	})
}

// IterationEnded tells how an iteration that did not finish its task ended.
type IterationEnded struct {
	Outcome string `json:"outcome"`
	Free    bool   `json:"free,omitempty"` // it was cut short from outside, and is not counted
}

// Type implements Body.
func (IterationEnded) Type() string { return "iteration_ended" }

func (b IterationEnded) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		if b.Free {
			s.Budget.Iterations--
			t.Budget.Iterations--
			return
		}
		// The list is made anew, since clones of the task share the old one.
		tries := append(slices.Clone(t.Tries), b.Outcome)
		t.Tries = tries[max(len(tries)-triesKept, 0):]
	})
}

// TaskSplit puts smaller steps before a task. They live in the run, not in the plan's file.
type TaskSplit struct {
	Steps []TaskSpec `json:"steps"`
}

// Type implements Body.
func (TaskSplit) Type() string { return "task_split" }

func (b TaskSplit) apply(s *State, e Event) {
	s.Steps = with(s.Steps, e.Task, b.Steps)
	s.updateTask(e, (*Task).reopen)
}

// TaskReopened opens a task again, with new budgets.
type TaskReopened struct {
	// From is the number of a workspace's checkpoint that its work goes on from, or 0.
	From int `json:"from,omitempty"`
	// Retry is set if the user has asked for one.
	Retry Retried `json:"retry,omitzero"`
}

// Type implements Body.
func (TaskReopened) Type() string { return "task_reopened" }

func (b TaskReopened) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		t.reopen()
		if b.From > 0 {
			t.Latest = b.From
			t.EarlierWork = 0
		}
		if b.Retry.ByUser {
			b.Retry.applyTo(s, t)
		}
	})
}

// TaskEnded gives a task its status: Pending when it was interrupted or is open again.
type TaskEnded struct {
	Status     Status `json:"status" scrub:"-"`
	Reason     string `json:"reason,omitempty"`
	Unverified bool   `json:"unverified,omitempty"` // done with neither a check nor a review
	// Landed is the tree of the commit of a task that is done.
	Landed string `json:"landed,omitempty" scrub:"-"`
	// With WaitsForYes, Tree is the work that waits, and Deletes are the files that it needs the yes for.
	Tree    string   `json:"tree,omitempty" scrub:"-"`
	Deletes []string `json:"deletes,omitempty" scrub:"-"`
}

// Type implements Body.
func (TaskEnded) Type() string { return "task_ended" }

func (b TaskEnded) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		if t.Status == Running {
			t.Took += e.Time.Sub(t.Since)
		}
		s.outdateEnding(t, b.Status)
		t.Status = b.Status
		t.Phase = ""
		t.Tree = b.Tree
		t.Ending = Ending{TaskEnded: b, At: s.Current}
		if b.Status == Failed {
			t.Learnings = nil
		}
		if b.Landed != "" {
			t.Checks = onlyOn(t.Checks, b.Landed)
			s.Checks = nil
		}
		if b.Status == Done {
			t.Tries = nil
			for _, c := range t.Checks {
				s.noteCheck(c)
			}
		}
	})
}

// outdateEnding is for a task that is about to get a status. If the user skips it, or takes that back, after the run
// has ended with a verdict on its tasks, that verdict no longer holds. Only going on gives a new one.
func (s *State) outdateEnding(t *Task, status Status) {
	if s.End == nil || s.End.Exit != ExitDone && s.End.Exit != ExitUnfinished {
		return
	}
	switch {
	case t.Status != Skipped && status == Skipped:
		s.End = &RunEnded{Exit: ExitUnfinished, Reason: fmt.Sprintf("task %d was skipped after its end", t.Number)}
	case t.Status == Skipped && status == Pending:
		s.End = &RunEnded{Exit: ExitUnfinished, Reason: fmt.Sprintf("task %d is open again", t.Number)}
	}
}
