package event

import (
	"slices"
	"time"
)

// RunStarted opens a run, and opens it again each time that it is resumed.
type RunStarted struct {
	Run        string `json:"run" scrub:"-"`
	Branch     string `json:"branch" scrub:"-"`
	Base       string `json:"base" scrub:"-"`                 // the commit that the branch was made from
	BaseBranch string `json:"baseBranch,omitempty" scrub:"-"` // "" from a detached HEAD
	Plan       string `json:"plan"`                           // for people: a path, or what stands in for one
	Format     string `json:"format" scrub:"-"`
	Model      string `json:"model,omitempty"` // "" leaves the choice to Copilot
	Scripted   bool   `json:"scripted,omitempty"`
	Review     bool   `json:"review"`
	NoCommit   bool   `json:"noCommit,omitempty"`
	Parallel   int    `json:"parallel"`
	Limits     Limits `json:"limits"`
	Resumed    bool   `json:"resumed,omitempty"`
	Renewed    bool   `json:"renewed,omitempty"` // the budgets start again, and failed tasks are open again
}

// Limits are the limits in force. Zero is no limit.
type Limits struct {
	Iterations       int           `json:"iterations"` // a task
	Tokens           int64         `json:"tokens"`     // a task
	RunIterations    int           `json:"runIterations,omitempty"`
	RunTokens        int64         `json:"runTokens,omitempty"`
	Timeout          time.Duration `json:"timeoutNs,omitempty"`
	IterationTimeout time.Duration `json:"iterationTimeoutNs,omitempty"`
	StallTimeout     time.Duration `json:"stallTimeoutNs,omitempty"`
	CheckTimeout     time.Duration `json:"checkTimeoutNs,omitempty"`
}

// Type implements Body.
func (RunStarted) Type() string { return "run_started" }

func (b RunStarted) apply(s *State, e Event) {
	if s.Started.IsZero() {
		s.Started, s.Head = e.Time, b.Base
	}
	s.Run = b
	s.End = nil
	s.stopWaiting()
	// A start that differs from a choice was given a flag, which replaces it.
	if b.Model != s.Chosen.Model {
		s.Chosen.Model = ""
	}
	if b.Limits.Iterations != s.Chosen.Iterations {
		s.Chosen.Iterations = 0
	}
	if b.Renewed {
		s.Budget = Budget{}
	}
	for i := range s.Tasks {
		t := &s.Tasks[i]
		if t.Status == Running {
			t.Status, t.Phase = Pending, ""
		}
		if b.Renewed && t.Status != Done && t.Status != Skipped {
			t.reopen()
			t.Ending = Ending{}
		}
	}
}

// PlanLoaded lists the tasks, whenever the plan differs from what the run knew.
type PlanLoaded struct {
	Tasks []TaskSpec `json:"tasks"`
}

// Type implements Body.
func (PlanLoaded) Type() string { return "plan_loaded" }

func (b PlanLoaded) apply(s *State, _ Event) {
	tasks := make([]Task, len(b.Tasks))
	for i, spec := range b.Tasks {
		t := &tasks[i]
		if known := s.Task(spec.ID); known != nil {
			*t = *known
			t.Verified = known.Verified && spec.Title == known.Title && spec.Body == known.Body
		}
		switch {
		case spec.Marked:
			t.Status = Done
		case spec.Dropped:
			t.Status = Skipped
		case t.Status == "", t.Status == Done, t.Dropped:
			t.reopen()
		}
		t.TaskSpec, t.Number = spec, i+1
	}
	s.Tasks, s.index = tasks, nil
}

// LimitsChanged follows a change that the user made during the run.
type LimitsChanged struct {
	Limits Limits `json:"limits"`
}

// Type implements Body.
func (LimitsChanged) Type() string { return "limits_changed" }

func (b LimitsChanged) apply(s *State, _ Event) {
	s.Run.Limits = b.Limits
	s.Chosen.Iterations = b.Limits.Iterations
}

// ModelChanged names the model of the iterations to come.
type ModelChanged struct {
	Model string `json:"model"`
}

// Type implements Body.
func (ModelChanged) Type() string { return "model_changed" }

func (b ModelChanged) apply(s *State, _ Event) {
	s.Run.Model = b.Model
	s.Chosen.Model = b.Model
}

// PauseRequested says whether the run will hold once its running tasks end.
type PauseRequested struct {
	On bool `json:"on"`
}

// Type implements Body.
func (PauseRequested) Type() string { return "pause_requested" }

func (b PauseRequested) apply(s *State, _ Event) { s.Pausing = b.On }

// Held says that no task starts until the user approves. It comes again when Next changes.
type Held struct {
	Reason   string `json:"reason"`
	Finished string `json:"finished,omitempty" scrub:"-"` // the task that is up for review
	Next     string `json:"next,omitempty" scrub:"-"`
}

// Type implements Body.
func (Held) Type() string { return "held" }

func (b Held) apply(s *State, _ Event) { s.Hold, s.Pausing = &b, false }

// Released ends a hold.
type Released struct{}

// Type implements Body.
func (Released) Type() string { return "released" }

func (Released) apply(s *State, _ Event) { s.Hold = nil }

// Question is a choice that the run leaves to the person watching.
type Question struct {
	ID       int       `json:"id"`
	About    string    `json:"about,omitempty" scrub:"-"` // a task's id
	Title    string    `json:"title"`
	Detail   string    `json:"detail,omitempty"`
	Choices  []string  `json:"choices"`
	Safe     int       `json:"safe"`               // the choice that is taken at the deadline
	Freeform bool      `json:"freeform,omitempty"` // words are an answer too
	Deadline time.Time `json:"deadline,omitzero"`
}

// Asked opens a question; the Answer command settles it.
type Asked struct {
	Question Question `json:"question"`
}

// Type implements Body.
func (Asked) Type() string { return "asked" }

func (b Asked) apply(s *State, _ Event) { s.Questions = append(s.Questions, b.Question) }

// Answered closes a question.
type Answered struct {
	ID         int    `json:"id"`
	Answer     string `json:"answer"`
	Unattended bool   `json:"unattended,omitempty"`
}

// Type implements Body.
func (Answered) Type() string { return "answered" }

func (b Answered) apply(s *State, _ Event) {
	s.Questions = slices.DeleteFunc(s.Questions, func(q Question) bool { return q.ID == b.ID })
}

// Waiting says that all tasks wait for Copilot until a time. The zero value ends the wait.
type Waiting struct {
	Reason string    `json:"reason,omitempty"`
	Until  time.Time `json:"until,omitzero"`
}

// Type implements Body.
func (Waiting) Type() string { return "waiting" }

func (b Waiting) apply(s *State, _ Event) {
	if s.Wait = &b; b.Until.IsZero() {
		s.Wait = nil
	}
}

// Published is how much of the run is on the remote.
type Published struct {
	Commit      string `json:"commit,omitempty" scrub:"-"`
	PullRequest string `json:"pullRequest,omitempty"`
}

// Type implements Body.
func (Published) Type() string { return "published" }

func (b Published) apply(s *State, _ Event) { s.Published = b }

// Exit is how a run ended, as the code that the process exits with.
type Exit int

// The exit codes.
const (
	ExitDone        Exit = 0
	ExitUnfinished  Exit = 1
	ExitSetup       Exit = 2
	ExitLimit       Exit = 3
	ExitInterrupted Exit = 130
)

// RunEnded closes a run until it is started again.
type RunEnded struct {
	Exit   Exit   `json:"exit"`
	Reason string `json:"reason"`
}

// Type implements Body.
func (RunEnded) Type() string { return "run_ended" }

func (b RunEnded) apply(s *State, _ Event) {
	s.End = &b
	s.stopWaiting()
	s.rememberResults(s.Current)
}

// stopWaiting drops all that only a live process can wait for.
func (s *State) stopWaiting() {
	s.Hold = nil
	s.Wait = nil
	s.Questions = nil
	s.Pausing = false
}
