package look

import "ralph/loop/event"

// Tokens is the count that limits apply to. It does not pass for whole if an agent has not reported all that it used.
func Tokens(spent event.Tokens) string {
	switch {
	case !spent.Incomplete:
		return Count(spent.Counted())
	case spent.Counted() == 0:
		return "unknown"
	}
	return "at least " + Count(spent.Counted())
}
