package cli

import (
	"fmt"
	"strings"
	"time"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
)

// needReport is something that waits for a person, in `ralph status --json`.
type needReport struct {
	Kind   event.NeedKind `json:"kind"`
	Task   string         `json:"task,omitempty"`
	Reason string         `json:"reason"`
	// Command settles it. Words in capitals are for the user to fill in.
	Command  string          `json:"command"`
	Question *event.Question `json:"question,omitempty"`
}

func needReports(state *event.State) []needReport {
	reports := []needReport{}
	for _, need := range state.Needs() {
		report := needReport{Kind: need.Kind, Reason: need.Reason, Command: commandFor(need, state), Question: need.Question}
		if need.Task != nil {
			report.Task = need.Task.ID
		}
		reports = append(reports, report)
	}
	return reports
}

// commandFor names the run, so that it stays right whichever others are live by the time that it is typed.
func commandFor(need event.Need, state *event.State) string {
	var command string
	switch {
	case need.Kind == event.NeedsAnswer:
		command = fmt.Sprintf("answer ANSWER --question %d", need.Question.ID)
	case need.Task == nil:
		command = "approve"
	case need.Kind == event.NeedsRetry:
		command = fmt.Sprintf("retry %d --note TEXT", need.Task.Number)
	case need.Kind == event.NeedsJudgement:
		command = fmt.Sprintf("reject %d --note TEXT", need.Task.Number)
	default:
		command = fmt.Sprintf("approve %d", need.Task.Number)
	}
	return "ralph " + command + runFlag(state.Run.Branch)
}

func needsText(state *event.State) string {
	needs := state.Needs()
	if len(needs) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("\nNeeds you\n")
	for _, need := range needs {
		detail := need.Reason + "\n"
		if q := need.Question; q != nil {
			detail += withNewline(q.Detail) + choicesText(q.Choices)
			if !q.Deadline.IsZero() {
				detail += fmt.Sprintf("At %s the answer is %d.\n", q.Deadline.Local().Format(time.TimeOnly), q.Safe+1)
			}
		}
		fmt.Fprintln(&b, withDetail("  "+phrase.Need(need), detail+"$ "+commandFor(need, state)))
	}
	return b.String()
}

func withNewline(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}

// doingText says what a run is doing now, or how it has ended.
func doingText(found *loop.Found) string {
	s := &found.State
	switch {
	case found.Died:
		return "its process died"
	case s.End != nil:
		return s.End.Reason
	case s.Hold != nil:
		return s.Hold.Reason
	case len(s.Questions) > 0:
		return "waiting for your answer"
	case s.Wait != nil:
		return fmt.Sprintf("waiting until %s (%s)", s.Wait.Until.Local().Format(time.TimeOnly), s.Wait.Reason)
	}
	var doing []string
	for _, t := range tasksWhere(s, isRunning) {
		doing = append(doing, fmt.Sprintf("task %d (%s, iteration %d)", t.Number, look.Join(", ", phrase.Phase(t.Phase), aheadText(s, t)), t.Iteration))
	}
	if len(doing) == 0 {
		doing = []string{"the checks"}
	}
	text := "running " + strings.Join(doing, ", ")
	if s.Pausing {
		text += ", then pausing"
	}
	return text
}
