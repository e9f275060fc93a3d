package copilot

import (
	"context"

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

// refusal says why a request is refused, or returns "" if it is allowed.
func refusal(ctx context.Context, spec agent.Spec, request sdk.PermissionRequest) string {
	if _, reads := request.(*rpc.PermissionRequestRead); reads {
		return ""
	}
	if spec.Role != event.Executor {
		return "This session is read-only."
	}
	for _, action := range actions(request) {
		if refusal := spec.Permit(ctx, action); refusal != "" {
			return refusal
		}
	}
	return ""
}
