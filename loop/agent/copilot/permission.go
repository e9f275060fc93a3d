package copilot

import (
	"cmp"
	"context"
	"encoding/json"

	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// permissionRequest is the runtime's request to act, handed to the goroutine that is in Send.
type permissionRequest struct {
	request sdk.PermissionRequest
	refusal chan string
}

// onPermissionRequest is called by the SDK, on a goroutine of its own.
func (s *session) onPermissionRequest(request sdk.PermissionRequest, _ sdk.PermissionInvocation) (rpc.PermissionDecision, error) {
	pending := permissionRequest{request: request, refusal: make(chan string, 1)}
	s.post(pending)
	refusal := sessionOver
	select {
	case refusal = <-pending.refusal:
	case <-s.closed:
	}
	if refusal != "" {
		return &rpc.PermissionDecisionReject{Feedback: &refusal}, nil
	}
	return &rpc.PermissionDecisionApproveOnce{}, nil
}

// refusal says why a request is refused, or returns "" if it is allowed. The guard comes first,
// so that nobody is asked about a call that it would refuse.
func (s *session) refusal(ctx context.Context, request sdk.PermissionRequest) string {
	if refusal := s.guardsRefusal(ctx, request); refusal != "" {
		return refusal
	}
	if file := s.organisation().deniedMove(request, s.spec.Dir); file != "" {
		return "Your organisation's policy denies edits to " + file + ", so it cannot be moved."
	}
	reason := s.reasonToAsk(request)
	if reason == "" {
		return ""
	}
	approval := agent.Approval{Call: agent.FirstWords(describeCall(request, s.spec.Dir), agent.SummaryLength), Reason: reason}
	if s.spec.Role != event.Executor {
		return approval.Refusal()
	}
	return s.spec.Permit(ctx, agent.Action{Approval: &approval})
}

func (s *session) guardsRefusal(ctx context.Context, request sdk.PermissionRequest) string {
	switch request.(type) {
	case *rpc.PermissionRequestRead:
		return ""
	case *rpc.PermissionRequestHook:
		// A hook's question is followed by the request for the call itself.
		return ""
	}
	if s.spec.Role != event.Executor {
		return "This session is read-only."
	}
	for _, action := range actions(request) {
		if refusal := s.spec.Permit(ctx, action); refusal != "" {
			return refusal
		}
	}
	return ""
}

// reasonToAsk says why a person has to approve a request, or returns "" if nobody has to.
func (s *session) reasonToAsk(request sdk.PermissionRequest) string {
	if hook, isHook := request.(*rpc.PermissionRequestHook); isHook {
		// A hook that asks about everything would otherwise keep the model from handing in its work.
		if tool, isOurs := s.spec.FindTool(hook.ToolName); isOurs && tool.Final() {
			return ""
		}
		return "A hook asks: " + cmp.Or(value(hook.HookMessage), "may it run?")
	}
	if leavesSandbox(request) {
		return "It would run outside the sandbox."
	}
	if s.organisation().wantsApproval(request, s.spec.Dir) {
		return "Your organisation's policy asks for that."
	}
	return ""
}

func (s *session) organisation() organisation { return s.runtime.setup.Load().found.organisation }

func leavesSandbox(request sdk.PermissionRequest) bool {
	// Each kind of request has a type of its own, and several have this member.
	var common struct{ RequestSandboxBypass bool }
	_ = json.Unmarshal(encode(request), &common)
	return common.RequestSandboxBypass
}

// describeCall says what a request is about, for the person who is asked.
func describeCall(request sdk.PermissionRequest, dir string) string {
	switch r := request.(type) {
	case *rpc.PermissionRequestShell:
		return r.FullCommandText
	case *rpc.PermissionRequestWrite:
		return describeWrite(r, dir)
	case *rpc.PermissionRequestRead:
		return "read " + agent.RelativeTo(dir, r.Path)
	case *rpc.PermissionRequestURL:
		return "fetch " + r.URL
	case *rpc.PermissionRequestMCP:
		return r.ToolName + " " + string(encode(r.Args))
	case *rpc.PermissionRequestHook:
		var shell struct{ Command string }
		_ = json.Unmarshal(encode(r.ToolArgs), &shell) // The arguments of other tools are shown as they are.
		return cmp.Or(shell.Command, r.ToolName+" "+string(encode(r.ToolArgs)))
	}
	return string(encode(request))
}

// describeWrite names a rename or a deletion as what it is, since a yes to it allows more than a write.
func describeWrite(request *rpc.PermissionRequestWrite, dir string) string {
	for _, action := range writeActions(request) {
		switch {
		case action.MovedFrom != "":
			return "move " + agent.RelativeTo(dir, action.MovedFrom) + " to " + agent.RelativeTo(dir, action.Path)
		case action.Delete:
			return "delete " + agent.RelativeTo(dir, action.Path)
		}
	}
	return "write " + agent.RelativeTo(dir, request.FileName)
}
