package ui

import (
	"context"
	"errors"
	"slices"

	"ralph/config"
	"ralph/loop/event"
)

// Run is a run as the screen needs it. All but Events and Send are called in the background, and may be slow.
type Run interface {
	// Events gives batches in order. It stays open after RunEnded, and is closed after Stop.
	Events() <-chan []event.Event
	// Send never blocks.
	Send(event.Command)
	// Diff is a unified diff.
	Diff(ctx context.Context, s event.Scope) (string, error)
	// Preview is what a rollback to the checkpoint would change.
	Preview(ctx context.Context, checkpoint int) ([]event.FileChange, error)
	// SourceFile is one file of a task's work. DraftEdit and DraftDrop make the amendment for an event.Amend, and change nothing yet.
	SourceFile(ctx context.Context, task, path string) (event.SourceFile, error)
	DraftEdit(ctx context.Context, edited event.SourceFile) (event.Amendment, error)
	DraftDrop(ctx context.Context, drop event.Drop) (event.Amendment, error)
	// Transcript is a task's events from disk, or for "" the run's own.
	Transcript(task string) ([]event.Event, error)
	// Progress is the text of PROGRESS.md.
	Progress() (string, error)
	Models(ctx context.Context) ([]event.Model, error)
}

// View says how a run is first shown.
type View struct {
	State    event.State // what the run's events are folded onto
	Timeline bool        // open with the checkpoints focused
	// Checks are those that are running at that state.
	Checks event.RunningChecks
	Tie    Tie
	// ShowsNeeds opens with the list of what needs the user.
	ShowsNeeds bool
	Dir        string // where a shell opens
	PlanFile   string // what the editor opens; "" if the plan is in no one file

	keymap config.Keymap // the Screen fills it in
}

// Tie is what becomes of a run when its screen closes.
type Tie int

// The ties.
const (
	// Owner has started the run, which stops with the screen unless the user sends it to the background.
	Owner Tie = iota
	// Guest has attached to the run, which goes on without it.
	Guest
	// SameProcess is an Owner whose run cannot outlive it.
	SameProcess
)

// ErrLeft says that the user has left a run, which goes on.
var ErrLeft = errors.New("left the run")

// Supervise shows the cockpit until the run's events end, or returns ErrLeft. If ctx ends
// or the screen is lost, it stops a run of its own and still waits for the events to end.
func (s *Screen) Supervise(ctx context.Context, run Run, view View) error {
	readCtx, cancelReads := context.WithCancel(ctx)
	defer cancelReads()
	done := newCompletion()
	view.keymap = s.keymap
	c := newCockpit(readCtx, s.theme, run, view, done)
	s.inbox.post(func(m *model) { m.open(c, done) })
	defer s.inbox.post(func(*model) { done.finish(nil) })

	events := run.Events()
	err := s.forwardUntilInterrupted(ctx, events, c, done)
	if !errors.Is(err, errScreenInterrupted) {
		return err
	}
	if view.Tie == Guest {
		return ErrLeft
	}
	run.Send(event.Stop{})
	s.inbox.post(func(*model) { c.run.markStopping() })
	for batch := range events {
		s.forward(batch, c)
	}
	return nil
}

var errScreenInterrupted = errors.New("the context has ended, or the screen is lost")

// forwardUntilInterrupted returns nil once the events have ended, and otherwise what came first.
func (s *Screen) forwardUntilInterrupted(ctx context.Context, events <-chan []event.Event, c *cockpit, done *completion) error {
	for {
		select {
		case batch, open := <-events:
			if !open {
				return nil
			}
			s.forward(batch, c)
		case <-done.signal:
			return ErrLeft
		case <-ctx.Done():
			return errScreenInterrupted
		case <-s.inbox.closed:
			return errScreenInterrupted
		}
	}
}

// forward hands events to the cockpit in parts that are small enough for a key to get in between.
func (s *Screen) forward(batch []event.Event, c *cockpit) {
	for part := range slices.Chunk(slices.Clone(batch), maxEventsPerFrame) {
		s.inbox.postEvents(len(part), func(m *model) {
			alert := c.apply(part)
			m.raiseAlert(alert)
		})
	}
}
