package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
)

// narrator prints stored events. It adds to the line printer what someone needs who was not there.
type narrator struct {
	out   io.Writer
	lines *linePrinter
}

func newNarrator(out io.Writer, verbose bool) *narrator {
	return &narrator{out: out, lines: newLinePrinter(Streams{Out: out, Err: out}, verbose)}
}

func (n *narrator) say(text string) {
	if text != "" {
		fmt.Fprintln(n.out, event.Printable(strings.TrimRight(text, "\n")))
	}
}

func (n *narrator) tell(s *event.State, e event.Event) {
	_ = n.lines.print(s, e) // The writer keeps its error.
	n.say(asideLine(s, e))
}

// tellWithTime puts an event's time in the margin.
func (n *narrator) tellWithTime(s *event.State, e event.Event) {
	task := cmp.Or(s.Task(e.Task), &event.Task{})
	text := cmp.Or(n.lines.describe(s, task, e), asideLine(s, e))
	if text == "" {
		return
	}
	margin := clockTime(e.Time) + "  "
	n.say(margin + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(margin))))
}

func clockTime(t time.Time) string { return t.Local().Format("Jan _2 15:04:05") }

// asideLine is the text of an event that the line printer leaves out, since whoever watches a run knows of it. It is "" for any other.
func asideLine(s *event.State, e event.Event) string {
	task := cmp.Or(s.Task(e.Task), &event.Task{})
	switch b := e.Body.(type) {
	case event.Noted:
		return withDetail(fmt.Sprintf("❯ your note on task %d:", task.Number), b.Note)
	case event.Asked:
		return withDetail("? "+b.Question.Title, b.Question.Detail)
	case event.Answered:
		if b.Unattended {
			return "❯ nobody answered, so: " + b.Answer
		}
		return "❯ your answer: " + b.Answer
	case event.ModelChanged:
		return "❯ you changed the model to " + b.Model
	case event.Held:
		return "Paused: " + b.Reason
	case event.TaskEnded:
		if b.Status == event.Pending && b.Reason != "" {
			return fmt.Sprintf("· task %d stopped: %s", task.Number, b.Reason)
		}
	case event.RunEnded:
		return tick(b.Exit == event.ExitDone) + " " + sentence(b.Reason)
	}
	return ""
}

// taskStory tells one task's transcript, with each iteration's time, model and cost.
type taskStory struct {
	narrator *narrator
	// state is the run as it stands now, but for the task, which is as it was at the last event.
	state event.State
	task  *event.Task
	// iteration is nil between two.
	iteration *iterationAccount
}

type iterationAccount struct {
	number      int
	model       string
	began, last time.Time
	spent       event.Tokens
}

func newTaskStory(n *narrator, now *event.State, task string) *taskStory {
	story := &taskStory{narrator: n, state: now.Clone()}
	story.state.Run.Parallel = 1 // With one task, no line needs its number in front.
	story.task = story.state.Task(task)
	return story
}

func (s *taskStory) add(e event.Event) {
	switch b := e.Body.(type) {
	case event.IterationStarted:
		s.finish()
		s.narrator.say("\n" + clockTime(e.Time))
		s.iteration = &iterationAccount{number: b.Iteration, model: b.Model, began: e.Time}
	case event.Checkpointed:
		s.task.Latest = b.Checkpoint.N
	case event.TaskEnded:
		s.finish()
		s.state.Apply(e)
	}
	if s.iteration != nil {
		s.iteration.add(e)
	}
	s.narrator.tell(&s.state, e)
}

func (a *iterationAccount) add(e event.Event) {
	switch b := e.Body.(type) {
	case event.Used:
		a.spent.Add(b.Tokens)
		if b.Role == event.Executor {
			a.model = cmp.Or(b.Model, a.model)
		}
	case event.TaskStarted, event.TaskReopened, event.Noted:
		return // After a crash these may come hours later.
	}
	a.last = e.Time
}

// finish closes the iteration, if one is open.
func (s *taskStory) finish() {
	a := s.iteration
	if a == nil {
		return
	}
	s.iteration = nil
	// Any event has the line printer give up the model's last words.
	s.narrator.tell(&s.state, event.Event{Task: s.task.ID, Body: event.Used{}})
	s.narrator.say(fmt.Sprintf("  iteration %d: %s", a.number, look.Join(", ", look.Span(a.last.Sub(a.began)), a.model, costText(a.spent))))
}

// askedText is a task's text, with the criteria that are not in it.
func askedText(t *event.Task) string {
	text := t.Body
	for _, criterion := range t.Criteria {
		if criterion != t.Title && !strings.Contains(t.Body, criterion) {
			text += "\n- " + criterion
		}
	}
	return text
}

// standingText says where a task stands now, what it has cost, and what to type.
func standingText(s *event.State, t *event.Task) string {
	text := fmt.Sprintf("Task %d is %s", t.Number, statusWord(t))
	if hasFailed(t) {
		text = fmt.Sprintf("Task %d has failed", t.Number)
	}
	if t.Iteration == 0 {
		return text + ", and this run has not worked on it.\n"
	}
	text += fmt.Sprintf(", after %s and %s.\n", phrase.Count(t.Iteration, "iteration"), costOf(t.Tokens))
	if c := s.Checkpoint(t.Latest); t.Status == event.Done && c != nil && c.Kind == event.AtTask {
		text += fmt.Sprintf("`git show %s` shows its commit.\n", c.Short())
	}
	for _, need := range s.Needs() {
		if need.Task == t && need.HoldsUp() {
			text += "Next: " + commandFor(need, s) + "\n"
		}
	}
	return text
}
