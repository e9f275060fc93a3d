package ui

import (
	"slices"
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// question is the dialog for one of the run's questions. It opens unbidden, so it starts
// on the safe choice and takes Enter to answer: a key meant for the cockpit allows nothing.
type question struct {
	c     *cockpit
	asked event.Question
	body  passage
	menu  menu
	field *field // nil unless words are an answer
}

func hasDeadline(q event.Question) bool { return !q.Deadline.IsZero() }

// raiseQuestion keeps the dialog in step with the open questions, without interrupting another.
func (c *cockpit) raiseQuestion() {
	open := c.state.Questions
	if q, ok := c.dialog.(*question); ok && (c.stopping || !slices.ContainsFunc(open, func(o event.Question) bool { return o.ID == q.asked.ID })) {
		c.dialog = nil
		// Words cut off by the deadline are kept, and the rest of them must not be taken for keys.
		if t := c.state.Task(q.asked.About); t != nil && !c.stopping && q.field != nil && q.field.text() != "" {
			c.steerWith(t, q.field.input.Value())
		}
	}
	i := slices.IndexFunc(open, func(q event.Question) bool { return !c.putAside[q.ID] })
	if i < 0 || c.dialog != nil || c.search != nil || c.whyNoCommands() != "" {
		return
	}
	q := &question{c: c, asked: open[i], menu: menu{cursor: open[i].Safe, numbered: true}}
	for _, choice := range q.asked.Choices {
		q.menu.options = append(q.menu.options, Option{Title: choice})
	}
	if q.asked.Freeform {
		q.field = newField("", "or answer in your own words")
	}
	c.dialog = q
}

func (c *cockpit) whyNoQuestion() string {
	return when(len(c.state.Questions) == 0, "No question is open.")
}

func (c *cockpit) reopenQuestions() { clear(c.putAside) }

func (q *question) press(k tea.KeyMsg) (closed bool) {
	switch name := k.String(); {
	case name == "esc":
		closed = true
	case name == "enter":
		closed = q.answer()
	case name == "pgdown" || name == "pgup":
		q.body.scroll(name)
	case q.field == nil || name == "up" || name == "down":
		q.menu.move(name)
	default:
		q.field.press(k)
	}
	q.c.putAside[q.asked.ID] = closed
	return closed
}

func (q *question) answer() bool {
	a := event.Answer{ID: q.asked.ID, Choice: q.menu.cursor}
	if q.field != nil {
		a.Text = q.field.text()
	}
	if n, err := strconv.Atoi(a.Text); err == nil && q.menu.choosable(n-1) {
		a.Choice, a.Text = n-1, ""
	}
	if a.Text == "" && !q.menu.choosable(a.Choice) {
		return false
	}
	q.c.run.Send(a)
	return true
}

// countdown says what happens if nobody answers, and when.
func (c *cockpit) countdown(q event.Question) string {
	if !hasDeadline(q) {
		return ""
	}
	left := c.until(q.Deadline)
	if q.Safe < 0 || q.Safe >= len(q.Choices) {
		return left + " left"
	}
	return "in " + left + " Ralph answers: " + q.Choices[q.Safe]
}

func (c *cockpit) until(deadline time.Time) string {
	return look.Span(deadline.Sub(c.now).Round(time.Second))
}

func (q *question) draw(width, height int) sheet {
	t, about := q.c.t, ""
	if task := q.c.state.Task(q.asked.About); task != nil && len(q.c.running) > 1 {
		about = "Task " + named(task)
	}
	sh := sheet{hints: []hint{{"enter", "answer"}, {"↑↓", "select"}, {"esc", "later"}}}
	sh.title, q.body.text = headed(q.asked.Title, "Question", look.Join("\n", about, q.asked.Detail), width)
	var typed []string
	if q.field != nil {
		typed = look.Indent(" ", q.field.draw(t, width-2, height/3))
	}
	sh.lines, sh.note = q.body.draw(t, width, max(height-len(typed)-len(q.menu.options), height/3))
	choices, click := q.menu.draw(t, width, height-len(sh.lines)-len(typed), len(sh.lines))
	sh.lines, sh.click = slices.Concat(sh.lines, choices, typed), click
	sh.note = look.Join(t.Faint.On(" · "), sh.note, t.Warn.On(q.c.countdown(q.asked)))
	return sh
}
