package acp

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// contentPart is a piece of a tool's output, or one file's change.
type contentPart struct {
	Type                   string
	Content                struct{ Text string }
	Path, OldText, NewText string
}

// toolOutput has the members of a tool's raw result that Ralph shows.
type toolOutput struct {
	AggregatedOutput string `json:"aggregated_output"`
	ExitCode         int    `json:"exit_code"`
	Metadata         struct{ Exit int }
}

// fenced matches output that an agent has dressed as Markdown.
var fenced = regexp.MustCompile("(?s)^```\\w*\n(.*)\n```\\s*$")

// output is what the tool has printed so far.
func (r toolReport) output() string {
	var text string
	for _, part := range decodeWhatFits[[]contentPart](r.Content) {
		text += fenced.ReplaceAllString(part.Content.Text, "$1")
	}
	return cmp.Or(decodeWhatFits[toolOutput](r.RawOutput).AggregatedOutput, text)
}

// finished is the event that ends a tool.
func (r toolReport) finished(completed bool, dir string) event.ToolFinished {
	raw := decodeWhatFits[toolOutput](r.RawOutput)
	ended := event.ToolFinished{
		Call:   r.ToolCallID,
		OK:     completed && raw.ExitCode == 0 && raw.Metadata.Exit == 0,
		Output: agent.LastLines(r.output(), agent.KeptOutput),
	}
	if !ended.OK || r.Kind == sdk.ToolKindExecute {
		return ended
	}
	var diff string
	for _, part := range decodeWhatFits[[]contentPart](r.Content) {
		_, hunks, differs := strings.Cut(udiff.Unified("", "", part.OldText, part.NewText), "\n@@")
		if !differs {
			continue
		}
		name := agent.RelativeTo(dir, part.Path)
		diff += "diff --git a/" + name + " b/" + name + "\n@@" + hunks
		ended.Added += strings.Count(hunks, "\n+")
		ended.Removed += strings.Count(hunks, "\n-")
	}
	if diff != "" {
		ended.Diff = true
		ended.Output = agent.FirstLines(diff, agent.KeptOutput)
	}
	return ended
}
