package phrase

import "ralph/loop/event"

// UnsentComments counts those that the user has written on a task and not sent, as in "2 comments". It is "" for none.
func UnsentComments(task *event.Task) string {
	unsent := len(task.CommentsAt(event.Unsent))
	if unsent == 0 {
		return ""
	}
	return Count(unsent, "comment")
}
