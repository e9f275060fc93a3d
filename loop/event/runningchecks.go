package event

// RunningChecks holds the name of the check that runs for each task, and under "" the run's own.
// The start of a check is output and no part of the run's state, so it is kept track of apart.
type RunningChecks map[string]string

// Observe takes in the run's next event.
func (r RunningChecks) Observe(e Event) {
	switch body := e.Body.(type) {
	case CheckStarted:
		r[e.Task] = body.Name
	// A check that ends with its iteration, its task or the run has no result.
	case CheckFinished, IterationEnded, TaskEnded:
		delete(r, e.Task)
	case RunEnded, RolledBack, Held:
		clear(r)
	}
}
