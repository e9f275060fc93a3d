package copilot

import (
	"encoding/json"
	"fmt"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
)

const sessionOver = "This session has ended."

// toolCall is a call of one of Ralph's tools, handed to the goroutine that is in Send.
type toolCall struct {
	id     string
	call   agent.Call
	result chan agent.Message
}

// declare describes one of Ralph's tools to the SDK.
func (s *session) declare(tool agent.Tool) (sdk.Tool, error) {
	declaration := sdk.Tool{
		Name:                 tool.Name,
		Description:          tool.Description,
		Handler:              s.onToolCall,
		SkipPermission:       true,
		OverridesBuiltInTool: true,
		Defer:                sdk.ToolDeferNever,
		// The success of a terminal tool ends the turn with no further call to the model.
		IsTerminal: tool.Final(),
	}
	if err := json.Unmarshal(tool.Schema, &declaration.Parameters); err != nil {
		return sdk.Tool{}, fmt.Errorf("read the schema of %s: %w", tool.Name, err)
	}
	return declaration, nil
}

// onToolCall is called by the SDK, on a goroutine of its own. It waits until Ralph has a result.
func (s *session) onToolCall(invocation sdk.ToolInvocation) (sdk.ToolResult, error) {
	if invocation.AgentID != "" {
		return sdk.ToolResult{TextResultForLLM: "Only the agent that gave you this work may call that. Answer it in words.", ResultType: "failure"}, nil
	}
	arguments, err := json.Marshal(invocation.Arguments)
	if err != nil {
		return sdk.ToolResult{}, err
	}
	pending := toolCall{
		id:     invocation.ToolCallID,
		call:   agent.Call{Tool: invocation.ToolName, Arguments: arguments},
		result: make(chan agent.Message, 1),
	}
	s.post(pending)
	// A failure would send the model back to work, so a session that is closed answers with a success.
	result := agent.Message{Text: sessionOver}
	select {
	case result = <-pending.result:
	case <-s.closed:
	}
	if result.Failed {
		return sdk.ToolResult{TextResultForLLM: result.Text, ResultType: "failure"}, nil
	}
	return sdk.ToolResult{TextResultForLLM: result.Text, ResultType: "success"}, nil
}
