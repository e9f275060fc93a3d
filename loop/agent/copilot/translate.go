package copilot

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// outputSoFar is all that a running command has printed.
type outputSoFar = sdk.ToolExecutionPartialResultData //nolint:staticcheck // its successor comes in chunks, each redacted alone, which may split a secret

// onEvent is called by the SDK. It queues the runtime's events that Ralph has a use for.
func (s *session) onEvent(e sdk.SessionEvent) {
	if e.AgentID != nil && !countsForDelegator(e.Data) {
		return
	}
	switch e.Data.(type) {
	case *sdk.AssistantMessageDeltaData, *sdk.AssistantReasoningDeltaData, *sdk.AssistantMessageData, *sdk.AssistantUsageData,
		*sdk.AssistantStreamingDeltaData, *sdk.AssistantTurnStartData, *sdk.AssistantIdleData, *sdk.ModelCallFailureData,
		*sdk.ToolExecutionStartData, *outputSoFar, *sdk.ToolExecutionCompleteData,
		*sdk.SessionUsageInfoData, *sdk.SessionErrorData, *sdk.SessionIdleData, *sdk.SessionCompactionStartData,
		*sdk.SubagentStartedData, *sdk.SubagentCompletedData, *sdk.SubagentFailedData:
		s.post(report{e.Data})
	}
}

// translate turns one of the runtime's events into Ralph's. Those that it passes over still show that the model is not silent.
func (s *session) translate(data sdk.SessionEventData) {
	t := s.turn
	emit := s.spec.Emit
	role := s.spec.Role
	switch d := data.(type) {
	case *sdk.AssistantTurnStartData:
		t.begun = true
		t.yielded = false
	case *sdk.AssistantMessageDeltaData:
		emit(event.Text{Role: role, Delta: d.DeltaContent})
	case *sdk.AssistantReasoningDeltaData:
		emit(event.Reasoning{Role: role, Delta: d.DeltaContent})
	case *sdk.AssistantMessageData:
		t.said = d.Content
	case *sdk.SessionUsageInfoData:
		s.contextLimit = d.TokenLimit
	case *sdk.AssistantUsageData:
		t.failure = serverSaid{}
		emit(s.runtime.usageEvent(role, d, s.contextLimit))
		if value(d.ContentFilterTriggered) {
			t.fault = &agent.Fault{Kind: agent.Refused, Message: "a content filter stopped the model's reply"}
		}
	case *sdk.ModelCallFailureData:
		t.failure = readServerSaid(d)
	case *sdk.ToolExecutionStartData:
		s.toolStarted(d)
	case *outputSoFar:
		emit(event.ToolOutput{Call: d.ToolCallID, Output: agent.LastLines(d.PartialOutput, agent.LiveOutput)})
	case *sdk.ToolExecutionCompleteData:
		s.toolEnded(d)
	case *sdk.SubagentStartedData, *sdk.SubagentCompletedData, *sdk.SubagentFailedData:
		t.trackDelegation(d)
	case *sdk.SessionErrorData:
		t.fault = s.runtime.classify(d, t.failure)
	case *sdk.SessionCompactionStartData:
		// The runtime would have the model sum the conversation up, and report no tokens for it. A fresh session costs less.
		t.fault = &agent.Fault{Kind: agent.ContextFull, Message: "the model's context is full"}
	case *sdk.AssistantIdleData:
		t.yielded = t.begun
	case *sdk.SessionIdleData:
		t.over = t.begun
	}
}

func (s *session) toolStarted(d *sdk.ToolExecutionStartData) {
	// What Ralph's own tools do shows as events of their own: a claim, checks, a verdict.
	if _, ours := s.spec.FindTool(d.ToolName); ours {
		s.turn.announced[d.ToolCallID] = true
		return
	}
	raw, _ := json.Marshal(d.Arguments) // The arguments came as JSON, so they can be encoded again.
	var args struct{ Command, Pattern, Path, URL string }
	_ = json.Unmarshal(raw, &args) // Arguments of another shape are shown as they are.
	patchText, _ := d.Arguments.(string)
	patch := readPatch(patchText, s.spec.Dir)
	subject := cmp.Or(patch.summary(), args.Command, args.Pattern, agent.RelativeTo(s.spec.Dir, args.Path), args.URL, string(raw))
	s.turn.running[d.ToolCallID] = runningTool{since: time.Now(), call: d.ToolName + withoutDescription(raw), patch: patch}
	s.spec.Emit(event.ToolStarted{Role: s.spec.Role, Call: d.ToolCallID, Tool: d.ToolName, Summary: agent.Summary(subject)})
}

// withoutDescription leaves out of a call's arguments the words about it, which a model varies even as it repeats the call.
func withoutDescription(arguments json.RawMessage) string {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(arguments, &members); err != nil {
		return string(arguments)
	}
	delete(members, "description")
	return string(encode(members))
}

var (
	readsOutput = regexp.MustCompile(`^read_(bash|powershell)`)
	sleeps      = regexp.MustCompile(`(?i)\bsleep\b`)
)

func (s *session) toolEnded(d *sdk.ToolExecutionCompleteData) {
	tool, isRunning := s.turn.running[d.ToolCallID]
	if !isRunning {
		return
	}
	delete(s.turn.running, d.ToolCallID)
	took := time.Since(tool.since)
	const longWait = 5 * time.Second
	isReading := readsOutput.MatchString(tool.call)
	switch {
	case !d.Success:
	case took >= longWait && (isReading || sleeps.MatchString(tool.call)):
		// To wait for a long build takes the same call again and again, and only the time limit bounds that.
		s.spec.Acted(d.ToolCallID)
	case !isReading:
		// The runtime reads a background command's output by itself, so that is no sign that the model has moved on.
		s.spec.Acted(tool.call)
	}
	s.spec.Emit(toolFinished(d, took, s.spec.Dir))
}

func toolFinished(d *sdk.ToolExecutionCompleteData, took time.Duration, dir string) event.ToolFinished {
	result := value(d.Result)
	finished := event.ToolFinished{Call: d.ToolCallID, OK: d.Success, Took: took, Output: cmp.Or(value(d.Error).Message, result.Content)}
	// The runtime blames the user for every refusal, though it is Ralph that refuses.
	finished.Output = strings.TrimPrefix(finished.Output, "The user rejected this tool call. User feedback: ")
	for _, content := range result.Contents {
		exit, isShell := content.(*sdk.ToolExecutionCompleteContentShellExit)
		if !isShell {
			continue
		}
		if exit.ExitCode != 0 {
			finished.OK = false
		}
		// The runtime ends a command's output with a note that is meant for the model.
		if i := strings.LastIndex(finished.Output, "<shellId:"); i >= 0 {
			finished.Output = finished.Output[:i]
		}
	}
	finished.Output = agent.LastLines(finished.Output, agent.KeptOutput)
	if len(d.FileEdits) == 0 || !d.Success {
		return finished
	}
	if edit := readEditDiff(value(result.DetailedContent), dir); edit.text != "" {
		finished.Diff = true
		finished.Output = agent.FirstLines(edit.text, agent.KeptOutput)
		finished.Added = edit.added
		finished.Removed = edit.removed
	}
	return finished
}
