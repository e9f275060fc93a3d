package ui

import (
	"fmt"
	"io"

	"github.com/gen2brain/beeep"

	"ralph/loop/event"
)

// notifier returns a function that rings the bell and, if asked, tells the desktop.
func notifier(terminal io.Writer) func(text string, desktop bool) {
	return func(text string, desktop bool) {
		fmt.Fprint(terminal, "\a")
		if desktop {
			// Where there is no desktop this fails, and the bell has to do.
			_ = beeep.Notify("Ralph", text, "")
		}
	}
}

// alertFor is the notification that an event calls for, or "".
func alertFor(e event.Event, run *runState) string {
	switch body := e.Body.(type) {
	case event.PhaseChanged:
		return textIf(body.Phase == event.PhaseApproval, "A task waits for your approval")
	case event.TaskEnded:
		return textIf(body.Status == event.WaitsForYes, "A task waits for your yes to a deletion")
	case event.Held:
		return textIf(run.Hold == nil, "The run is paused and waits for you")
	case event.Asked:
		return "Ralph has a question for you"
	case event.RunEnded:
		stoppedByUser := run.stopping || body.Exit == event.ExitInterrupted
		return textIf(!stoppedByUser, "The run has ended: "+run.tally())
	}
	return ""
}
