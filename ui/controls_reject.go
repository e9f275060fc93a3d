package ui

import (
	"cmp"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
)

func wasFinishedByThisRun(task *event.Task) bool {
	return task != nil && task.Status == event.Done && task.Iteration > 0
}

// taskToReject is the selected task if it is finished or has comments to send, or else the one under review. It may be nil.
func (c *controls) taskToReject() *event.Task {
	if selected := c.run.Task(c.selectedID()); wasFinishedByThisRun(selected) || selected != nil && phrase.UnsentComments(selected) != "" {
		return selected
	}
	if waiting := c.taskToAllow(); waiting != nil {
		return waiting
	}
	if awaiting := c.run.awaitingApproval(c.selectedID()); awaiting != nil {
		return awaiting
	}
	if last := c.run.heldAfter(); wasFinishedByThisRun(last) {
		return last
	}
	return nil
}

func (c *controls) whyNotReject() string {
	return textIf(c.taskToReject() == nil, "Select a task that this run has finished.")
}

func (c *controls) rejectHint() string {
	task := c.taskToReject()
	if !hasHandedIn(task) {
		return "send " + phrase.UnsentComments(task)
	}
	return look.Join(" with ", "reject", phrase.UnsentComments(task))
}

func (c *controls) reject() {
	task := c.taskToReject()
	id := task.ID
	comments := phrase.UnsentComments(task)
	reworked := "is worked again with your " + cmp.Or(comments, "note") + "."
	dialog := &noteDialog{
		text:       dialogText{title: "Reject task " + taskName(task), detail: "It " + reworked},
		field:      newTextArea(c.theme, "", "What is wrong with it?"),
		enterLabel: "reject",
		escLabel:   "cancel",
		mayBeEmpty: comments != "",
		onSubmit:   func(note string) { c.sendAndWatch(event.Reject{Task: id, Note: note}) },
	}
	if comments != "" {
		dialog.field = newTextArea(c.theme, "", "Anything else? A note is optional.")
	}
	switch {
	case task.Status == event.Done:
		dialog.text.detail = "Its commit is rolled back, with all that came after it, and it " + reworked
	case !hasHandedIn(task) && task.Status != event.Failed:
		dialog.text = dialogText{title: "Send " + comments + " to task " + taskName(task), detail: "The agent reads them as it works, and again in each later iteration."}
		dialog.enterLabel = "send"
		dialog.onSubmit = func(note string) { c.send(event.Steer{Task: id, Note: note, WithComments: true}) }
	}
	c.openDialog(dialog)
}
