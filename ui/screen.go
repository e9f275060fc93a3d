package ui

import (
	"context"

	"ralph/config"
	"ralph/loop/event"
	"ralph/ui/look"
)

// Screen is what drive shows things on. Any goroutine may use it.
type Screen struct {
	theme  *look.Theme
	inbox  *inbox
	keymap config.Keymap
}

// Busy says what Ralph is doing, beside a spinner, whenever nothing is being asked.
func (s *Screen) Busy(text string) {
	s.inbox.post(func(m *model) { m.busy.text = event.Printable(text) })
}

// Emit adds to the transcript that is shown under Busy's text.
func (s *Screen) Emit(e event.Event) {
	s.inbox.postEvents(1, func(m *model) { m.busy.add(e) })
}

// showUntilDone shows a scene until it finishes. The scene belongs to the model's goroutine
// until then, so the caller may read its fields only after a nil error.
func (s *Screen) showUntilDone(ctx context.Context, sc scene, done *completion) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.inbox.post(func(m *model) { m.ask(sc, done) })
	select {
	case <-done.signal:
		return done.err
	case <-ctx.Done():
		s.inbox.post(func(*model) { done.finish(nil) })
		return context.Cause(ctx)
	case <-s.inbox.closed:
		return ErrQuit
	}
}
