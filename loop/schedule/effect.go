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
