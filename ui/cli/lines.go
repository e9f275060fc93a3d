package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"ralph/loop/event"
)

// printer writes events, each after it has been folded into the state. An error says that nobody reads any more.
type printer interface {
	print(*event.State, event.Event) error
}

type jsonLines struct{ out io.Writer }

func (j jsonLines) print(_ *event.State, e event.Event) error { return printJSON(j.out, e) }

// lines prints events for a person, or a log.
type lines struct {
	Streams
	verbose bool

	partial map[string]string // by task: streamed text that has no end of line yet
	calls   map[toolCall]event.ToolStarted
}

// toolCall names a call. Sessions that run side by side may use the same ids, so its task is part of the name.
type toolCall struct{ task, id string }

func (l *lines) print(s *event.State, e event.Event) error {
	if l.partial == nil {
		l.partial, l.calls = map[string]string{}, map[toolCall]event.ToolStarted{}
	}
	t := cmp.Or(s.Task(e.Task), &event.Task{})
	var prefix string
	if t.ID != "" && s.Run.Parallel > 1 {
		prefix = fmt.Sprintf("[%d] ", t.Number)
	}
	write := func(out io.Writer, text string) error {
		if text == "" {
			return nil
		}
		_, err := fmt.Fprintln(out, indent(prefix, event.Printable(text)))
		return err
	}
	said := l.partial[e.Task]
	delete(l.partial, e.Task)
	if text, ok := e.Body.(event.Text); ok {
		said += text.Delta
		end := strings.LastIndexByte(said, '\n') + 1
		said, l.partial[e.Task] = said[:end], said[end:]
	}
	if err := write(l.Out, indent("  ", said)); err != nil {
		return err
	}
	return cmp.Or(write(l.Err, diagnostic(e.Body)), write(l.Out, cmp.Or(runLine(s, e.Body), taskLine(s, t, e.Body), indent("  ", l.detail(e.Task, e.Body)))))
}

func indent(prefix, text string) string {
	if text = strings.Trim(text, "\n"); strings.TrimSpace(text) == "" {
		return ""
	}
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix)
}

// with puts more lines under a line.
func with(line, more string) string { return strings.TrimSuffix(line+"\n"+indent("    ", more), "\n") }

func diagnostic(body event.Body) string {
	switch b := body.(type) {
	case event.Notice:
		if b.Warning {
			return "warning: " + b.Text
		}
		return b.Text
	case event.Trace:
		if b.Kind == "git" {
			return "+ " + b.Text
		}
		return with(b.Kind+":", b.Text)
	case event.Waiting:
		if !b.Until.IsZero() {
			return fmt.Sprintf("Waiting %s, until %s (%s)", time.Until(b.Until).Round(time.Second), b.Until.Format(time.TimeOnly), b.Reason)
		}
	}
	return ""
}

func runLine(s *event.State, body event.Body) string {
	switch b := body.(type) {
	case event.RunStarted:
		verb, model := "Running", cmp.Or(b.Model, os.Getenv("COPILOT_MODEL"), "Copilot's choice of model")
		if b.Resumed {
			verb = "Resuming"
		}
		if b.Scripted {
			model = "a scripted model"
		}
		return fmt.Sprintf("%s %s (%s) on %s, from %s, with %s\nLimits: %s", verb, b.Plan, b.Format, b.Branch, cmp.Or(b.BaseBranch, b.Base[:7]), model, limitsText(b.Limits))
	case event.PlanLoaded:
		return fmt.Sprintf("Tasks: %d open of %d", s.Count(event.Pending, event.Running), len(s.Tasks))
	case event.Checkpointed:
		if c := b.Checkpoint; c.Kind == event.AtEdits {
			return "Checkpoint " + c.Short() + " " + c.Subject
		}
	case event.RolledBack:
		if b.Undo {
			return fmt.Sprintf("The rollback is undone: %d of %d tasks done", s.Count(event.Done), len(s.Tasks))
		}
		c := s.Checkpoint(b.To)
		return "Now at " + c.Short() + " " + c.Subject
	}
	return ""
}

func taskLine(s *event.State, t *event.Task, body event.Body) string {
	name := fmt.Sprintf("task %d/%d", t.Number, len(s.Tasks))
	switch b := body.(type) {
	case event.IterationStarted:
		return fmt.Sprintf("▶ %s, iteration %d: %s", name, b.Iteration, t.Title)
	case event.TaskSplit:
		return fmt.Sprintf("· %s is split into %d steps", name, len(b.Steps))
	case event.TaskEnded:
		if b.Status == event.Pending {
			return ""
		}
		line := fmt.Sprintf("%s %s %s: %s", glyph(b.Status), name, statusWord(t), t.Title)
		if c := s.Checkpoint(t.Latest); b.Status == event.Done && c != nil {
			line += fmt.Sprintf(" (%s, +%d -%d)", c.Short(), c.Added, c.Removed)
		}
		return with(line, b.Reason)
	}
	return ""
}

func (l *lines) detail(task string, body event.Body) string {
	switch b := body.(type) {
	case event.ToolStarted:
		l.calls[toolCall{task, b.Call}] = b
	case event.ToolFinished:
		call := l.calls[toolCall{task, b.Call}]
		delete(l.calls, toolCall{task, b.Call})
		if !l.verbose {
			b.Output = ""
		}
		return with(fmt.Sprintf("▸ %s  %s %s", call.Tool, call.Summary, tick(b.OK)), b.Output)
	case event.Claimed:
		return "claim: " + strings.ReplaceAll(b.Summary, "\n", "\n    ")
	case event.CheckFinished:
		took := b.Took.Round(10 * time.Millisecond).String()
		if b.Reused {
			took = "reused"
		}
		if b.Baseline {
			took += ", before the tasks"
		}
		return with(fmt.Sprintf("%s check %s %s (%s)", tick(b.OK()), b.Name, b.Outcome, took), b.Output)
	case event.Found:
		return fmt.Sprintf("! guard, %s: %s", b.Kind, b.Text)
	case event.Reviewed:
		for _, j := range b.Criteria {
			b.Notes += fmt.Sprintf("\n%s: %s (%s)", j.Result, j.Criterion, j.Evidence)
		}
		return with(tick(b.Pass)+" review", b.Notes)
	case event.IterationEnded:
		outcome, _, _ := strings.Cut(b.Outcome, "\n")
		return "iteration over: " + outcome
	}
	return ""
}

func tick(ok bool) string {
	if ok {
		return glyph(event.Done)
	}
	return glyph(event.Failed)
}
