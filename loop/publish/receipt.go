package publish

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"ralph/loop/event"
	"ralph/plan/github"
)

const (
	receiptStart = "<!-- ralph:receipt -->"
	receiptEnd   = "<!-- /ralph:receipt -->"
	// receiptBudget, in bytes, leaves room for a person's own words.
	receiptBudget = github.BodyLimit - 4<<10
	detailsBudget = 24 << 10
	gapsBudget    = 8 << 10
	checksBudget  = 2 << 10

	// These are in characters.
	remarkSize = 1000
	itemSize   = 300
)

// Receipt is a run in Markdown: each task with its criteria, checks, verdict, guard
// findings, iterations and tokens. It fits in a pull request's body.
func Receipt(s *event.State) string { return receiptWithin(s, receiptBudget) }

// receiptWithin gives up details before it gives up tasks, and the lines that close issues last of all.
func receiptWithin(s *event.State, budget int) string {
	const roomForNote = 200
	start := receiptStart + "\n" + overview(s) + "\n"
	space := room{bytesLeft: budget - len(start) - len(receiptEnd) - roomForNote}
	closes := space.takeFirst(closingLines(s))
	headings := space.takeFirst(taskHeadings(s))

	var out strings.Builder
	out.WriteString(start)
	cutTasks := len(s.Tasks) - len(headings)
	for i, heading := range headings {
		out.WriteString(heading)
		t := &s.Tasks[i]
		if t.Iteration == 0 || t.Status == event.Pending {
			continue
		}
		if text := taskDetails(t) + "\n"; space.take(text) {
			out.WriteString(text)
		} else {
			cutTasks++
		}
	}
	if cutTasks > 0 {
		fmt.Fprintf(&out, "GitHub's size limit leaves no room for all about %s. PROGRESS.md has the rest.\n\n", english.Plural(cutTasks, "task", ""))
	}
	return out.String() + strings.Join(closes, "") + receiptEnd
}

func isIssue(s *event.State, t *event.Task) bool {
	_, err := strconv.Atoi(t.ID)
	return err == nil && runsIssues(s)
}

// closingLines make GitHub close the finished issues when the pull request is merged.
func closingLines(s *event.State) []string {
	if s.Run.NoCommit {
		return nil
	}
	landed := landings(s)
	var lines []string
	for i := range s.Tasks {
		if t := &s.Tasks[i]; isIssue(s, t) && landed[t.ID] > 0 {
			lines = append(lines, "Closes #"+t.ID+"\n")
		}
	}
	return lines
}

func taskHeadings(s *event.State) []string {
	headings := make([]string, len(s.Tasks))
	for i := range s.Tasks {
		t := &s.Tasks[i]
		number := strconv.Itoa(t.Number) + "."
		if isIssue(s, t) {
			number = "#" + t.ID
		}
		// The number comes first, because after a title that ends in "fix" it would close the issue.
		headings[i] = fmt.Sprintf("### %s %s %s (%s)\n\n", statusSymbols[t.Status], number, escapeMarkdown(t.Title, itemSize), statusText(t))
	}
	return headings
}

// room is the space that is left in a text of limited size.
type room struct{ bytesLeft int }

// take uses up the space for a text, if it fits.
func (r *room) take(text string) bool {
	if len(text) > r.bytesLeft {
		return false
	}
	r.bytesLeft -= len(text)
	return true
}

// takeFirst returns the first parts, as many as fit.
func (r *room) takeFirst(parts []string) []string {
	for i, part := range parts {
		if !r.take(part) {
			return parts[:i]
		}
	}
	return parts
}

var statusSymbols = map[event.Status]string{
	event.Pending: "⬜", event.Running: "⏳", event.Done: "✅", event.Failed: "❌", event.Blocked: "⛔", event.Skipped: "⏭️",
	event.WaitsForYes: "❓",
}

func statusText(t *event.Task) string {
	switch {
	case t.Status == event.Done && t.Iteration == 0:
		return "done before this run"
	case t.Status == event.Done && t.Ending.Unverified:
		return "done, unverified"
	}
	return string(t.Status)
}

func overview(s *event.State) string {
	text := fmt.Sprintf("## Ralph: %d of %s done\n\n", s.Count(event.Done), english.Plural(len(s.Tasks), "task", ""))
	text += fmt.Sprintf("- **Plan:** %s, on %s\n", asCode(s.Run.Plan), asCode(s.Run.Branch))
	if s.End == nil {
		text += "- **Result:** the run has not ended\n"
	} else {
		text += labelledLine("Result", s.End.Reason)
	}
	if s.Run.Scripted {
		text += "- **Model:** scripted, as a rehearsal\n"
	}
	text += checksLine(s.Checks) + branchReviewLines(s.BranchReview())
	return text + fmt.Sprintf("- **Cost:** %s, %s\n", tokensText(s.Tokens), s.Worked.Round(time.Second))
}
