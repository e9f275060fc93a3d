// Package schedule decides what a run does next: which task starts, when it waits for the user, and how it ends.
//
// It is one pure function, Step. It is given the scheduler's State, the run's state and one Input, and returns
// the next State and the Effects to carry out. It starts nothing, waits for nothing and reads no clock.
// It imports only loop/event and loop/phrase.
package schedule

import (
	"maps"
	"slices"
	"time"

	"ralph/loop/event"
)

// Policy is what the settings say about scheduling.
type Policy struct {
	Parallel          int
	PauseBetweenTasks bool
	FailFast          bool
	LookAhead         bool
	// Attended says that a person is there to approve.
	Attended bool
	// Yes says that an unattended run has its approvals in advance.
	Yes bool
}

// State is what the scheduler knows beyond the run's own state. None of it outlasts the process.
type State struct {
	policy Policy

	tasks map[string]startedTask // those at work
	job   *Job                   // the one at work
	queue []Job                  // each waits until nothing else runs

	ended     bool
	halt      *event.Halt // why the run ends once all has stopped
	stopping  bool        // the user has said Stop
	unwatched bool        // nobody is there to start the run again once it has ended
	closed    bool

	finished *finishedTask // a task whose end has not been looked at yet
	hold     *event.Held   // why the run waits for the user once all has stopped
	failures int           // tasks that have failed in a row
	rejected string        // the task whose new work the user is to see
	focus    focus

	refutations    int  // claims that have failed since a task last landed at its first
	baselineIsSlow bool // tasks may start beside the job at work

	baselineAt string   // the commit that the checks are known to have run on
	concluded  bool     // the checks at the run's end have run
	checks     []string // the names of the checks that the verdict rests on
	timeWarned bool
}

type startedTask struct {
	inPlace       bool
	approvedFirst bool // its work waits for the user before it lands
	skipped       bool // the user has asked to skip it

	claim      ClaimStands // the zero value unless one is being verified
	wasRefuted bool
	waitsFor   turnCondition
}

type finishedTask struct {
	id            string
	approvedFirst bool
}

// Started is the state of a run that has just begun or resumed.
func Started(policy Policy) State { return State{policy: policy, tasks: map[string]startedTask{}} }

// Ended is the state of a stored run that is open, but not at work.
func Ended(policy Policy) State {
	state := Started(policy)
	state.ended = true
	return state
}

// Input is something that has happened: a Command, Watched, TaskFinished, JobFinished, Fault, Advance, or one of those in lookahead.go.
type Input interface{ input() }

// Command is something that the user asks for. It is obeyed, or refused with a reason.
type Command struct{ event.Command }

// Watched says whether anyone is there to go on with the run once it has ended. If not, it is then closed.
// A run counts as watched until it is told otherwise.
type Watched bool

// TaskFinished says that a task's work has returned. Its status is in the run's state.
type TaskFinished struct {
	Task string
	// Err is what concerns the whole run.
	Err error
}

// JobFinished says that the job which was started last has returned.
type JobFinished struct {
	Err error
	// Checks are the names of the run's checks, after FinalChecks.
	Checks []string
	// NeedsCheckout says, after Baseline, why the project does not work in a workspace. It is "" if it does.
	NeedsCheckout string
	// TookBack says that a TakeBack has gone through. If not, its events say why.
	TookBack bool
}

// Fault is an error that belongs to no task or job, such as a journal that cannot be written.
type Fault struct{ Err error }

// Advance asks what to start next. After any other input it is given until it has no effect,
// since each effect changes the run's state, and the next decision depends on that.
type Advance struct{}

func (Command) input()      {}
func (Watched) input()      {}
func (TaskFinished) input() {}
func (JobFinished) input()  {}
func (Fault) input()        {}
func (Advance) input()      {}

// Step returns the state after an input, and what has to be done for it. It changes none of its arguments.
func Step(state State, run *event.State, now time.Time, input Input) (State, []Effect) {
	if state.closed {
		return state, nil
	}
	state.tasks = maps.Clone(state.tasks)
	state.queue = slices.Clone(state.queue)
	s := step{state: state, run: run, now: now}
	switch input := input.(type) {
	case Command:
		s.handleCommand(input.Command)
	case Watched:
		s.state.unwatched = !bool(input)
	case TaskFinished:
		s.taskFinished(input)
	case JobFinished:
		s.jobFinished(input)
	case ClaimStands:
		s.updateStarted(input.Task, func(started *startedTask) { started.claim = input })
	case ClaimFalls:
		s.claimFalls(input)
	case BaselineIsSlow:
		s.state.baselineIsSlow = true
	case Fault:
		s.haltFor(input.Err)
	case Advance:
		s.advance()
	}
	return s.state, s.effects
}

// step holds one call of Step.
type step struct {
	state   State
	run     *event.State
	now     time.Time
	effects []Effect
}

func (s *step) do(effect Effect) { s.effects = append(s.effects, effect) }

func (s *step) record(task string, body event.Body) { s.do(Record{Task: task, Body: body}) }

func (s *step) warn(text string) { s.record("", event.Notice{Warning: true, Text: text}) }

func (s *step) refuse(reason string) { s.do(Refuse{Reason: reason}) }

func (s *step) isIdle() bool { return s.state.job == nil && len(s.state.tasks) == 0 }

func (s *step) isAtWork(task string) bool {
	_, started := s.state.tasks[task]
	return started
}
