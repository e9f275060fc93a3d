package phrase

import "ralph/loop/event"

// Agent is an agent's name in a sentence. An event that names none means Copilot.
func Agent(name string) string {
	if name == "" || name == "copilot" {
		return "Copilot"
	}
	return event.Printable(name)
}
