package publish

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"ralph/loop/event"
	"ralph/plan"
	"ralph/plan/github"
)

const (
	receiptStart = "<!-- ralph:receipt -->"
	receiptEnd   = "<!-- /ralph:receipt -->"
	// receiptBudget, in bytes, leaves room for a person's own words.
	receiptBudget = github.BodyLimit - 4<<10
	detailsBudget = 24 << 10

	// In characters.
	remarkSize = 1000
	itemSize   = 300
)

// Receipt is a run in Markdown: each task with its criteria, checks, verdict, guard
// findings, iterations and tokens. It fits in a pull request's body.
func Receipt(s *event.State) string { return receipt(s, receiptBudget) }

// receipt gives up details before it gives up tasks, and the lines that close issues last of all.
func receipt(s *event.State, budget int) string {
	const noteRoom = 200
	landed := landings(s)
	var closes []string
	headings := make([]string, len(s.Tasks))
	for i := range s.Tasks {
		t := &s.Tasks[i]
		name := strconv.Itoa(t.Number) + "."
		if _, err := strconv.Atoi(t.ID); err == nil && s.Run.Format == string(plan.GitHub) {
			// The number comes first: after a title that ends in "fix" it would close the issue.
			if name = "#" + t.ID; landed[t.ID] > 0 && !s.Run.NoCommit {
				closes = append(closes, "Closes "+name+"\n")
			}
		}
		headings[i] = fmt.Sprintf("### %s %s %s (%s)\n\n", symbols[t.Status], name, inert(t.Title, itemSize), standing(t))
	}
	start := receiptStart + "\n" + overview(s) + "\n"
	room := budget - len(start) - len(receiptEnd) - noteRoom
	closes, headings = fit(closes, &room), fit(headings, &room)
	short := len(s.Tasks) - len(headings)
	for i := range headings {
		if t := &s.Tasks[i]; t.Iteration > 0 && t.Status != event.Pending {
			text := fit([]string{details(t) + "\n"}, &room)
			headings[i] += strings.Join(text, "")
			short += 1 - len(text)
		}
	}
	text := start + strings.Join(headings, "")
	if short > 0 {
		text += fmt.Sprintf("GitHub's size limit leaves no room for all about %s. PROGRESS.md has the rest.\n\n", english.Plural(short, "task", ""))
	}
	return text + strings.Join(closes, "") + receiptEnd
}

// fit returns the first parts, as many as there is room for, and takes that room.
func fit(parts []string, room *int) []string {
	for i, part := range parts {
		if len(part) > *room {
			return parts[:i]
		}
		*room -= len(part)
	}
	return parts
}

var symbols = map[event.Status]string{
	event.Pending: "⬜", event.Running: "⏳", event.Done: "✅", event.Failed: "❌", event.Blocked: "⛔", event.Skipped: "⏭️",
}

func standing(t *event.Task) string {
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
	text += fmt.Sprintf("- **Plan:** %s, on %s\n", code(s.Run.Plan), code(s.Run.Branch))
	if s.End == nil {
		text += "- **Result:** the run has not ended\n"
	} else {
		text += field("Result", s.End.Reason)
	}
	if s.Run.Scripted {
		text += "- **Model:** scripted, as a rehearsal\n"
	}
	return text + checks(s.Checks) + fmt.Sprintf("- **Cost:** %s, %s\n", tokens(s.Tokens), s.Worked.Round(time.Second))
}

// details is what a reviewer wants to know of a task that was worked on.
func details(t *event.Task) string {
	var lines []string
	if t.Status == event.Failed || t.Status == event.Blocked {
		lines = append(lines, field("Reason", t.Ending.Reason))
	}
	if t.Status == event.Done && t.Ending.Unverified {
		lines = append(lines, "- **Unverified:** there was neither a check nor a review\n")
	}
	lines = append(lines, field("The agent's summary", t.Summary), checks(t.Checks))
	if v := t.Verdict; v != nil {
		verdict := map[bool]string{true: "Passed. ", false: "Did not pass. "}[v.Pass]
		lines = append(lines, field("Review", verdict+v.Notes))
	}
	for _, f := range t.Findings {
		lines = append(lines, field("Guard, "+string(f.Kind), f.Text))
	}
	lines = append(lines, criteria(t)...)
	room := detailsBudget
	kept := fit(lines, &room)
	text := strings.Join(kept, "")
	if len(kept) < len(lines) {
		text += fmt.Sprintf("- and %d more lines\n", len(lines)-len(kept))
	}
	return text + fmt.Sprintf("- **Cost:** %s, %s\n", english.Plural(t.Iteration, "iteration", ""), tokens(t.Tokens))
}

var results = map[event.Result]string{event.Met: "✅ Met", event.Unmet: "❌ Not met", event.NeedsPerson: "👀 For a person to check"}

// criteria are as the reviewer judged them, and then those of the plan's that it did not name.
func criteria(t *event.Task) (lines []string) {
	var judged []event.Judgement
	if t.Verdict != nil {
		judged = t.Verdict.Criteria
	}
	for _, j := range judged {
		line := "  - " + results[j.Result] + ": " + inert(j.Criterion, itemSize)
		if j.Evidence != "" {
			line += " (" + inert(j.Evidence, itemSize) + ")"
		}
		lines = append(lines, line+"\n")
	}
	for _, criterion := range t.Criteria {
		// A reviewer that answered on as many may have put them in its own words.
		if len(judged) < len(t.Criteria) && !slices.ContainsFunc(judged, func(j event.Judgement) bool { return j.Criterion == criterion }) {
			lines = append(lines, "  - ▫️ "+inert(criterion, itemSize)+"\n")
		}
	}
	if len(lines) > 0 {
		lines = slices.Insert(lines, 0, "- **Criteria:**\n")
	}
	return lines
}

func field(label, text string) string {
	if text = inert(text, remarkSize); text == "" {
		return ""
	}
	return "- **" + label + ":** " + text + "\n"
}

func checks(results []event.CheckFinished) string {
	if len(results) == 0 {
		return ""
	}
	// Failures come first, so that they are never the ones to be cut.
	var failures, passes []string
	for _, c := range results {
		if text := code(c.Name) + " " + string(c.Outcome) + ", "; c.OK() {
			passes = append(passes, text)
		} else {
			failures = append(failures, text)
		}
	}
	room := 2 << 10
	kept := fit(append(failures, passes...), &room)
	text := strings.TrimSuffix(strings.Join(kept, ""), ", ")
	if len(kept) < len(results) {
		text += fmt.Sprintf(" and %d more", len(results)-len(kept))
	}
	return "- **Checks:** " + text + "\n"
}

func tokens(t event.Tokens) string {
	return fmt.Sprintf("%s tokens (and %s cached)", humanize.Comma(t.Counted()), humanize.Comma(t.Cached))
}
