package ui

import "ralph/loop/event"

// runningChecks holds the name of the check that runs for each task, and under "" the run's own.
// The start of a check is output and no part of the run's state, so the screen keeps track of it.
type runningChecks map[string]string

func (r runningChecks) observe(e event.Event) {
	switch body := e.Body.(type) {
	case event.CheckStarted:
		r[e.Task] = body.Name
	// A check that ends with its iteration, its task or the run has no result.
	case event.CheckFinished, event.IterationEnded, event.TaskEnded:
		delete(r, e.Task)
	case event.RunEnded, event.RolledBack, event.Held:
		clear(r)
	}
}
