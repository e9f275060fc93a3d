package event

import "slices"

// RunningChecks holds the names of the checks that run for each task, and under "" the run's own. The one that has run longest is first.
// The start of a check is output and no part of the run's state, so it is kept track of apart.
// Its lists are never changed in place, so a copy of the map is a snapshot.
type RunningChecks map[string][]string

// Observe takes in the run's next event.
func (r RunningChecks) Observe(e Event) {
	switch body := e.Body.(type) {
	case CheckStarted:
		r[e.Task] = append(r.without(e.Task, body.Name), body.Name)
	case CheckFinished:
		r[e.Task] = r.without(e.Task, body.Name)
	case CheckStopped:
		r[e.Task] = r.without(e.Task, body.Name)
	// A check that ends with its iteration, its task or the run has no result.
	case IterationEnded, TaskEnded:
		delete(r, e.Task)
	case RunEnded, RolledBack, Held:
		clear(r)
	}
}

func (r RunningChecks) without(task, name string) []string {
	return slices.DeleteFunc(slices.Clone(r[task]), func(running string) bool { return running == name })
}
