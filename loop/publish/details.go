package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// taskDetails is what a reviewer wants to know of a task that was worked on.
func taskDetails(t *event.Task) string {
	var lines []string
	if gaveUp(t) || t.Status == event.WaitsForYes {
		lines = append(lines, labelledLine("Reason", t.Ending.Reason))
	}
	if t.Status == event.Done && t.Ending.Unverified {
		lines = append(lines, "- **Unverified:** there was neither a check nor a review\n")
	}
	lines = append(lines, summaryItem(t.Summary), checksLine(t.Checks), labelledLine("Proof", phrase.Proof(t.Proof)))
	if t.Verdict != nil {
		lines = append(lines, labelledLine("Review", verdictText(t.Verdict.Pass, t.Verdict.Notes)))
	}
	for _, f := range t.Findings {
		lines = append(lines, labelledLine("Guard, "+string(f.Kind), f.Text))
	}
	lines = append(lines, criteriaLines(t)...)
	space := room{bytesLeft: detailsBudget}
	kept := space.takeFirst(lines)
	text := strings.Join(kept, "")
	if len(kept) < len(lines) {
		text += fmt.Sprintf("- and %d more lines\n", len(lines)-len(kept))
	}
	return text + fmt.Sprintf("- **Cost:** %s, %s\n", english.Plural(t.Iteration, "iteration", ""), tokensText(t.Tokens))
}

// branchReviewLines say how the review of the whole branch has ended, and what it leaves to the reader.
func branchReviewLines(review *event.BranchReviewed) string {
	if review == nil {
		return ""
	}
	lines := []string{labelledLine("Review of the whole", verdictText(review.Pass, review.Notes))}
	for _, gap := range review.Gaps {
		lines = append(lines, "  - 👀 "+escapeMarkdown(phrase.Sentence(gap.Title)+" "+gap.Detail, remarkSize)+"\n")
	}
	space := room{bytesLeft: gapsBudget}
	return strings.Join(space.takeFirst(lines), "")
}

func verdictText(pass bool, notes string) string {
	if pass {
		return "Passed. " + notes
	}
	return "Did not pass. " + notes
}

var criterionResults = map[event.Result]string{event.Met: "✅ Met", event.Unmet: "❌ Not met", event.NeedsPerson: "👀 For a person to check"}

func criteriaLines(t *event.Task) []string {
	var lines []string
	for _, j := range t.Judgements() {
		line := "  - " + cmp.Or(criterionResults[j.Result], "▫️ Not judged") + ": " + escapeMarkdown(j.Criterion, itemSize)
		if j.Evidence != "" {
			line += " (" + escapeMarkdown(j.Evidence, itemSize) + ")"
		}
		lines = append(lines, line+"\n")
	}
	if len(lines) > 0 {
		lines = slices.Insert(lines, 0, "- **Criteria:**\n")
	}
	return lines
}

// labelledLine is "" for a text that is empty.
func labelledLine(label, text string) string {
	escaped := escapeMarkdown(text, remarkSize)
	if escaped == "" {
		return ""
	}
	return "- **" + label + ":** " + escaped + "\n"
}

func checksLine(results []event.CheckFinished) string {
	if len(results) == 0 {
		return ""
	}
	// Failures come first, so that they are never the ones to be cut.
	var failures, passes []string
	for _, c := range results {
		text := asCode(c.Name) + " " + string(c.Shown()) + ", "
		if c.OK() {
			passes = append(passes, text)
		} else {
			failures = append(failures, text)
		}
	}
	space := room{bytesLeft: checksBudget}
	kept := space.takeFirst(append(failures, passes...))
	text := strings.TrimSuffix(strings.Join(kept, ""), ", ")
	if len(kept) < len(results) {
		text += fmt.Sprintf(" and %d more", len(results)-len(kept))
	}
	return "- **Checks:** " + text + "\n"
}

func tokensText(t event.Tokens) string {
	text := fmt.Sprintf("%s tokens (and %s cached)", humanize.Comma(t.Counted()), humanize.Comma(t.Cached))
	if t.Incomplete {
		text = "an unknown number of tokens"
	}
	if billed := phrase.Billed(t); billed != "" {
		text += ", " + billed
	}
	return text
}
