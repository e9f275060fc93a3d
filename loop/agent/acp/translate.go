package acp

import (
	"cmp"
	"regexp"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// update is one of the agent's reports on a session. In a piece of text, Content has that.
type update struct {
	SessionUpdate string
	toolReport
	// Used is how much of the context's Size is filled.
	Used, Size int64
}

// runningTool is a tool call that has not finished.
type runningTool struct {
	report  toolReport
	since   time.Time
	refusal string
	// isRalphs marks a call of Ralph's own tools, which show as events of their own: a claim, checks, a verdict.
	isRalphs bool
	// inBackground marks a tool that the model has not waited for.
	isAnnounced, isAtWork, inBackground bool
}

func (t *turn) hasToolAtWork() bool {
	for _, tool := range t.tools {
		if tool.isAtWork && !tool.isRalphs && !tool.inBackground {
			return true
		}
	}
	return false
}

// translate turns one of the agent's updates into Ralph's events.
func (s *session) translate(u update) {
	text := decodeWhatFits[struct{ Text string }](u.Content).Text
	switch {
	case u.SessionUpdate == "usage_update":
		s.meter.noteContext(u.Used, u.Size)
		// An agent reports this between two requests to the model.
		for _, tool := range s.turn.tools {
			tool.inBackground = true
		}
	case s.turn.over:
	case u.SessionUpdate == "tool_call", u.SessionUpdate == "tool_call_update" && s.turn.tools[u.ToolCallID] != nil:
		s.toolReported(u.toolReport)
	case text == "" || s.turn.isCancelled():
		// After a cancellation an agent's words are its own remarks on that.
	case u.SessionUpdate == "agent_message_chunk":
		s.noteOutput()
		s.turn.said += text
		s.spec.Emit(event.Text{Role: s.spec.Role, Delta: text})
	case u.SessionUpdate == "agent_thought_chunk":
		s.noteOutput()
		s.spec.Emit(event.Reasoning{Role: s.spec.Role, Delta: text})
	}
}

// noteOutput tells the model's replies apart, which the protocol does not: output that follows a tool's end is a new one.
func (s *session) noteOutput() {
	t := s.turn
	if t.inReply && t.toolEnded {
		s.countReply(event.Tokens{})
		t.said = ""
	}
	t.hasOutput = true
	t.inReply = true
	t.toolEnded = false
}

// countReply reports a reply of the model's. No agent gives the tokens of each, so the count is never known to be whole.
func (s *session) countReply(tokens event.Tokens) {
	s.turn.inReply = false
	tokens.Incomplete = true
	model := s.agent.kind.Name + ":" + s.remote.option(modelOption).current()
	s.spec.Emit(event.Used{Role: s.spec.Role, Model: model, Tokens: tokens, Context: s.meter.context})
}

// ralphsTitle matches the titles that agents give a call of one of Ralph's tools, and has that tool's name.
var ralphsTitle = regexp.MustCompile(`^(?:Tool: )?(?:mcp_+)?` + serverName + `[-_./]+(\w+)$`)

// track takes in a report, and returns its tool.
func (s *session) track(report toolReport) *runningTool {
	tool := s.turn.tools[report.ToolCallID]
	if tool == nil {
		s.noteOutput()
		_, isRalphs := s.spec.FindTool(ralphsTitle.ReplaceAllString(report.Title, "$1"))
		// The model chooses the title of a command or an edit, which must not get it past the guard.
		isRalphs = isRalphs && len(report.actions(s.dir)) == 0
		tool = &runningTool{since: time.Now(), isRalphs: isRalphs}
		s.turn.tools[report.ToolCallID] = tool
	}
	tool.report.merge(report)
	return tool
}

func (s *session) toolReported(report toolReport) {
	tool := s.track(report)
	switch report.Status {
	case sdk.ToolCallStatusCompleted, sdk.ToolCallStatusFailed:
		s.finishTool(report.ToolCallID, report.Status == sdk.ToolCallStatusCompleted)
	case sdk.ToolCallStatusInProgress:
		tool.isAtWork = true
		// Until now its arguments may have been missing.
		s.announce(tool)
	default:
	}
	if output := report.output(); output != "" && tool.isAnnounced && s.turn.tools[report.ToolCallID] != nil {
		s.spec.Emit(event.ToolOutput{Call: report.ToolCallID, Output: agent.LastLines(output, agent.LiveOutput)})
	}
}

// announce shows that a tool has started, unless that is shown.
func (s *session) announce(tool *runningTool) {
	if tool.isAnnounced || tool.isRalphs {
		return
	}
	tool.isAnnounced = true
	name := string(cmp.Or(tool.report.Kind, sdk.ToolKindOther))
	s.spec.Emit(event.ToolStarted{Role: s.spec.Role, Call: tool.report.ToolCallID, Tool: name, Summary: tool.report.summary(s.dir)})
}

func (s *session) finishTool(id string, completed bool) {
	tool := s.turn.tools[id]
	delete(s.turn.tools, id)
	s.turn.toolEnded = true
	if tool.isRalphs {
		// A call that ends while Ralph is still at work on it has been given up by the agent.
		if s.openCall != nil && !completed {
			s.openCall.release()
		}
	} else {
		s.showEnd(tool, completed)
	}
	s.cancelForNotes()
}

func (s *session) showEnd(tool *runningTool, completed bool) {
	s.announce(tool)
	ended := tool.report.finished(completed, s.dir)
	ended.Took = time.Since(tool.since)
	ended.Output = cmp.Or(tool.refusal, ended.Output)
	// Agents report a command with a bad exit code as failed, though it was carried out.
	if command := tool.report.command(); tool.refusal == "" && (completed || command != "") {
		s.spec.Acted(cmp.Or(command, tool.report.Title+string(tool.report.RawInput)))
	}
	s.spec.Emit(ended)
}
