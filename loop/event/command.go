package event

import "encoding/gob"

// Command is something a person asks of a run. One that makes no sense just now
// is refused with a reason, and changes nothing. A new one has to be listed in Commands.
type Command interface{ command() }

// Pause asks the run to hold once the running tasks end, or takes that back.
// On a held run it is the same as Approve.
type Pause struct {
	// Only says that it must take nothing back, and let no run go on.
	Only bool
}

// Approve lands Task if it waits in PhaseApproval, or for a yes. Otherwise it lets a held run go on,
// or starts an ended one again with whatever is open.
type Approve struct {
	Task string
	// Tree is the Task.Tree that the user was shown. If the task has been reworked since, the approval is refused.
	Tree string
}

// Reject has a task worked again with the note and its unsent comments: one that waits in PhaseApproval,
// or a finished one, which is then rolled back with all that came after it.
type Reject struct{ Task, Note string }

// Skip drops an open task from this run, stopping it if it is running. On a skipped task it takes that back.
type Skip struct{ Task string }

// Steer sends a note into the task's running iteration; its later iterations get it too.
type Steer struct {
	Task, Note string
	// WithComments sends the task's unsent comments too. The note may then be empty.
	WithComments bool
}

// EndIteration stops the task's running iteration; the next starts from its checkpoint.
type EndIteration struct{ Task string }

// CutCheckShort stops a check that is running for Task, or with "" for the run as a whole. It then counts as failed.
type CutCheckShort struct {
	Task string
	// Name is the check that the user was shown, so that the command cannot hit the next one. "" is the tests of a proof.
	Name string
}

// AdjustIterations moves the limit on iterations a task.
type AdjustIterations struct{ By int }

// SetModel changes the model from the next iteration on.
type SetModel struct{ Model string }

// Answer settles an open Question with one of its choices, or with Text where it is Freeform.
type Answer struct {
	ID, Choice int
	Text       string
	// Unticked names the checks of a CheckOffer that the user does not want.
	Unticked []string
}

// LiftDeadline says that the user has started on the Question with this ID, which then waits for them.
type LiftDeadline struct{ ID int }

// Rollback stops running tasks, saves everything, and goes to the checkpoint, also one that was undone.
type Rollback struct{ To int }

// Undo reverses the last rollback or take-back.
type Undo struct{}

// Refresh says that the user may have edited the plan or the code. Between tasks
// the edits become a checkpoint and the plan is read again.
type Refresh struct{}

// Stop checkpoints running work and closes the stream of events. Now skips the checkpoint;
// the work tree keeps the work either way.
type Stop struct{ Now bool }

func (Pause) command()            {}
func (Approve) command()          {}
func (Reject) command()           {}
func (Skip) command()             {}
func (Steer) command()            {}
func (EndIteration) command()     {}
func (CutCheckShort) command()    {}
func (AdjustIterations) command() {}
func (SetModel) command()         {}
func (Answer) command()           {}
func (LiftDeadline) command()     {}
func (Rollback) command()         {}
func (Undo) command()             {}
func (Refresh) command()          {}
func (Stop) command()             {}

// Commands has one command of each type.
var Commands = []Command{
	Pause{}, Approve{}, Reject{}, Skip{}, Steer{}, EndIteration{}, CutCheckShort{}, AdjustIterations{},
	SetModel{}, Answer{}, LiftDeadline{}, Rollback{}, Undo{}, Refresh{}, Stop{}, Retry{}, Sync{},
	SaveComment{}, Amend{}, TakeBack{},
}

// A command travels from a terminal to the run's process in a gob.
func init() {
	for _, command := range Commands {
		gob.Register(command)
	}
}
