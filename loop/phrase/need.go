package phrase

import (
	"fmt"

	"ralph/loop/event"
)

// Need says in one line what waits for a person, without its reason.
func Need(need event.Need) string {
	switch {
	case need.Task == nil && need.Kind == event.NeedsAnswer:
		return "The run has a question"
	case need.Task == nil:
		return "The run is paused"
	}
	predicates := map[event.NeedKind]string{
		event.NeedsAnswer:    "has a question",
		event.NeedsApproval:  "waits for your approval",
		event.NeedsYes:       "waits for your yes to a deletion",
		event.NeedsRetry:     "has failed",
		event.NeedsJudgement: "is for you to judge",
	}
	return fmt.Sprintf("Task %d %s: %s", need.Task.Number, predicates[need.Kind], need.Task.Title)
}
