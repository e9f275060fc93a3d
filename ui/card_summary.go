package ui

import (
	"fmt"
	"strings"

	"ralph/ui/look"
	"ralph/ui/pager"
)

const (
	// foldedSummaryLines is how much of a summary a review shows at first, so that the diff stays close.
	foldedSummaryLines = 3
	// shortSummaryBytes is the length up to which a summary of one paragraph is not worth folding.
	shortSummaryBytes = 160
)

// drawSummary renders what the agent says it has done.
func drawSummary(theme *look.Theme, summary string, width int) []string {
	return look.Indent("  ", theme.Markdown(summary, max(width-2, 2)))
}

// foldedSummary is a summary that shows only its start until it is opened with a key.
func foldedSummary(theme *look.Theme, summary, openKey string) *pager.Block {
	isLong := len(summary) > shortSummaryBytes || strings.Count(summary, "\n") > foldedSummaryLines
	b := &pager.Block{Text: summary, Opens: isLong, Selectable: isLong}
	b.Draw = func(width int) []string {
		lines := drawSummary(theme, summary, width)
		// To hide a single line behind a line that says so would gain nothing.
		if !b.Opens || b.Open || len(lines) <= foldedSummaryLines+1 {
			return lines
		}
		shown := lines[:foldedSummaryLines]
		if last := len(shown) - 1; strings.TrimSpace(shown[last]) == "" {
			shown = shown[:last]
		}
		more := fmt.Sprintf("  ▸ %d more lines · %s opens", len(lines)-len(shown), openKey)
		return append(shown, theme.Dim.On(more))
	}
	return b
}
