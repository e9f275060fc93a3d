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
	Agent      string `json:"agent,omitempty"` // "" for Copilot
	Model      string `json:"model,omitempty"` // "" leaves the choice to the agent
	Scripted   bool   `json:"scripted,omitempty"`
	Review     bool   `json:"review"`
	NoCommit   bool   `json:"noCommit,omitempty"`
	Parallel   int    `json:"parallel"`
	Limits     Limits `json:"limits"`
	Isolated   bool   `json:"isolated,omitempty"` // tasks work in workspaces, and the user's checkout only follows
	Resumed    bool   `json:"resumed,omitempty"`
	Renewed    bool   `json:"renewed,omitempty"` // the budgets start again, and failed tasks are open again
}

// Type implements Body.
func (RunStarted) Type() string { return "run_started" }

func (b RunStarted) apply(s *State, e Event) {
	if s.Started.IsZero() {
		s.Started = e.Time
		s.Head = b.Base
	}
	s.Run = b
	s.Starts++
	s.End = nil
	s.stopWaiting()
	// If the run starts with another value than the user chose with a key, a flag has set it, and the flag wins.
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
			t.Status = Pending
			t.Phase = ""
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
		} else if whole := s.Task(spec.StepOf); whole != nil {
			// What the user has said about a task holds for the steps that it is split into.
			t.Notes = slices.Clone(whole.Notes)
			t.OwnModel = whole.OwnModel
		}
		switch {
		case spec.Marked:
			t.Status = Done
			t.Phase = ""
		case spec.Dropped:
			t.Status = Skipped
			t.Phase = ""
		case t.Status == "", t.Status == Done, t.Dropped:
			t.reopen()
		}
		t.TaskSpec = spec
		t.Number = i + 1
	}
	s.Tasks = tasks
	s.index = nil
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

func (b Held) apply(s *State, _ Event) {
	s.Hold = &b
	s.Pausing = false
}

// Released ends a hold.
type Released struct{}

// Type implements Body.
func (Released) Type() string { return "released" }

func (Released) apply(s *State, _ Event) { s.Hold = nil }

// Waiting says that all tasks wait for Copilot until a time. The zero value ends the wait.
type Waiting struct {
	Reason string    `json:"reason,omitempty"`
	Until  time.Time `json:"until,omitzero"`
}

// Type implements Body.
func (Waiting) Type() string { return "waiting" }

func (b Waiting) apply(s *State, _ Event) {
	if b.Until.IsZero() {
		s.Wait = nil
		return
	}
	s.Wait = &b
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
