package ui

import "ralph/loop/event"

// exits are the ways in which the user leaves the cockpit: with the run, or without it.
type exits struct {
	run        *runState
	tie        Tie
	done       *completion
	send       func(event.Command)
	openDialog func(dialog)
}

func (e *exits) quitHint() string {
	switch {
	case e.run.stopping:
		return "stop now"
	case e.tie == Guest:
		return "leave"
	}
	return "quit"
}

func (e *exits) quit() {
	if e.tie == Guest && !e.run.stopping {
		e.leave()
		return
	}
	e.stop()
}

func (e *exits) leave() { e.done.finish(nil) }

func (e *exits) stop() {
	e.send(event.Stop{Now: e.run.stopping})
	e.run.markStopping()
}

func (e *exits) whyNotLeave() string {
	if e.tie == SameProcess {
		return "The demo ends with its screen."
	}
	return e.run.whyNoCommands()
}

func (e *exits) leaveHint() string { return textIf(e.tie == Owner && e.run.End == nil, "background") }

func (e *exits) stopHint() string { return textIf(e.tie == Guest && e.run.End == nil, "stop") }

func (e *exits) askToStop() {
	const detail = "Its work is saved in a checkpoint, and it ends in every terminal."
	e.openDialog(newConfirmDialog("Stop the run?", detail, "stop it", func(yes bool) {
		if yes {
			e.stop()
		}
	}))
}
