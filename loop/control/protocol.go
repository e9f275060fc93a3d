// Package control is how terminals reach a run in another process: commands go in and events come out, over a
// socket that only the user can open. Both ends are the same build of Ralph, so the protocol is net/rpc's and has no versions.
// It imports loop/event and loop/mailbox.
package control

import (
	"context"

	"ralph/loop/event"
)

// Run is a run as the Server needs it.
type Run interface {
	Initial() event.State
	Events() <-chan []event.Event
	Send(event.Command)
	Do(event.Command) error
	Obey(context.Context, event.Command) error
	Settle(context.Context)
	SetWatched(bool)

	PlanFile() string
	Diff(ctx context.Context, scope event.Scope) (string, error)
	Preview(ctx context.Context, checkpoint int) ([]event.FileChange, error)
	SourceFile(ctx context.Context, task, path string) (event.SourceFile, error)
	DraftEdit(ctx context.Context, edited event.SourceFile) (event.Amendment, error)
	DraftDrop(ctx context.Context, drop event.Drop) (event.Amendment, error)
	Transcript(task string) ([]event.Event, error)
	Progress() (string, error)
	Models(ctx context.Context) ([]event.Model, error)
}

// Subscription says which events a client wants.
type Subscription struct {
	// Watches keeps the run open after its end, so that the user can read it, roll it back or go on.
	// The events of a client that does not watch end with the run.
	Watches bool
	// FromStart asks for all events since the run was opened. Only the first client to ask gets them.
	FromStart bool
}

// Snapshot is what a subscription's events build on.
type Snapshot struct {
	State  event.State
	Checks event.RunningChecks
	// PlanFile is the file for the user to edit, or "".
	PlanFile string
}

// Batch is the events that have gathered since a client last asked.
type Batch struct {
	Events []event.Event
	// Last says that no more will come.
	Last bool
}

// Order is a command on its way. A gob can hold an interface only as a field.
type Order struct{ Command event.Command }

// None is the argument or the result of a call that has none.
type None struct{}

// serviceName is what net/rpc puts before each method's name.
const serviceName = "Run"
