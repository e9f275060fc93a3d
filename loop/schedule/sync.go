package schedule

import (
	"slices"

	"ralph/loop/event"
)

// sync has the base branch merged in. An ended run is started again for that alone.
func (s *step) sync() {
	switch {
	case s.hasJob(End):
		// A hook that waited for its own sync would never end.
		s.refuse("The run is still ending, or its hooks are at work. Type `ralph sync` again once they have ended.")
	case !s.isIdle() || len(s.state.queue) > 0 || !s.state.ended && s.state.hold == nil:
		s.refuse("The run is at work. `ralph pause` holds it after this task, and `ralph wait` waits for its end: then type `ralph sync`.")
	case s.state.ended:
		s.enqueue(Job{Kind: Restart, forSync: true})
	default:
		s.enqueue(Job{Kind: Sync})
	}
}

// continueSync follows up a job that is part of a sync, however that job has ended.
func (s *step) continueSync(job Job, err error) {
	switch {
	case !job.forSync:
	case job.Kind == Restart && err != nil:
		s.record("", event.SyncEnded{Failure: "the run could not be started", Checks: slices.Clone(s.run.Checks)})
	case job.Kind == Restart:
		s.state.queue = slices.Insert(s.state.queue, 0, Job{Kind: Sync, forSync: true})
	case s.run.Count(event.Pending) > 0:
		// The user has asked for no task, so none starts.
		s.haltRun(&event.Halt{Exit: event.ExitUnfinished, Reason: Verdict(s.run, nil).Reason, Gentle: true})
	default:
		// No task follows, so the final checks are all that the verdict needs.
		s.state.baselineAt = s.run.LastChange()
	}
}
