package task

import "ralph/loop/event"

// heard is how much of the user's word on a task its agent had when it made its last claim.
// A claim may wait long for its turn and its verdict, and must not land over what the user says meanwhile.
type heard struct {
	title, body string
	// notes counts the notes and the comments that were sent.
	notes int
}

// allOf is what an agent has heard whose prompt is written now.
func allOf(t event.Task) heard {
	return heard{title: t.Title, body: t.Body, notes: countNotes(t)}
}

// countNotes leaves out the user's own drops and edits, since those need no agent.
func countNotes(t event.Task) int {
	return len(t.Notes) + len(t.Comments) - len(t.CommentsAt(event.Unsent))
}

// takeNotes is for the moment of a claim. Notes reach an agent while it works, but a task's new text does not.
func (h *heard) takeNotes(t event.Task) { h.notes = countNotes(t) }

// isAllOf reports whether the user has neither changed the task nor added a note since.
func (h *heard) isAllOf(t event.Task) bool { return *h == allOf(t) }
