package copilot

import (
	"testing"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// detachedSession is one that a test feeds with the runtime's events.
func detachedSession(spec agent.Spec) *session {
	spec.Alive = func() {}
	spec.Emit = func(event.Body) {}
	return &session{spec: spec, turn: newTurn(), inbox: make(chan inboxItem, 1)}
}

func hear(t *testing.T, s *session, e sdk.SessionEvent) {
	t.Helper()
	s.onEvent(e)
	if len(s.inbox) > 0 {
		s.handle(t.Context(), <-s.inbox)
	}
}

func TestAClaimWaitsForACustomAgentInTheBackground(t *testing.T) {
	for _, end := range []sdk.SessionEventData{&sdk.SubagentCompletedData{ToolCallID: "task"}, &sdk.SubagentFailedData{ToolCallID: "task"}} {
		s := detachedSession(agent.Spec{Tools: agent.ExecutorTools(nil, false)})
		hear(t, s, sdk.SessionEvent{AgentID: new("scribe"), Data: &sdk.SubagentStartedData{ToolCallID: "task"}})
		hear(t, s, sdk.SessionEvent{Data: &sdk.ToolExecutionStartData{ToolCallID: "claim", ToolName: "finish_task"}})
		s.handle(t.Context(), toolCall{id: "claim"})
		if s.turn.callIsDue() {
			t.Error("the claim is heard while the agent is at work")
		}
		hear(t, s, sdk.SessionEvent{AgentID: new("scribe"), Data: end})
		if !s.turn.callIsDue() {
			t.Errorf("the claim is not heard after %T", end)
		}
	}
}

func TestACallIsTheSameWhateverItsDescription(t *testing.T) {
	calls := map[string]bool{}
	s := detachedSession(agent.Spec{Acted: func(call string) { calls[call] = true }})
	for _, arguments := range []map[string]string{
		{"command": "ls", "description": "List"}, {"command": "ls", "description": "List again"}, {"command": "pwd", "description": "List"},
	} {
		hear(t, s, sdk.SessionEvent{Data: &sdk.ToolExecutionStartData{ToolCallID: "call", ToolName: "bash", Arguments: arguments}})
		hear(t, s, sdk.SessionEvent{Data: &sdk.ToolExecutionCompleteData{ToolCallID: "call", Success: true}})
	}
	if len(calls) != 2 {
		t.Errorf("got %v, want two different calls", calls)
	}
}
