package copilot

import (
	"context"
	"fmt"
	"time"
)

// turn is what is known of the model's work since the last Say.
type turn struct {
	running map[string]time.Time // the runtime's own tools at work, by call
	started map[string]bool      // calls of Ralph's tools that the runtime has announced
	calls   []toolCall           // calls of Ralph's tools that wait for their turn
	said    string
	replied bool
	silence time.Duration
	limit   int64 // of the model's context
	fault   *Fault
	begun   bool // until then, word that the session is idle is about the turn before
	server  bool // it started a command that is meant to keep running
	yielded bool // the model has stopped, though a command may still run
	over    bool
}

const (
	// tick is how often the clocks are read, and a silent runtime is asked whether it is there.
	tick = 250 * time.Millisecond
	// serverGrace is how long a model that has stopped is waited for while its server runs on.
	// The runtime would never call such a session idle.
	serverGrace = 2 * time.Second
)

func (s *session) converse(ctx context.Context) (said string, err error) {
	s.turn = turn{running: map[string]time.Time{}, started: map[string]bool{}, limit: s.turn.limit}
	t := &s.turn
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	defer func() {
		if err != nil {
			s.abort() // cancelling a context does not stop the runtime
		}
	}()
	for ctx.Err() == nil {
		// The runtime runs a reply's calls side by side. A claim made beside an edit must see that edit.
		if len(t.calls) > 0 && len(t.running) == 0 && t.started[t.calls[0].ToolCallID] {
			call := t.calls[0]
			t.calls, t.silence = t.calls[1:], 0
			if s.answer(ctx, call) {
				return t.said, nil
			}
			continue
		}
		// Only this wait is on the clocks, so time in Ralph's tools and with the user is not.
		since := time.Now()
		select {
		case m := <-s.inbox:
			s.worked += time.Since(since)
			if t.silence += time.Since(since); !t.fromServer(m) {
				t.silence = 0
				s.handle(ctx, m)
			}
		case <-ticker.C:
			s.worked += time.Since(since)
			t.silence += time.Since(since)
			s.readClocks(ctx)
		case <-ctx.Done():
		}
		switch {
		case ctx.Err() != nil:
		case t.fault != nil:
			return t.said, t.fault
		case t.over:
			return t.said, nil
		}
	}
	return t.said, context.Cause(ctx)
}

// fromServer reports whether a message is the output of a command that the model has left running,
// which is no sign of life from the model.
func (t *turn) fromServer(m message) bool {
	r, _ := m.(report)
	output, ok := r.data.(*outputSoFar)
	return ok && t.running[output.ToolCallID].IsZero()
}

func (s *session) handle(ctx context.Context, m message) {
	switch m := m.(type) {
	case toolCall:
		s.turn.calls = append(s.turn.calls, m)
	case permission:
		m.refusal <- s.refusal(ctx, m.request)
	case report:
		s.translate(m.data)
	}
}

func (s *session) readClocks(ctx context.Context) {
	t, spec := &s.turn, s.spec
	stalled := spec.Stall > 0 && t.silence >= spec.Stall && len(t.running) == 0
	switch {
	case spec.Timeout > 0 && s.worked >= spec.Timeout:
		t.fault = &Fault{Kind: TimedOut, Message: fmt.Sprintf("the iteration ran past its %s (--iteration-timeout)", spec.Timeout)}
	case t.yielded && (stalled || t.server && t.silence >= serverGrace):
		t.over = true
	case stalled:
		t.fault = &Fault{Kind: Stalled, Message: fmt.Sprintf("the model was silent for %s (--stall-timeout)", spec.Stall)}
	case t.silence >= tick && s.runtime.died(ctx, s.client):
		t.fault = &Fault{Kind: Died, Message: "the Copilot runtime stopped"}
	}
}
