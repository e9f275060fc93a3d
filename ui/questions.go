package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// questionQueue keeps a dialog in step with the run's open questions, one at a time.
type questionQueue struct {
	theme    *look.Theme
	run      *runState
	dialogs  *dialogStack
	send     func(event.Command)
	putAside map[int]bool // the ids of questions that were answered, or left for later
}

// shown is the question's dialog if that is on top, or nil.
func (q *questionQueue) shown() *questionDialog {
	d, _ := q.dialogs.top().(*questionDialog)
	return d
}

func (q *questionQueue) observe(e event.Event) {
	// A resumed run may use an id again.
	if asked, ok := e.Body.(event.Asked); ok {
		delete(q.putAside, asked.Question.ID)
	}
}

// letsThrough reports whether a key is the cockpit's although a question is shown. The user
// did not open that dialog, so q still quits, unless it could be a letter of the answer.
func (q *questionQueue) letsThrough(key tea.KeyMsg) bool {
	d := q.shown()
	return d != nil && !d.takesWords() && key.String() == "q"
}

// withdrawSettled closes the dialog of a question that no longer needs an answer.
func (q *questionQueue) withdrawSettled() {
	d := q.shown()
	if d == nil {
		return
	}
	if q.run.stopping {
		q.dialogs.remove(d)
		return
	}
	if slices.ContainsFunc(q.run.Questions, func(open event.Question) bool { return open.ID == d.question.ID }) {
		return
	}
	q.dialogs.remove(d)
	// If the deadline came in the middle of a sentence, the words so far become a note.
	// Otherwise they would be lost, and the rest of the sentence would be taken for keys.
	if task := q.run.Task(d.question.About); task != nil && d.typed() != "" {
		q.dialogs.push(newSteerDialog(q.theme, task, d.typed(), q.send))
	}
}

// showNext opens the first question that was not put aside. It never interrupts another dialog.
func (q *questionQueue) showNext() {
	next := slices.IndexFunc(q.run.Questions, func(open event.Question) bool { return !q.putAside[open.ID] })
	if next < 0 || !q.dialogs.isEmpty() || q.run.whyNoCommands() != "" {
		return
	}
	question := q.run.Questions[next]
	var asker string
	if task := q.run.Task(question.About); task != nil && len(q.run.running) > 1 {
		asker = "Task " + taskName(task)
	}
	putAside := func() { q.putAside[question.ID] = true }
	q.dialogs.push(newQuestionDialog(q.theme, question, asker, q.send, putAside))
}

func (q *questionQueue) whyNotReopen() string {
	return textIf(len(q.run.Questions) == 0, "No question is open.")
}

func (q *questionQueue) reopen() { clear(q.putAside) }
