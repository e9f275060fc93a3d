package copilot

import (
	"context"
	"time"

	"ralph/loop/agent"
)

// turn is what is known of the model's work since its last prompt.
type turn struct {
	running   map[string]runningTool // the runtime's own tools at work, by call
	announced map[string]bool        // the calls of Ralph's tools that the runtime has reported
	delegated map[string]bool        // the custom agents at work, by the call that started each
	calls     []toolCall             // the calls of Ralph's tools that are not yet handed on
	requests  []permissionRequest    // those that are not yet answered
	said      string
	heardAt   time.Time
	failure   serverSaid // of the last call to the model, if that failed
	fault     *agent.Fault

	begun   bool // until then, word that the session is idle is about the turn before
	yielded bool // the model has stopped, though a command may still run
	waits   bool // the Spec has been told that it waits for that command
	over    bool
}

type runningTool struct {
	since time.Time
	call  string // its name and arguments
	patch patch
}

func newTurn() *turn {
	return &turn{running: map[string]runningTool{}, announced: map[string]bool{}, delegated: map[string]bool{}}
}

const (
	// pingAfter is how long a runtime may be silent before it is asked whether it is there.
	pingAfter = 250 * time.Millisecond
	// idleGrace is how soon after the model has stopped the runtime calls the session idle, unless a command still runs.
	idleGrace = time.Second
)

// follow handles what the runtime sends until the model stops or calls one of Ralph's tools.
func (s *session) follow(ctx context.Context) (agent.Reply, error) {
	t := s.turn
	t.heardAt = time.Now()
	ticker := time.NewTicker(pingAfter)
	defer ticker.Stop()
	for {
		switch {
		case t.yielded && agent.IsFault(context.Cause(ctx), agent.Stalled):
			// The model has had its say, and only a command of its keeps the session from being idle.
			return agent.Reply{Said: t.said, CommandRuns: true}, nil
		case ctx.Err() != nil:
			return agent.Reply{}, context.Cause(ctx)
		case t.fault != nil:
			return agent.Reply{}, t.fault
		case t.over:
			return agent.Reply{Said: t.said}, nil
		case t.callIsDue():
			s.openCall = &t.calls[0]
			t.calls = t.calls[1:]
			return agent.Reply{Said: t.said, Call: &s.openCall.call}, nil
		}
		select {
		case item := <-s.inbox:
			s.handle(ctx, item)
		case <-ticker.C:
			s.checkSilence(ctx)
		case <-ctx.Done():
		}
	}
}

// callIsDue reports whether the next call of one of Ralph's tools can be handed on. The runtime runs
// the calls of one reply side by side, and a claim that is made beside an edit must see that edit.
// A custom agent in the background is waited for too: while Ralph is busy with the call, nothing would count or cap what it spends.
func (t *turn) callIsDue() bool {
	return len(t.calls) > 0 && len(t.running) == 0 && len(t.delegated) == 0 && t.announced[t.calls[0].id]
}

func (s *session) handle(ctx context.Context, item inboxItem) {
	if s.turn.isServerOutput(item) {
		return
	}
	s.spec.Alive()
	s.turn.waits = false
	switch item := item.(type) {
	case toolCall:
		s.turn.calls = append(s.turn.calls, item)
	case permissionRequest:
		s.turn.requests = append(s.turn.requests, item)
	case report:
		s.translate(item.data)
	}
	for len(s.turn.requests) > 0 && !s.turn.isEarly(s.turn.requests[0].request) {
		s.answerNextRequest(ctx)
	}
	s.turn.heardAt = time.Now()
}

func (s *session) answerNextRequest(ctx context.Context) {
	next := s.turn.requests[0]
	s.turn.requests = s.turn.requests[1:]
	next.refusal <- s.refusal(ctx, s.turn.asMeant(next.request))
}

// isServerOutput reports whether an item is the output of a command that the model has left running,
// which is no sign of life from the model.
func (t *turn) isServerOutput(item inboxItem) bool {
	reported, _ := item.(report)
	output, isOutput := reported.data.(*outputSoFar)
	return isOutput && t.running[output.ToolCallID].since.IsZero()
}

// checkSilence finds out what the runtime does not report: that the model waits for a command, or that the runtime is gone.
func (s *session) checkSilence(ctx context.Context) {
	t := s.turn
	silence := time.Since(t.heardAt)
	switch {
	case len(t.requests) > 0 && silence >= pingAfter:
		// The report of its call is not coming.
		s.answerNextRequest(ctx)
	case t.yielded && !t.waits && silence >= idleGrace:
		t.waits = true
		s.spec.Waits(t.said)
	case silence >= pingAfter && s.isLost(ctx):
		t.fault = &agent.Fault{Kind: agent.Died, Message: "the Copilot runtime stopped"}
	}
}
