package copilot

import (
	"cmp"
	"encoding/json"
	"path/filepath"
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
	switch e.Data.(type) {
	case *sdk.AssistantMessageDeltaData, *sdk.AssistantReasoningDeltaData, *sdk.AssistantMessageData, *sdk.AssistantUsageData,
		*sdk.AssistantStreamingDeltaData, *sdk.AssistantTurnStartData, *sdk.AssistantIdleData, *sdk.ModelCallFailureData,
		*sdk.ToolExecutionStartData, *outputSoFar, *sdk.ToolExecutionCompleteData,
		*sdk.SessionUsageInfoData, *sdk.SessionErrorData, *sdk.SessionIdleData, *sdk.SessionCompactionStartData:
		s.post(report{e.Data})
	}
}

// translate turns one of them into Ralph's. Those that it passes over still show that the model is not silent.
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
		emit(used(role, d, s.contextLimit))
	case *sdk.ToolExecutionStartData:
		s.toolStarted(d)
	case *outputSoFar:
		emit(event.ToolOutput{Call: d.ToolCallID, Output: lastLines(d.PartialOutput, liveOutput)})
	case *sdk.ToolExecutionCompleteData:
		if since, ok := t.running[d.ToolCallID]; ok {
			delete(t.running, d.ToolCallID)
			emit(toolFinished(d, time.Since(since)))
		}
	case *sdk.SessionErrorData:
		t.fault = s.runtime.classify(d)
	case *sdk.SessionCompactionStartData:
		// The runtime would have the model sum the conversation up, and report no tokens for it. A fresh session costs less.
		t.fault = &agent.Fault{Kind: agent.ContextFull, Message: "the model's context is full"}
	case *sdk.AssistantIdleData:
		t.yielded = t.begun
	case *sdk.SessionIdleData:
		t.over = t.begun
	}
}

func used(role event.Role, d *sdk.AssistantUsageData, limit int64) event.Used {
	input, cached := value(d.InputTokens), value(d.CacheReadTokens)
	u := event.Used{Role: role, Model: d.Model, Tokens: event.Tokens{
		Input: max(input-cached, 0), Cached: cached, Output: value(d.OutputTokens), Cost: value(d.CopilotUsage).TotalNanoAiu / 1e9,
	}}
	if limit > 0 {
		u.Context = min(float64(input+u.Tokens.Output)/float64(limit), 1)
	}
	return u
}

func (s *session) toolStarted(d *sdk.ToolExecutionStartData) {
	// What Ralph's own tools do shows as events of their own: a claim, checks, a verdict.
	if _, ours := s.spec.FindTool(d.ToolName); ours {
		s.turn.announced[d.ToolCallID] = true
		return
	}
	raw, _ := json.Marshal(d.Arguments) // it came as JSON
	var args struct{ Command, Pattern, Path, URL, Mode string }
	_ = json.Unmarshal(raw, &args) // arguments of another shape are shown as they are
	if rel, err := filepath.Rel(s.spec.Dir, args.Path); err == nil && filepath.IsLocal(rel) {
		args.Path = rel
	}
	summary := strings.Join(strings.Fields(cmp.Or(args.Command, args.Pattern, args.Path, args.URL, string(raw))), " ")
	s.turn.running[d.ToolCallID] = time.Now()
	if args.Mode == "async" {
		s.turn.hasServer = true
	}
	s.spec.Emit(event.ToolStarted{Role: s.spec.Role, Call: d.ToolCallID, Tool: d.ToolName, Summary: firstWords(summary, summaryLength)})
}

func toolFinished(d *sdk.ToolExecutionCompleteData, took time.Duration) event.ToolFinished {
	result := value(d.Result)
	f := event.ToolFinished{Call: d.ToolCallID, OK: d.Success, Took: took, Output: cmp.Or(value(d.Error).Message, result.Content)}
	for _, content := range result.Contents {
		if exit, ok := content.(*sdk.ToolExecutionCompleteContentShellExit); ok {
			f.OK = f.OK && exit.ExitCode == 0
			if i := strings.LastIndex(f.Output, "<shellId:"); i >= 0 {
				f.Output = f.Output[:i]
			}
		}
	}
	if _, hunks, ok := strings.Cut(value(result.DetailedContent), "\n@@"); ok && len(d.FileEdits) > 0 {
		f.Diff = true
		f.Output = "@@" + hunks
		f.Added = strings.Count(hunks, "\n+")
		f.Removed = strings.Count(hunks, "\n-")
	}
	f.Output = lastLines(f.Output, keptOutput)
	return f
}

// How much of a tool's output and command is passed on, in bytes.
const (
	liveOutput    = 2 << 10
	keptOutput    = 32 << 10
	summaryLength = 1 << 10
)

// lastLines and firstWords cut between lines and words, where no secret is split past masking.
func lastLines(text string, size int) string {
	if len(text) <= size {
		return text
	}
	_, rest, _ := strings.Cut(text[len(text)-size:], "\n")
	return "…\n" + rest
}

func firstWords(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:strings.LastIndex(text[:size], " ")+1] + "…"
}
