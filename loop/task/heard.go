package task

import (
	"ralph/loop/event"
	"ralph/loop/recorder"
)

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

// isAllOf reports whether the user has neither changed the task nor added a note since.
func (h *heard) isAllOf(t event.Task) bool { return *h == allOf(t) }

// noteTracker knows which notes the model of one conversation has seen. A note is put before the model's next request,
// so the request that is under way when it comes, which may be the one that makes the claim, does not have it.
// Only the goroutine that works with the executor may use it.
type noteTracker struct {
	task     string
	recorder *recorder.Recorder

	// inNextRequest counts the notes that had been sent before the model's present or next request could begin.
	inNextRequest int
	// seen counts those that the model had when it last answered.
	seen int
	// hasMissedOne says that a note came when the prompt was written and the conversation took no notes yet.
	hasMissedOne bool
}

func (n *noteTracker) count() int { return countNotes(n.recorder.Task(n.task)) }

// begin is for when the conversation starts to take notes. Its prompt has so many.
func (n *noteTracker) begin(inPrompt int) {
	n.inNextRequest = inPrompt
	n.seen = inPrompt
	n.hasMissedOne = n.count() != inPrompt
}

// beforeRequest is for a moment at which no request is under way.
func (n *noteTracker) beforeRequest() {
	if !n.hasMissedOne {
		n.inNextRequest = n.count()
	}
}

// watching returns emit for the executor's output, from which it learns when a request ends and when the next may begin.
func (n *noteTracker) watching(emit func(event.Body)) func(event.Body) {
	return func(body event.Body) {
		switch body.(type) {
		case event.Used:
			n.seen = n.inNextRequest
			n.beforeRequest()
		case event.ToolFinished:
			n.beforeRequest()
		}
		emit(body)
	}
}
