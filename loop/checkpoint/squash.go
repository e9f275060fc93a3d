package checkpoint

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// squashedTrailer names the tip that a squashed commit stands for. Nothing else ties the two together.
const squashedTrailer = "Ralph-Squashed"

// summaryLength bounds what a squashed commit's message says of each task.
const summaryLength = 300

// ForSquash is the message of one commit for all of a run's work. written is the user's own, or "".
func (m Messages) ForSquash(state *event.State, written string) string {
	trailer := fmt.Sprintf("%s: %s\n", squashedTrailer, state.Head)
	if written != "" {
		return strings.TrimSpace(written) + m.trailers("", 0) + trailer
	}
	var done []event.Task
	for _, t := range state.Tasks {
		if t.Status == event.Done && t.Iteration > 0 {
			done = append(done, t)
		}
	}
	whole := event.Task{TaskSpec: event.TaskSpec{Title: state.Run.Plan}}
	switch len(done) {
	case 0:
	case 1:
		whole.Title = done[0].Title
		whole.Summary = done[0].Summary
	default:
		whole.Title = titleOfAll(done)
		whole.Summary = listTasks(done)
	}
	return m.fill(m.Subject(phrase.Line(whole.Title, titleLength)), whole, len(state.Tasks)) + trailer
}

// titleOfAll names all the tasks if that fits, and otherwise the first.
func titleOfAll(tasks []event.Task) string {
	var titles []string
	for _, t := range tasks {
		titles = append(titles, strings.TrimRight(t.Title, "."))
	}
	if all := strings.Join(titles, "; "); len(all) <= titleLength {
		return all
	}
	rest := ", and " + phrase.Count(len(tasks)-1, "more task")
	return phrase.Line(titles[0], titleLength-len(rest)) + rest
}

// listTasks has each task's title, and its summary too if a message has room for all of those.
func listTasks(tasks []event.Task) string {
	var titles, full []string
	for _, t := range tasks {
		title := "* " + phrase.Line(t.Title, titleLength-2)
		summary := ansi.Wrap(phrase.Line(t.Summary, summaryLength), bodyWidth-2, "")
		titles = append(titles, title)
		full = append(full, title+"\n  "+strings.ReplaceAll(summary, "\n", "\n  "))
	}
	if text := strings.Join(full, "\n\n"); strings.Count(text, "\n") < bodyLines {
		return text
	}
	return strings.Join(titles, "\n")
}
