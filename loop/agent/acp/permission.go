package acp

import (
	"context"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/event"
)

// decision is the kind of option that Ralph picks. It never allows a thing for always.
type decision = sdk.PermissionOptionKind

const (
	allowed            = sdk.PermissionOptionKindAllowOnce
	rejected           = sdk.PermissionOptionKindRejectOnce
	cancelled decision = "cancelled"
)

// permissionRequest is the agent's request to act, handed to the goroutine that is in Send.
type permissionRequest struct {
	report   toolReport
	decision chan decision
}

// askPermission waits for the decision of the session that has the inbox. With none, as for a sub-agent's session, the answer is no.
func askPermission(ctx context.Context, box *inbox, report toolReport, options []sdk.PermissionOption) sdk.RequestPermissionOutcome {
	decided := rejected
	if box != nil {
		request := permissionRequest{report: report, decision: make(chan decision, 1)}
		box.Post(request)
		select {
		case decided = <-request.decision:
		case <-box.closed:
		case <-ctx.Done():
		}
	}
	for _, option := range options {
		if option.Kind == decided {
			return sdk.NewRequestPermissionOutcomeSelected(option.OptionId)
		}
	}
	return sdk.NewRequestPermissionOutcomeCancelled()
}

// decide judges a request. A rejection carries no reason in this protocol, so the turn is ended and the reason is the next prompt.
func (s *session) decide(ctx context.Context, report toolReport) decision {
	if s.turn.over || s.turn.isCancelled() {
		return cancelled
	}
	tool := s.track(report)
	tool.isAtWork = false
	if tool.isRalphs {
		return allowed
	}
	s.announce(tool)
	tool.refusal = s.refusal(ctx, tool.report)
	if tool.refusal == "" {
		tool.isAtWork = true
		return allowed
	}
	s.notes.add("Ralph refused `" + tool.report.summary(s.dir) + "`: " + tool.refusal)
	s.finishTool(report.ToolCallID, false)
	return rejected
}

// readingKinds are the kinds of tool that any role may use.
var readingKinds = []sdk.ToolKind{sdk.ToolKindRead, sdk.ToolKindSearch, sdk.ToolKindThink}

// refusal says why a tool is refused, or returns "" if it is allowed.
func (s *session) refusal(ctx context.Context, report toolReport) string {
	switch {
	case slices.Contains(readingKinds, report.Kind):
		return ""
	case s.spec.Role != event.Executor:
		return "This session is read-only."
	case report.Kind == sdk.ToolKindSwitchMode:
		return "The session stays in its mode."
	}
	for _, action := range report.actions(s.dir) {
		if refusal := s.spec.Permit(ctx, action); refusal != "" {
			return refusal
		}
	}
	return ""
}
