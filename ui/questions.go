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
	// checks is kept while its question is put aside, so that the ticks are too.
	checks *checksDialog
}

// askingDialog is a dialog that puts one of the run's questions.
type askingDialog interface {
	dialog
	questionID() int
	takesWords() bool
}

// shown is the question's dialog if that is on top, or nil.
func (q *questionQueue) shown() askingDialog {
	d, _ := q.dialogs.top().(askingDialog)
	return d
}

func (q *questionQueue) observe(e event.Event) {
	// A resumed run may use an id again.
	if asked, ok := e.Body.(event.Asked); ok {
		delete(q.putAside, asked.Question.ID)
		q.checks = nil
	}
}

// letsThrough reports whether a key is the cockpit's although a question is shown. The user
// did not open that dialog, so q still quits, unless it could be a letter of the answer.
func (q *questionQueue) letsThrough(key tea.KeyMsg) bool {
	d := q.shown()
	return d != nil && !d.takesWords() && isKeyFor(q.run.keymap, "quit", key)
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
	if slices.ContainsFunc(q.run.Questions, func(open event.Question) bool { return open.ID == d.questionID() }) {
		return
	}
	q.dialogs.remove(d)
	if withdrawn, mayHaveWords := d.(*questionDialog); mayHaveWords {
		q.keepWords(withdrawn)
	}
}

func (q *questionQueue) keepWords(d *questionDialog) {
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
	putAside := func() { q.putAside[question.ID] = true }
	if question.Offer != nil {
		if q.checks == nil {
			q.checks = newChecksDialog(q.theme, question, q.send, putAside)
		}
		q.dialogs.push(q.checks)
		return
	}
	var asker string
	if task := q.run.Task(question.About); task != nil && len(q.run.running) > 1 {
		asker = "Task " + taskName(task)
	}
	q.dialogs.push(newQuestionDialog(q.theme, question, asker, q.send, putAside))
}

func (q *questionQueue) whyNotReopen() string {
	return textIf(len(q.run.Questions) == 0, "No question is open.")
}

func (q *questionQueue) reopen() { clear(q.putAside) }
