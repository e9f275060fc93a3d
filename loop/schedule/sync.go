package schedule

import (
	"slices"

	"ralph/loop/event"
)

// sync has the base branch merged in.
func (s *step) sync() {
	switch {
	case s.hasJob(End):
		// A hook that waited for its own sync would never end.
		s.refuse("The run is still ending, or its hooks are at work. Type `ralph sync` again once they have ended.")
	case !s.isIdle() || len(s.state.queue) > 0 || !s.state.ended && s.state.hold == nil:
		s.refuse("The run is at work. `ralph pause` holds it after this task, and `ralph wait` waits for its end: then type `ralph sync`.")
	default:
		s.enqueueEvenIfEnded(Job{Kind: Sync})
	}
}

// enqueueEvenIfEnded is for a job that needs the checks. An ended run is started again for that job alone.
func (s *step) enqueueEvenIfEnded(job Job) {
	if !s.state.ended {
		s.enqueue(job)
		return
	}
	job.isAlone = true
	s.enqueue(Job{Kind: Restart, next: &job})
}

// continueAlone follows up a job for which an ended run is started again, or that start, however either has ended.
func (s *step) continueAlone(job Job, err error) {
	switch {
	case job.next != nil && err != nil:
		s.giveUpOn(*job.next)
	case job.next != nil:
		s.state.queue = slices.Insert(s.state.queue, 0, *job.next)
	case !job.isAlone, job.Kind == Amend && err == nil:
	case s.run.Count(event.Pending) > 0:
		// The user has asked for no task, so none starts.
		s.haltRun(&event.Halt{Exit: event.ExitUnfinished, Reason: Verdict(s.run, nil).Reason, Gentle: true})
	default:
		// No task follows, so the final checks are all that the verdict needs.
		s.state.baselineAt = s.run.LastChange()
	}
}

// giveUpOn tells whoever waits for a job that the run could not be started for it.
func (s *step) giveUpOn(job Job) {
	const failure = "the run could not be started"
	checks := slices.Clone(s.run.Checks)
	switch job.Kind {
	case Sync:
		s.record("", event.SyncEnded{Failure: failure, Checks: checks})
	case TakeBack:
		s.record("", event.TakeBackEnded{Failure: failure, Checks: checks})
	default:
		s.warn("Nothing was changed, since " + failure + "." + job.Amendment.WayBack())
	}
}
