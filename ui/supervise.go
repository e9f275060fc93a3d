package ui

import (
	"context"
	"slices"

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
	ReadOnly bool        // the run is another process's, so it takes no commands
	Dir      string      // where a shell opens
	PlanFile string      // what the editor opens; "" if the plan is in no one file
}

// Supervise shows the cockpit until the run's events end, or until the user leaves a ReadOnly view.
// If ctx ends or the screen is lost, it stops a run of its own and still waits for the events to end.
func (s *Screen) Supervise(ctx context.Context, run Run, view View) error {
	readCtx, cancelReads := context.WithCancel(ctx)
	defer cancelReads()
	done := newCompletion()
	c := newCockpit(readCtx, s.theme, run, view, done)
	s.inbox.post(func(m *model) { m.open(c, done) })
	defer s.inbox.post(func(*model) { done.finish(nil) })

	events := run.Events()
	if interrupted := s.forwardUntilInterrupted(ctx, events, c, done); !interrupted {
		return nil
	}
	if view.ReadOnly {
		return context.Cause(ctx)
	}
	run.Send(event.Stop{})
	s.inbox.post(func(*model) { c.run.markStopping() })
	for batch := range events {
		s.forward(batch, c)
	}
	return nil
}

// forwardUntilInterrupted reports whether ctx ended or the screen was lost before the events or the cockpit ended.
func (s *Screen) forwardUntilInterrupted(ctx context.Context, events <-chan []event.Event, c *cockpit, done *completion) bool {
	for {
		select {
		case batch, open := <-events:
			if !open {
				return false
			}
			s.forward(batch, c)
		case <-done.signal:
			return false
		case <-ctx.Done():
			return true
		case <-s.inbox.closed:
			return true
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
