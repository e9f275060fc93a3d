package ui

import (
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// questionDialog puts one of the run's questions. It opens by itself, so it starts on the
// safe choice and takes Enter to answer: a key that was meant for the cockpit allows nothing.
type questionDialog struct {
	question event.Question
	text     dialogText
	menu     menu
	field    *textArea // nil unless words are an answer
	send     func(event.Command)
	onClose  func()
}

// newQuestionDialog takes the name of the task that asks, which is "" where that is obvious.
func newQuestionDialog(theme *look.Theme, question event.Question, asker string, send func(event.Command), onClose func()) *questionDialog {
	d := &questionDialog{
		question: question,
		text:     dialogText{title: question.Title, shortTitle: "Question", detail: look.Join("\n", asker, question.Detail)},
		menu:     menu{options: optionsTitled(question.Choices), cursor: question.Safe, numbered: true},
		send:     send,
		onClose:  onClose,
	}
	if question.Freeform {
		d.field = newTextArea(theme, "", "or answer in your own words")
	}
	return d
}

func (d *questionDialog) questionID() int { return d.question.ID }

func (d *questionDialog) takesWords() bool { return d.field != nil }

// typed is the words so far, or "" if there are none.
func (d *questionDialog) typed() string {
	if !d.takesWords() || d.field.text() == "" {
		return ""
	}
	return d.field.rawText()
}

func (d *questionDialog) press(key tea.KeyMsg) (closed bool) {
	switch name := key.String(); {
	case name == "esc":
		d.onClose()
		return true
	case name == "enter":
		if answer, ok := d.answer(); ok {
			d.send(answer)
			d.onClose()
			return true
		}
	case name == "pgdown" || name == "pgup":
		d.text.scroll(name)
	case name == "up" || name == "down" || !d.takesWords():
		d.menu.move(name)
	default:
		d.field.press(key)
	}
	return false
}

// answer is the words that were typed, the choice whose number was typed, or else the selected choice.
func (d *questionDialog) answer() (answer event.Answer, ok bool) {
	answer = event.Answer{ID: d.question.ID, Choice: d.menu.cursor}
	if d.takesWords() {
		answer.Text = d.field.text()
	}
	if number, err := strconv.Atoi(answer.Text); err == nil && d.menu.canChoose(number-1) {
		answer.Choice = number - 1
		answer.Text = ""
	}
	return answer, answer.Text != "" || d.menu.canChoose(answer.Choice)
}

func (d *questionDialog) draw(space dialogSpace) dialogView {
	var typed []string
	if d.takesWords() {
		typed = look.Indent(" ", d.field.draw(space.width-2, space.height/3))
	}
	textHeight := max(space.height-len(typed)-len(d.menu.options), space.height/3)
	view := d.text.draw(space, textHeight)
	d.menu.appendTo(&view, space, space.height-len(view.lines)-len(typed))
	view.lines = append(view.lines, typed...)

	deadline := space.theme.Warn.On(countdown(d.question, space.now))
	view.note = look.Join(separator(space.theme), view.note, deadline)
	view.hints = []hint{{"enter", "answer"}, {"↑↓", "select"}, {"esc", "later"}}
	return view
}

func hasDeadline(question event.Question) bool { return !question.Deadline.IsZero() }

// countdown says what happens if nobody answers, and when.
func countdown(question event.Question, now time.Time) string {
	if !hasDeadline(question) {
		return ""
	}
	left := timeLeft(question.Deadline, now)
	if question.Safe < 0 || question.Safe >= len(question.Choices) {
		return left + " left"
	}
	return "in " + left + " Ralph answers: " + question.Choices[question.Safe]
}
