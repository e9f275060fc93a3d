package schedule

import "ralph/loop/event"

// Effect is something that the scheduler wants done. Effects are carried out in order, and none may block.
type Effect interface{ effect() }

// Record records an event.
type Record struct {
	Task string
	Body event.Body
}

// Refuse says why the command that was just given is not obeyed.
type Refuse struct{ Reason string }

// StartTask starts work on a task. TaskFinished follows.
type StartTask struct {
	Task string
	// InPlace says that it works in the user's checkout, and so runs alone.
	InPlace bool
	// NeedsApproval says that its verified work waits for the user before it lands.
	NeedsApproval bool
	// IsAhead says that it only reads and edits until GiveTurn.
	IsAhead bool
	// After is the task whose claim it starts on, and Tree is that claim's. Both are "" if it starts on the run's tree.
	After, Tree string
}

// GiveTurn lets a task that has started ahead go on as any other.
type GiveTurn struct{ Task string }

// StartJob starts a job. JobFinished follows.
type StartJob struct{ Job Job }

// CancelTask asks a task to stop. It saves its work first.
type CancelTask struct {
	Task  string
	Cause error
}

// CancelJob asks the running job to stop. One that must not be cut short finishes all the same.
type CancelJob struct{ Cause error }

// CancelAll cancels all that runs, and all that starts from now on.
type CancelAll struct{}

// SteerTask puts a note and comments before a task's agent.
type SteerTask struct {
	Task, Note string
	Comments   []event.Comment
}

// EndIteration cuts a task's iteration short.
type EndIteration struct{ Task string }

// CutCheckShort stops a running check.
type CutCheckShort struct{ Task, Name string }

// Decide gives a task that waits for approval the user's answer on a tree.
type Decide struct {
	Task, Tree string
	Approved   bool
	Note       string
	// Amendment, if set, is neither a yes nor a no: the work changes, and waits again.
	Amendment *event.Amendment
}

// Answer settles a question.
type Answer struct{ Answer event.Answer }

// LiftDeadline has a question wait for as long as it takes.
type LiftDeadline struct{ ID int }

// Close ends the stream of events. It is the last effect.
type Close struct {
	// Abandon says that tasks or a job may still be at work. The next start takes that for a crash.
	Abandon bool
}

func (Record) effect()        {}
func (Refuse) effect()        {}
func (StartTask) effect()     {}
func (GiveTurn) effect()      {}
func (StartJob) effect()      {}
func (CancelTask) effect()    {}
func (CancelJob) effect()     {}
func (CancelAll) effect()     {}
func (SteerTask) effect()     {}
func (EndIteration) effect()  {}
func (CutCheckShort) effect() {}
func (Decide) effect()        {}
func (Answer) effect()        {}
func (LiftDeadline) effect()  {}
func (Close) effect()         {}

// Job is work that needs the user's checkout to itself. No other job runs beside it, and no task but beside a slow Baseline.
type Job struct {
	Kind JobKind
	// Task is the task to set aside, to amend or to take back.
	Task      string
	Amendment event.Amendment
	// Checkpoint is where a rollback goes, and Undo says that it takes an earlier one back.
	Checkpoint int
	Undo       bool
	// Renews says that a restart gives the run new budgets, and opens its failed tasks again.
	Renews bool
	// Reason says why the run falls back.
	Reason string
	// Ending is how the run ends.
	Ending event.RunEnded

	// releases says that the run goes on once the user's edits are imported.
	releases bool
	// next is the job that a restart is for, or nil. That one isAlone: the run was started for it, and for no task.
	next    *Job
	isAlone bool
	// rejection is what the user has against the task that a rollback takes back.
	rejection *rejection
	// work is the checkpoint that the rejected task goes on from, or 0 if the rollback leaves its work in the checkout.
	work int
	// retry is what a restart is for, or nil.
	retry *event.Retry
}

// JobKind is what a job does.
type JobKind int

// The kinds of job.
const (
	Baseline    JobKind = iota // run the checks before the tasks
	FallBack                   // work in the checkout from now on
	FinalChecks                // run the checks after them, and review the whole branch
	SetAside                   // take a task's unfinished work out of the checkout
	ImportEdits                // take in the user's edits, and read the plan again
	ReloadPlan                 // read the plan of an ended run again
	RollBack
	Restart  // start an ended run again
	End      // end the run's processes, and record its ending
	Sync     // merge the base branch in
	Amend    // give a task that is not at work the user's change
	TakeBack // take one task out of the run
)
