package event

import (
	"maps"
	"slices"
	"time"
)

// State is a run as its events have left it. The zero value is a run that has not started.
// Strings tagged `scrub:"-"` here and in the events are names that Ralph must find again, so they are never masked.
type State struct {
	Run     RunStarted `json:"run"`              // the latest start, with Limits and Model as they stand now
	Starts  int        `json:"starts,omitempty"` // how often it has started or resumed
	Started time.Time  `json:"started"`
	Updated time.Time  `json:"updated"`
	End     *RunEnded  `json:"end,omitempty"` // nil while the run goes on, and after a crash

	Tasks  []Task                `json:"tasks"` // in the order they run
	Steps  map[string][]TaskSpec `json:"steps,omitempty"`
	Checks []CheckFinished       `json:"checks,omitempty"` // the results on the tree that the run's branch has
	Red    map[string]string     `json:"red,omitempty"`    // the first output of each check that has never been green
	// RedTests says which tests fail in each of those checks.
	RedTests map[string]TestReport `json:"redTests,omitempty"`
	// Results are kept for the checkpoints at which the run has ended, and for those that rollbacks have saved.
	Results map[int]Results `json:"results,omitempty"`
	// BranchReviews are those of the whole branch, oldest first.
	BranchReviews []BranchReviewed `json:"branchReviews,omitempty"`
	Chosen        Chosen           `json:"chosen,omitzero"`
	// CheckChoice holds for the whole run, whatever is rolled back.
	CheckChoice ChecksChosen `json:"checkChoice,omitzero"`

	Checkpoints []Checkpoint `json:"checkpoints"`        // oldest first; number N is at index N-1
	Current     int          `json:"current"`            // the checkpoint that the run is at
	Head        string       `json:"head"`               // the commit that the branch belongs at
	Undoable    []int        `json:"undoable,omitempty"` // what each rollback saved, the latest last

	Checkout Checkout `json:"checkout,omitzero"`
	Home     Home     `json:"home,omitzero"`
	// NeedsCheckout says that the project was found not to work in a workspace.
	NeedsCheckout bool `json:"needsCheckout,omitempty"`

	Tokens Tokens `json:"tokens"`
	Budget Budget `json:"budget"` // what counts against the limits of the whole run
	// Quota is the account's as the run last started, less what the run has spent since.
	Quota Quota `json:"quota,omitzero"`

	Pausing   bool       `json:"pausing,omitempty"`
	Hold      *Held      `json:"hold,omitempty"`
	Wait      *Waiting   `json:"wait,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	Published Published  `json:"published,omitzero"`

	Worked time.Duration `json:"workedNs"` // until Updated; time held or ended does not count

	index map[string]int
}

// Chosen is what the user has changed with a key. It outranks the settings when the run goes on. A zero field is no choice.
type Chosen struct {
	Model      string `json:"model,omitempty"`
	Iterations int    `json:"iterations,omitempty"`
}

// Budget is what has been spent since the limits were last renewed.
type Budget struct {
	Iterations int           `json:"iterations"`
	Tokens     int64         `json:"tokens"`
	Time       time.Duration `json:"timeNs,omitempty"`
	Billed     float64       `json:"billed,omitempty"` // credits, or premium requests
}

// Tokens are Copilot's own figures. Input does not include Cached.
type Tokens struct {
	Input    int64   `json:"input"`
	Cached   int64   `json:"cached"`
	Output   int64   `json:"output"`
	Cost     float64 `json:"cost,omitempty"` // AI credits, where Copilot reports them
	Requests float64 `json:"premiumRequests,omitempty"`
	// Incomplete says that an agent may have used more than it has reported.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Counted is what limits apply to.
func (t Tokens) Counted() int64 { return t.Input + t.Output }

// Add counts more tokens in.
func (t *Tokens) Add(u Tokens) {
	t.Input += u.Input
	t.Cached += u.Cached
	t.Output += u.Output
	t.Cost += u.Cost
	t.Requests += u.Requests
	t.Incomplete = t.Incomplete || u.Incomplete
}

// Apply folds the next event into the state.
func (s *State) Apply(e Event) {
	c, ok := e.Body.(change)
	if !ok {
		return
	}
	// The gap before a start is time in which nothing ran, as after a crash.
	if _, starts := c.(RunStarted); !starts {
		passed := s.Elapsed(e.Time) - s.Worked
		s.Worked += passed
		s.Budget.Time += passed
	}
	s.Updated = e.Time
	c.apply(s, e)
	s.withdrawSuccess()
}

// withdrawSuccess ends a finished run's exit 0 once a task is open again, as when the user takes a skip back.
func (s *State) withdrawSuccess() {
	if s.End != nil && s.End.Exit == ExitDone && s.Count(Pending) > 0 {
		s.End = &RunEnded{Exit: ExitUnfinished, Reason: "a task has been opened since the run finished"}
	}
}

// Working reports whether the run is neither held nor ended.
func (s *State) Working() bool { return s.Run.Run != "" && s.End == nil && s.Hold == nil }

// IsDone reports whether the run has ended with exit 0.
func (s *State) IsDone() bool { return s.End != nil && s.End.Exit == ExitDone }

// Elapsed is how long the run has worked by now.
func (s *State) Elapsed(now time.Time) time.Duration {
	if !s.Working() {
		return s.Worked
	}
	return s.Worked + max(now.Sub(s.Updated), 0)
}

// Task finds a task by its id, or returns nil.
func (s *State) Task(id string) *Task {
	if s.index == nil {
		s.index = make(map[string]int, len(s.Tasks))
		for i := range s.Tasks {
			s.index[s.Tasks[i].ID] = i
		}
	}
	if i, ok := s.index[id]; ok {
		return &s.Tasks[i]
	}
	return nil
}

// Clone is a state that can be folded on apart from this one.
func (s *State) Clone() State {
	c := *s
	c.index = nil
	c.Steps = maps.Clone(s.Steps)
	c.Red = maps.Clone(s.Red)
	c.RedTests = maps.Clone(s.RedTests)
	c.Results = maps.Clone(s.Results)
	c.Checks = slices.Clone(s.Checks)
	c.Checkpoints = slices.Clone(s.Checkpoints)
	c.Undoable = slices.Clone(s.Undoable)
	c.Questions = slices.Clone(s.Questions)
	c.Tasks = slices.Clone(s.Tasks)
	for i := range c.Tasks {
		c.Tasks[i] = c.Tasks[i].Clone()
	}
	return c
}

// Count is the number of tasks with one of the statuses.
func (s *State) Count(statuses ...Status) (n int) {
	for i := range s.Tasks {
		if slices.Contains(statuses, s.Tasks[i].Status) {
			n++
		}
	}
	return n
}

// Finished is the number of tasks that this run has done itself.
func (s *State) Finished() (n int) {
	for i := range s.Tasks {
		if s.Tasks[i].Status == Done && s.Tasks[i].Iteration > 0 {
			n++
		}
	}
	return n
}

// Forecast estimates the time and tokens that the open tasks need, from the mean
// of those this run has finished. It is false until there is one.
func (s *State) Forecast() (left time.Duration, tokens int64, ok bool) {
	finished := int64(s.Finished())
	for i := range s.Tasks {
		if t := &s.Tasks[i]; t.Status == Done && t.Iteration > 0 {
			left += t.Took
			tokens += t.Tokens.Counted()
		}
	}
	open := int64(s.Count(Pending, Running))
	if finished == 0 || open == 0 {
		return 0, 0, false
	}
	workers := int64(max(s.Run.Parallel, 1))
	rounds := (open + workers - 1) / workers
	meanTime := left / time.Duration(finished)
	meanTokens := tokens / finished
	// Tasks that start ahead overlap, so the run's own pace may be better than their times suggest.
	atThisPace := s.Worked / time.Duration(finished) * time.Duration(open)
	return min(meanTime*time.Duration(rounds), atThisPace), meanTokens * open, true
}

// Unfinished finds the task whose unfinished work is in the user's checkout, and the checkpoint that the work builds on.
// Without such a task it returns "" and the current checkpoint.
func (s *State) Unfinished() (task string, base Checkpoint) {
	for c := s.Checkpoint(s.Current); c != nil; c = s.Checkpoint(c.Prev) {
		base = *c
		if !c.HoldsUnfinishedWork() {
			break
		}
		task = c.Task
	}
	return task, base
}

// AtRest is the state of a run that no process has: one that crashed counts as interrupted.
func (s *State) AtRest() State {
	rested := s.Clone()
	for _, t := range s.Tasks {
		if t.Status == Running {
			rested.Apply(Event{Time: s.Updated, Task: t.ID, Body: TaskEnded{Status: Pending}})
		}
	}
	if s.End == nil {
		rested.Apply(Event{Time: s.Updated, Body: Interrupted.Ending()})
	}
	return rested
}
