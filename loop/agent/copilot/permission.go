package copilot

import (
	"context"
	"slices"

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

// actions lists what a request would do to files. One patch may write some and delete others.
func actions(request sdk.PermissionRequest) []agent.Action {
	switch r := request.(type) {
	case *rpc.PermissionRequestShell:
		return []agent.Action{{Command: r.FullCommandText}}
	case *rpc.PermissionRequestWrite:
		actions := []agent.Action{{Path: r.FileName}}
		for _, edit := range r.FileEdits {
			if edit.After != nil {
				actions = append(actions, agent.Action{Path: edit.After.Path})
			} else if edit.Before != nil {
				actions = append(actions, agent.Action{Path: edit.Before.Path, Delete: true})
			}
		}
		return slices.Compact(actions)
	}
	return nil
}
