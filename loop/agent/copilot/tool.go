package copilot

import (
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"

	"ralph/loop/event"
)

// Tool is a tool of Ralph's own that the model may call.
type Tool struct {
	declaration sdk.Tool
	run         func(ctx context.Context, arguments []byte) Result
}

// Result is a tool's answer. The model reads Text, unless a final tool succeeded.
type Result struct {
	Text   string
	Failed bool
}

// Failure is a result that sends the model back to work.
func Failure(text string) Result { return Result{Text: text, Failed: true} }

// NewTool declares a tool whose arguments are T's fields, described by their jsonschema tags.
func NewTool[T any](name, description string, run func(context.Context, T) Result) Tool {
	declaration := sdk.DefineTool[T, string](name, description, nil)
	declaration.SkipPermission, declaration.OverridesBuiltInTool, declaration.Defer = true, true, sdk.ToolDeferNever
	return Tool{declaration, func(ctx context.Context, arguments []byte) Result {
		var args T
		if err := json.Unmarshal(arguments, &args); err != nil {
			return Failure("The arguments do not fit the tool's schema: " + err.Error())
		}
		return run(ctx, args)
	}}
}

// Final makes the tool's success the end of the session, with no further call to the model.
func (t Tool) Final() Tool {
	t.declaration.IsTerminal = true
	return t
}

// toolCall is a call of one of Ralph's tools, handed to the goroutine that is in Say.
type toolCall struct {
	sdk.ToolInvocation
	answer chan Result
}

func (s *session) call(invocation sdk.ToolInvocation) (sdk.ToolResult, error) {
	c := toolCall{invocation, make(chan Result, 1)}
	result := ask(s, c, c.answer, Failure(sessionOver))
	if result.Failed {
		return sdk.ToolResult{TextResultForLLM: result.Text, ResultType: "failure"}, nil
	}
	return sdk.ToolResult{TextResultForLLM: result.Text, ResultType: "success"}, nil
}

// answer runs the call, and reports whether it ends the session.
func (s *session) answer(ctx context.Context, c toolCall) (final bool) {
	tool := s.spec.Tools[slices.IndexFunc(s.spec.Tools, func(t Tool) bool { return t.declaration.Name == c.ToolName })]
	arguments, _ := json.Marshal(c.Arguments) // it came as JSON
	result := tool.run(ctx, arguments)
	c.answer <- result
	return tool.declaration.IsTerminal && !result.Failed
}

const sessionOver = "This session has ended."

// permission is a request to act, handed to the goroutine that is in Say.
type permission struct {
	request sdk.PermissionRequest
	refusal chan string
}

func (s *session) permit(request sdk.PermissionRequest, _ sdk.PermissionInvocation) (rpc.PermissionDecision, error) {
	p := permission{request, make(chan string, 1)}
	if refusal := ask(s, p, p.refusal, sessionOver); refusal != "" {
		return &rpc.PermissionDecisionReject{Feedback: &refusal}, nil
	}
	return &rpc.PermissionDecisionApproveOnce{}, nil
}

func (s *session) refusal(ctx context.Context, request sdk.PermissionRequest) string {
	if _, reads := request.(*rpc.PermissionRequestRead); reads {
		return ""
	}
	if s.spec.Role != event.Executor {
		return "This session is read-only."
	}
	switch r := request.(type) {
	case *rpc.PermissionRequestShell:
		return s.spec.Permit(ctx, Action{Command: r.FullCommandText})
	case *rpc.PermissionRequestWrite:
		actions := []Action{{Path: r.FileName}}
		for _, edit := range r.FileEdits {
			if edit.After != nil {
				actions = append(actions, Action{Path: edit.After.Path})
			} else if edit.Before != nil {
				actions = append(actions, Action{Path: edit.Before.Path, Delete: true})
			}
		}
		for _, action := range slices.Compact(actions) {
			if refusal := s.spec.Permit(ctx, action); refusal != "" {
				return refusal
			}
		}
	}
	return ""
}

// ask queues a message for Say and waits for its answer.
func ask[T any](s *session, m message, answer <-chan T, closed T) T {
	s.post(m)
	select {
	case a := <-answer:
		return a
	case <-s.closed:
		return closed
	}
}
