package phrase

import "ralph/loop/event"

// Retry says where a retried task starts, and with which model if the user has named one.
func Retry(retried event.Retried) string {
	text := "from scratch"
	if retried.Work > 0 {
		text = "from its latest work"
	}
	if retried.Model != "" {
		text += ", with " + retried.Model
	}
	return text
}
