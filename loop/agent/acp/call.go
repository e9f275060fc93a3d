package acp

import (
	"context"
	"sync"
	"time"

	"ralph/loop/agent"
)

const (
	// callPatience is how long an agent is left waiting for a result. Most give up after a minute, and would go on without it.
	callPatience = 45 * time.Second
	// quietFor is how long an agent is silent before the calls that it has announced are taken to be waiting for Ralph's.
	quietFor = 250 * time.Millisecond
	// longestWaitForTools bounds how long a call waits for the tools beside it, since one may be a server that never ends.
	longestWaitForTools = 30 * time.Second

	resultFollows = "Ralph has this call. End your turn: the result comes as the next message."
)

// toolCall is a call of one of Ralph's tools, whose result the agent is waiting for.
type toolCall struct {
	call   agent.Call
	since  time.Time
	result chan agent.Message
	// gone is closed when the agent no longer waits.
	gone     chan struct{}
	goneOnce sync.Once
}

// release lets the agent go without the result.
func (c *toolCall) release() { c.goneOnce.Do(func() { close(c.gone) }) }

// awaitResult is called by the tool server, on a goroutine of its own.
func (s *session) awaitResult(ctx context.Context, call agent.Call) agent.Message {
	pending := &toolCall{call: call, since: time.Now(), result: make(chan agent.Message), gone: make(chan struct{})}
	defer pending.release()
	s.inbox.Post(pending)
	select {
	case result := <-pending.result:
		return result
	case <-time.After(callPatience):
		<-s.made
		if s.remote != nil {
			s.remote.cancel()
		}
	case <-pending.gone:
	case <-ctx.Done():
	case <-s.inbox.closed:
	}
	return agent.Message{Text: resultFollows}
}

// takeCall queues a call, unless the model made it after Ralph had ended its turn to tell it something.
func (s *session) takeCall(call *toolCall) {
	if s.turn.isCancelled() && len(s.calls) == 0 {
		call.release()
		s.notes.add("Your call of " + call.call.Tool + " was not carried out.")
		return
	}
	// Not every agent announces the call.
	s.turn.hasOutput = true
	s.turn.inReply = true
	s.calls = append(s.calls, call)
}

// handOnCall makes the next call the open one if it is due. A final call first ends the turn: to verify a
// claim takes longer than an agent waits, and one that holds should cost no further request to the model.
func (s *session) handOnCall() bool {
	if len(s.calls) == 0 {
		return false
	}
	next := s.calls[0]
	if !s.turn.over {
		if s.turn.isCancelled() || !s.turn.isDue(next) {
			return false
		}
		if tool, _ := s.spec.FindTool(next.call.Tool); tool.Final() {
			s.endTurnAt(next)
			return false
		}
	}
	s.openCall = next
	s.calls = s.calls[1:]
	return true
}

// endTurnAt has the agent end its turn without the call's result. If its hook does not stop it, insistOnCancel does.
func (s *session) endTurnAt(call *toolCall) {
	if !s.agent.kind.stopsAtRelease {
		s.cancelTurn()
		return
	}
	s.turn.markCancelled()
	call.release()
}

// isDue reports whether the tools beside a call have ended, since a claim that is made beside an edit must see that edit.
func (t *turn) isDue(call *toolCall) bool {
	isAnnounced, othersAreOpen := false, false
	for _, tool := range t.tools {
		isAnnounced = isAnnounced || tool.isRalphs
		othersAreOpen = othersAreOpen || !tool.isRalphs && !tool.inBackground
	}
	switch {
	case isAnnounced && !othersAreOpen:
		return true
	case t.hasToolAtWork():
		return time.Since(call.since) >= longestWaitForTools
	}
	return time.Since(t.heardAt) >= quietFor
}

// answerCall gives the open call its result. If the agent has stopped waiting, the result is in the next prompt.
func (s *session) answerCall(ctx context.Context, result agent.Message) {
	// What has arrived meanwhile may say that the agent has given up.
	s.readInbox(ctx)
	call := s.openCall
	s.openCall = nil
	if !s.turn.over && !s.turn.isCancelled() {
		select {
		case call.result <- result:
			return
		case <-call.gone:
		}
	}
	call.release()
	s.notes.add("Your call of " + call.call.Tool + " reached Ralph, even if it is shown as aborted. Its result:\n\n" + result.Text)
	s.cancelForNotes()
}
