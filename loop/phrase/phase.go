package phrase

import "ralph/loop/event"

// Phase is what a running task is at, for a person.
func Phase(phase event.Phase) string {
	if phase == event.PhaseQueued {
		return "waiting for its turn"
	}
	return string(phase)
}
