package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// printer writes events, each after it has been folded into the state. An error says that nobody reads any more.
type printer interface {
	print(*event.State, event.Event) error
}

// jsonPrinter prints each event as a line of JSON.
type jsonPrinter struct{ out io.Writer }

func (p jsonPrinter) print(_ *event.State, e event.Event) error { return printJSON(p.out, e) }

// linePrinter prints events for a person, or a log.
type linePrinter struct {
	streams Streams
	verbose bool
	// partial holds, by task, streamed text that has no end of line yet.
	partial  map[string]string
	speakers map[string]event.Role
	// calls holds the tool calls that are running. Each is printed when it ends.
	calls    map[toolCall]event.ToolStarted
	refusals phrase.Refusals
}

// toolCall names a call. Sessions that run side by side may use the same ids, so its task is part of the name.
type toolCall struct{ task, id string }

func newLinePrinter(streams Streams, verbose bool) *linePrinter {
	return &linePrinter{streams: streams, verbose: verbose, partial: map[string]string{}, speakers: map[string]event.Role{}, calls: map[toolCall]event.ToolStarted{}}
}

func (l *linePrinter) print(s *event.State, e event.Event) error {
	task := cmp.Or(s.Task(e.Task), &event.Task{})
	var prefix string
	// A task that starts ahead speaks while the one before it is verified.
	if task.ID != "" && (s.Run.Parallel > 1 || s.Count(event.Running) > 1) {
		prefix = fmt.Sprintf("[%d] ", task.Number)
	}
	said := l.takeSaid(e)
	if err := writeLines(l.streams.Out, prefix, indent("  ", said)); err != nil {
		return err
	}
	if err := writeLines(l.streams.Err, prefix, diagnostic(e.Body)); err != nil {
		return err
	}
	return writeLines(l.streams.Out, prefix, l.describe(s, task, e))
}

// takeSaid returns the model's words that can be printed now: whole lines while it speaks, and the rest at any other event
// but those of the checks, which go on while the reviewer speaks.
func (l *linePrinter) takeSaid(e event.Event) string {
	said := l.partial[e.Task]
	text, isText := e.Body.(event.Text)
	if !isText && l.speakers[e.Task] == event.Reviewer && event.ComesBetweenPieces(e.Body) {
		return ""
	}
	if !isText {
		delete(l.partial, e.Task)
		return said
	}
	l.speakers[e.Task] = text.Role
	said += text.Delta
	end := strings.LastIndexByte(said, '\n') + 1
	l.partial[e.Task] = said[end:]
	return said[:end]
}

// describe is an event's text, or "" if it has none.
func (l *linePrinter) describe(s *event.State, task *event.Task, e event.Event) string {
	if line := runLine(s, e.Body); line != "" {
		return line
	}
	if line := taskLine(s, task, e.Body); line != "" {
		return line
	}
	return indent("  ", l.iterationLine(e.Task, e.Body))
}

func writeLines(out io.Writer, prefix, text string) error {
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(out, indent(prefix, event.Printable(text)))
	return err
}

func indent(prefix, text string) string {
	text = strings.Trim(text, "\n")
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix)
}

// withDetail puts more lines under a line.
func withDetail(line, detail string) string {
	return strings.TrimSuffix(line+"\n"+indent("    ", detail), "\n")
}

// diagnostic is the text of an event that goes to standard error, or "".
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
		return withDetail(b.Kind+":", b.Text)
	case event.Waiting:
		if !b.Until.IsZero() {
			return fmt.Sprintf("Waiting %s, until %s (%s)", time.Until(b.Until).Round(time.Second), b.Until.Format(time.TimeOnly), b.Reason)
		}
	}
	return ""
}

// runLine has no text for Followed, Diverged and FellBack. The run puts into a notice what the user needs to know of each.
func runLine(s *event.State, body event.Body) string {
	switch b := body.(type) {
	case event.RunStarted:
		verb := "Running"
		model := cmp.Or(b.Model, os.Getenv("COPILOT_MODEL"), "Copilot's choice of model")
		if b.Agent != "" {
			model = cmp.Or(b.Model, b.Agent+"'s choice of model") + " (tokens count only as far as " + b.Agent + " reports them)"
		}
		if b.Resumed {
			verb = "Resuming"
		}
		if b.Scripted {
			model = "a scripted model"
		}
		return fmt.Sprintf("%s %s (%s) on %s, from %s, with %s\nLimits: %s", verb, b.Plan, b.Format, b.Branch, cmp.Or(b.BaseBranch, b.Base[:7]), model, limitsText(b.Limits))
	case event.QuotaRead:
		return "Quota: " + phrase.Quota(b.Quota)
	case event.PlanLoaded:
		return fmt.Sprintf("Tasks: %d open of %d", s.Count(event.Pending, event.Running), len(s.Tasks))
	case event.Checkpointed:
		if c := b.Checkpoint; c.Kind == event.AtEdits || c.Kind == event.AtTakeBack {
			return "Checkpoint " + c.Short() + " " + c.Subject
		}
	case event.BranchReviewed:
		return withDetail(tick(b.Pass)+" review of the whole branch", phrase.BranchReview(b))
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
		if t.ID == "" {
			return fmt.Sprintf("▶ the merge, iteration %d", b.Iteration)
		}
		line := fmt.Sprintf("▶ %s, iteration %d: %s", name, b.Iteration, t.Title)
		if leader := s.Leader(t); leader != nil {
			line += fmt.Sprintf(" (ahead of task %d, which is being verified)", leader.Number)
		}
		return line
	case event.Amended:
		return fmt.Sprintf("· %s is checked again (%s)", name, b.Amendment.Deed())
	case event.TaskSplit:
		return fmt.Sprintf("· %s is split into %d steps", name, len(b.Steps))
	case event.DeletionsAllowed:
		return fmt.Sprintf("· %s may delete %s", name, phrase.List(b.Paths))
	case event.TaskReopened:
		if b.Retry.ByUser {
			return fmt.Sprintf("· %s is retried %s: %s", name, phrase.Retry(b.Retry), t.Title)
		}
		return fmt.Sprintf("· %s is open again: %s", name, t.Title)
	case event.TaskEnded:
		if b.Reason == event.ErrSetBack.Error() {
			return fmt.Sprintf("· %s is set back: %s", name, b.Reason)
		}
		if b.Status == event.Pending {
			return ""
		}
		line := fmt.Sprintf("%s %s %s: %s", glyph(b.Status), name, statusWord(t), t.Title)
		if c := s.Checkpoint(t.Latest); b.Status == event.Done && c != nil {
			line += fmt.Sprintf(" (%s, +%d -%d)", c.Short(), c.Added, c.Removed)
		}
		return withDetail(line, b.Reason)
	}
	return ""
}

func (l *linePrinter) iterationLine(task string, body event.Body) string {
	switch b := body.(type) {
	case event.ToolStarted:
		l.calls[toolCall{task, b.Call}] = b
	case event.ToolFinished:
		call := l.calls[toolCall{task, b.Call}]
		delete(l.calls, toolCall{task, b.Call})
		if !l.verbose || l.refusals.Explain(b) {
			b.Output = ""
		}
		return withDetail(fmt.Sprintf("▸ %s  %s %s", call.Tool, call.Summary, tick(b.OK)), b.Output)
	case event.Claimed:
		for _, reply := range b.Replies {
			b.Summary += fmt.Sprintf("\non comment %d: %s", reply.Comment, reply.Text)
		}
		return "claim: " + strings.ReplaceAll(b.Summary, "\n", "\n    ")
	case event.CheckStopped:
		return fmt.Sprintf("· check %s stopped (%s)", b.Name, b.Reason)
	case event.CheckFinished:
		took := b.Took.Round(10 * time.Millisecond).String()
		if b.Reused {
			took = "reused"
		}
		if b.Baseline {
			took += ", before the tasks"
		}
		return withDetail(fmt.Sprintf("%s check %s %s (%s)", uncoloured().Outcome(b.Shown()), b.Name, b.Shown(), took), b.Output)
	case event.Proved:
		if !b.WasTried() {
			return ""
		}
		return uncoloured().Proof(b.Proof) + " " + phrase.Proof(b.Proof)
	case event.Found:
		l.refusals.Observe(b)
		return fmt.Sprintf("! guard, %s: %s", b.Kind, b.Text)
	case event.Reviewed:
		for _, j := range b.Criteria {
			b.Notes += fmt.Sprintf("\n%s: %s", j.Result, j.Criterion)
			if j.Evidence != "" {
				b.Notes += " (" + j.Evidence + ")"
			}
		}
		return withDetail(tick(b.Pass)+" review", b.Notes)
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
