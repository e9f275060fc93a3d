package loop

import (
	"context"
	"errors"
	"time"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
)

// Watcher follows a run that another process has.
type Watcher struct {
	*History
	out chan []event.Event
}

// watchEvery is often enough to read streamed text by.
const watchEvery = 100 * time.Millisecond

// Watch follows the run until the context ends, from the state that it returns.
func Watch(ctx context.Context, repo *gitops.Repo, stored journal.Run) (*Watcher, event.State, error) {
	follower, state, err := stored.Follow()
	if err != nil {
		return nil, state, err
	}
	w := &Watcher{out: make(chan []event.Event)}
	w.History = &History{repo: repo, stored: stored, state: func() event.State {
		s, _ := stored.State() // the follower reports a journal that cannot be read
		return s
	}}
	go w.follow(ctx, follower)
	return w, state, nil
}

// follow delivers the other process's events until the context ends, or its journal cannot be read.
func (w *Watcher) follow(ctx context.Context, follower *journal.Follower) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		events, err := follower.Next()
		if err != nil {
			events = append(events, event.Event{Time: time.Now(), Body: event.Notice{Warning: true, Text: err.Error()}})
		}
		if len(events) > 0 {
			select {
			case w.out <- events:
			case <-ctx.Done():
			}
		}
		if err != nil {
			return
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// Events delivers what the other process does.
func (w *Watcher) Events() <-chan []event.Event { return w.out }

// Send drops the command: only the process that has the run takes any.
func (*Watcher) Send(event.Command) {}

// Models is not for a watcher to ask.
func (*Watcher) Models(context.Context) ([]event.Model, error) {
	return nil, errors.New("the run belongs to another Ralph")
}
