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
	Models(ctx context.Context) ([]string, error)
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
func (s *Screen) Supervise(ctx context.Context, run Run, v View) error {
	fetches, cancel := context.WithCancel(ctx)
	defer cancel()
	c := newCockpit(fetches, s.stage, run, v)
	s.post(0, func(m *model) { m.open(c) })
	defer s.post(0, func(*model) { c.finish(nil) })

	events, cancelled, lost := run.Events(), ctx.Done(), s.closed
	for {
		select {
		case batch, open := <-events:
			if !open {
				return nil
			}
			for part := range slices.Chunk(slices.Clone(batch), eventsInFrame) {
				s.post(len(part), func(*model) { c.take(part) })
			}
			continue
		case <-c.done:
			return nil
		case <-cancelled:
		case <-lost:
		}
		if v.ReadOnly {
			return context.Cause(ctx)
		}
		cancelled, lost = nil, nil
		run.Send(event.Stop{})
		s.post(0, func(*model) { c.stopping = true })
	}
}
