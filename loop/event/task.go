package event

import (
	"slices"
	"time"
)

// Status is where a task stands.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Running Status = "running"
	Done    Status = "done"
	Failed  Status = "failed"
	Blocked Status = "blocked"
	Skipped Status = "skipped"
)

// Phase is what a running task is at.
type Phase string

// The phases.
const (
	PhaseWorking   Phase = "working"
	PhaseChecking  Phase = "checking"
	PhaseReviewing Phase = "reviewing"
	PhaseApproval  Phase = "approval" // verified in a worktree; lands when the user approves
	PhaseQueued    Phase = "queued"   // waits for its turn to land
	PhaseLanding   Phase = "landing"
)

// TaskSpec is what the plan says about a task.
type TaskSpec struct {
	ID        string   `json:"id" scrub:"-"`
	Title     string   `json:"title"`
	Body      string   `json:"body,omitempty"`
	Criteria  []string `json:"criteria,omitempty"`
	DependsOn []string `json:"dependsOn,omitempty" scrub:"-"`
	Wave      int      `json:"wave,omitempty"`
	Rank      int      `json:"rank,omitempty"`   // of the tasks of one wave that may start, the lowest goes first
	Marked    bool     `json:"marked,omitempty"` // the plan had it as done when it was read
	Dropped   bool     `json:"dropped,omitempty"`
	Optional  bool     `json:"optional,omitempty"`
	Gates     []string `json:"gates,omitempty" scrub:"-"` // the checks that are this task's own

	StepOf   string `json:"stepOf,omitempty" scrub:"-"` // the task that it was split from
	Vanished bool   `json:"vanished,omitempty"`         // it left the plan during an iteration, and the user has not confirmed that
	Edited   string `json:"edited,omitempty" scrub:"-"` // the digest of a text that it got while it ran, which is not what it is judged by
}

// Task is a task with all that the run has learned about it.
type Task struct {
	TaskSpec
	Number int    `json:"number"`
	Status Status `json:"status"`
	Phase  Phase  `json:"phase,omitempty"`
	Ending Ending `json:"ending,omitzero"`

	Attempt   int           `json:"attempt,omitempty"`
	Iteration int           `json:"iteration,omitempty"` // counts up over the whole run
	Budget    Budget        `json:"budget,omitzero"`     // what counts against the limits of a task
	Raised    Budget        `json:"raised,omitzero"`     // the limits that the user has raised for this task alone
	Tokens    Tokens        `json:"tokens,omitzero"`
	Context   float64       `json:"context,omitempty"` // how full the model's context is, from 0 to 1
	Model     string        `json:"model,omitempty"`
	Since     time.Time     `json:"since,omitzero"` // when the running attempt started
	Took      time.Duration `json:"tookNs,omitempty"`

	Base     string `json:"base,omitempty"`     // the commit that the attempt started from
	Worktree string `json:"worktree,omitempty"` // "" is the user's own work tree
	Latest   int    `json:"latest,omitempty"`   // the attempt's latest checkpoint
	Tree     string `json:"tree,omitempty"`     // in PhaseApproval, the work that is shown to the user

	Summary string `json:"summary,omitempty"`
	// Learnings wait here until the task ends, when they are written to PROGRESS.md.
	Learnings []string `json:"learnings,omitempty"`
	// Verified says that the Latest checkpoint has passed its checks and its review, and only lacks its commit.
	Verified bool            `json:"verified,omitempty"`
	Checks   []CheckFinished `json:"checks,omitempty"`
	Verdict  *Verdict        `json:"verdict,omitempty"`
	Findings []Finding       `json:"findings,omitempty"`
	Tries    []string        `json:"tries,omitempty"` // how the last few iterations ended
	Notes    []string        `json:"notes,omitempty"` // from the user
}

// Ending is how a task last ended, and the checkpoint that the run was at then.
type Ending struct {
	TaskEnded
	At int `json:"at"`
}

// triesKept bounds the account of earlier iterations, and with it the prompt.
const triesKept = 4

// Clone is a copy that later events leave alone.
func (t *Task) Clone() Task {
	c := *t
	c.Checks, c.Findings, c.Notes = slices.Clone(t.Checks), slices.Clone(t.Findings), slices.Clone(t.Notes)
	return c
}

func (t *Task) reopen() {
	t.Status = Pending
	t.Phase = ""
	t.Attempt = 0
	t.Budget = Budget{}
	t.Raised = Budget{}
}

// ForPerson lists the criteria that the reviewer left to the user.
func (t *Task) ForPerson() (criteria []string) {
	if t.Verdict == nil {
		return nil
	}
	for _, j := range t.Verdict.Criteria {
		if j.Result == NeedsPerson {
			criteria = append(criteria, j.Criterion)
		}
	}
	return criteria
}

// on changes the task that the event is about, if it is still in the plan.
func (s *State) on(e Event, change func(*Task)) {
	if t := s.Task(e.Task); t != nil {
		change(t)
	}
}

// TaskStarted begins an attempt at a task, or goes on with one that was interrupted.
type TaskStarted struct {
	Attempt  int    `json:"attempt"`
	Base     string `json:"base" scrub:"-"`
	Worktree string `json:"worktree,omitempty" scrub:"-"`
}

// Type implements Body.
func (TaskStarted) Type() string { return "task_started" }

func (b TaskStarted) apply(s *State, e Event) {
	s.on(e, func(t *Task) {
		if t.Status != Running {
			t.Since = e.Time
		}
		if t.Attempt != b.Attempt {
			t.Latest, t.Findings = 0, nil
		}
		t.Status, t.Phase, t.Attempt, t.Base, t.Worktree = Running, PhaseWorking, b.Attempt, b.Base, b.Worktree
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
	s.on(e, func(t *Task) {
		t.Budget.Iterations++
		t.Iteration = b.Iteration
		t.Model = b.Model
		t.Phase = PhaseWorking
		t.Context = 0
		t.Verdict = nil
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
	s.on(e, func(t *Task) {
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
	s.on(e, func(t *Task) {
		t.Raised.Iterations = max(t.Raised.Iterations, b.Limit.Iterations)
		t.Raised.Tokens = max(t.Raised.Tokens, b.Limit.Tokens)
	})
}

// Limit is how many iterations and tokens the task may spend under the run's limits. Zero tokens is no limit.
func (t *Task) Limit(run Limits) Budget {
	limit := Budget{Iterations: max(run.Iterations, t.Raised.Iterations)}
	if run.Tokens > 0 {
		limit.Tokens = max(run.Tokens, t.Raised.Tokens)
	}
	return limit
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
	s.Tokens.add(b.Tokens)
	s.Budget.Tokens += b.Tokens.Counted()
	s.on(e, func(t *Task) {
		t.Tokens.add(b.Tokens)
		t.Budget.Tokens += b.Tokens.Counted()
		if b.Role == Executor {
			t.Model, t.Context = b.Model, b.Context
		}
	})
}

// Noted is a note from the user: steering, or the reason for a rejection.
type Noted struct {
	Note string `json:"note"`
}

// Type implements Body.
func (Noted) Type() string { return "noted" }

func (b Noted) apply(s *State, e Event) {
	s.on(e, func(t *Task) {
		t.Notes = append(t.Notes, b.Note)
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
	s.on(e, func(t *Task) {
		if b.Free {
			s.Budget.Iterations--
			t.Budget.Iterations--
			return
		}
		t.Tries = append(slices.Clone(t.Tries[max(len(t.Tries)-triesKept+1, 0):]), b.Outcome)
	})
}

// TaskSplit puts smaller steps before a task. They live in the run, not in the plan's file.
type TaskSplit struct {
	Steps []TaskSpec `json:"steps"`
}

// Type implements Body.
func (TaskSplit) Type() string { return "task_split" }

func (b TaskSplit) apply(s *State, e Event) {
	if s.Steps == nil {
		s.Steps = map[string][]TaskSpec{}
	}
	s.Steps[e.Task] = b.Steps
	s.on(e, (*Task).reopen)
}

// TaskReopened gives a failed task new budgets.
type TaskReopened struct{}

// Type implements Body.
func (TaskReopened) Type() string { return "task_reopened" }

func (TaskReopened) apply(s *State, e Event) { s.on(e, (*Task).reopen) }

// TaskEnded gives a task its status: Pending when it was interrupted or is open again.
type TaskEnded struct {
	Status     Status `json:"status" scrub:"-"`
	Reason     string `json:"reason,omitempty"`
	Unverified bool   `json:"unverified,omitempty"` // done with neither a check nor a review
}

// Type implements Body.
func (TaskEnded) Type() string { return "task_ended" }

func (b TaskEnded) apply(s *State, e Event) {
	s.on(e, func(t *Task) {
		if t.Status == Running {
			t.Took += e.Time.Sub(t.Since)
		}
		t.Status = b.Status
		t.Phase = ""
		t.Tree = ""
		t.Ending = Ending{TaskEnded: b, At: s.Current}
		if b.Status == Done || b.Status == Failed {
			t.Learnings = nil
		}
		if b.Status == Done {
			t.Tries = nil
			for _, c := range t.Checks {
				s.noteCheck(c)
			}
		}
	})
}

// LacksEvidence reports whether neither a check nor a reviewer has judged the task's last claim.
func (t *Task) LacksEvidence() bool { return len(t.Checks) == 0 && t.Verdict == nil }
