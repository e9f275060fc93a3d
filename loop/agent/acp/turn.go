package acp

import (
	"context"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/agent"
)

// turn is what is known of the model's work since its last prompt.
type turn struct {
	tools     map[string]*runningTool // those that have not finished, by call
	said      string
	heardAt   time.Time
	wasPrimed bool

	hasOutput bool // the model has written or called something in this turn
	inReply   bool // one of its replies is not counted yet
	toolEnded bool // and a tool of that reply has ended, so further output is the next reply

	// cancelledAt is when Ralph first asked for the end of the turn, and insistedAt when it last did.
	cancelledAt, insistedAt time.Time
	over                    bool
	endedEarly              bool
	fault                   *agent.Fault
}

// turnEnd is the agent's answer to a prompt.
type turnEnd struct {
	response sdk.PromptResponse
	err      error
}

const (
	tick = 50 * time.Millisecond
	// cancelAgainAfter is when a turn is cancelled once more, since an agent misses a cancellation that comes before it has begun.
	cancelAgainAfter = 2 * time.Second
	// longestCancel is how long an agent may take to end a turn before it counts as hung.
	longestCancel = 30 * time.Second
)

func (t *turn) isCancelled() bool { return !t.cancelledAt.IsZero() }

func (t *turn) markCancelled() {
	t.cancelledAt = time.Now()
	t.insistedAt = t.cancelledAt
}

// follow handles what the agent sends until the model stops or calls one of Ralph's tools.
func (s *session) follow(ctx context.Context) (agent.Reply, error) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		s.readInbox(ctx)
		t := s.turn
		switch {
		case ctx.Err() != nil:
			return agent.Reply{}, context.Cause(ctx)
		case t.fault != nil:
			fault := t.fault
			t.fault = nil
			return agent.Reply{}, fault
		case s.handOnCall():
			return agent.Reply{Said: t.said, Call: &s.openCall.call}, nil
		case t.over && s.notes.areWaiting():
			s.prompt(s.notes.take(), nil)
		case t.over:
			return agent.Reply{Said: t.said}, nil
		}
		select {
		case <-s.inbox.Arrived():
		case <-ticker.C:
			s.insistOnCancel()
		case <-ctx.Done():
		}
	}
}

func (s *session) readInbox(ctx context.Context) {
	for ctx.Err() == nil {
		switch item := s.inbox.next().(type) {
		case nil:
			return
		case update:
			s.translate(item)
		case permissionRequest:
			item.decision <- s.decide(ctx, item.report)
		case *toolCall:
			s.takeCall(item)
		case turnEnd:
			s.endTurn(item)
		}
		s.turn.heardAt = time.Now()
		s.spec.Alive()
	}
}

func (s *session) endTurn(end turnEnd) {
	t := s.turn
	kind := s.agent.kind
	for id := range t.tools {
		s.finishTool(id, false)
	}
	tokens := s.meter.read(end.response.Usage, kind.countsEachTurn)
	if t.inReply || tokens.Counted() > 0 {
		s.countReply(tokens)
	}
	t.over = true
	t.endedEarly = end.err != nil || end.response.StopReason == sdk.StopReasonCancelled
	switch {
	case end.err != nil && (!t.isCancelled() || s.remote.process.hasEnded()):
		t.fault = kind.faultOf(s.remote.process, end.err)
	case t.wasPrimed && !t.hasOutput && !t.endedEarly:
		// The agent has answered without waiting all the same, and passes the model's work on only during a prompt.
		s.notes.add("Go on.")
	default:
		t.fault = kind.faultOfStop(end.response.StopReason)
	}
}

// cancelTurn has the agent end the turn, unless it is doing so.
func (s *session) cancelTurn() {
	if !s.turn.over && !s.turn.isCancelled() {
		s.turn.markCancelled()
		s.remote.cancel()
	}
}

// cancelForNotes ends the turn if the model has something to hear, and no tool would be cut short.
func (s *session) cancelForNotes() {
	if s.notes.areWaiting() && !s.turn.hasToolAtWork() {
		s.cancelTurn()
	}
}

// insistOnCancel deals with an agent whose turn goes on after it was cancelled.
func (s *session) insistOnCancel() {
	t := s.turn
	switch {
	case t.over || !t.isCancelled():
	case time.Since(t.cancelledAt) > longestCancel:
		s.remote.process.kill()
	case time.Since(t.insistedAt) > cancelAgainAfter:
		t.insistedAt = time.Now()
		s.remote.cancel()
		// It may be waiting for the result of a call.
		for _, call := range s.calls {
			call.release()
		}
	}
}

// abort stops the model and its commands, and waits for that, so that no file changes after Send has returned.
func (s *session) abort() {
	if s.turn == nil || s.turn.over {
		return
	}
	s.turn.markCancelled()
	s.remote.cancel()
	deadline := time.After(closeTimeout)
	for {
		switch item := s.inbox.next().(type) {
		case permissionRequest:
			item.decision <- cancelled
		case *toolCall:
			item.release()
		case turnEnd:
			s.turn.over = true
			s.turn.endedEarly = true
			return
		case nil:
			select {
			case <-s.inbox.Arrived():
			case <-deadline:
				return
			}
		}
	}
}
