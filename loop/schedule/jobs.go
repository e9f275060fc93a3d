package schedule

import (
	"errors"
	"slices"

	"ralph/loop/event"
)

func (s *step) enqueue(job Job) { s.state.queue = append(s.state.queue, job) }

// hasJob reports whether a job of that kind is at work or waits.
func (s *step) hasJob(kind JobKind) bool {
	isOfKind := func(job Job) bool { return job.Kind == kind }
	return s.state.job != nil && isOfKind(*s.state.job) || slices.ContainsFunc(s.state.queue, isOfKind)
}

func (s *step) startJob(job Job) {
	s.state.job = &job
	s.do(StartJob{Job: job})
}

// startQueuedJob starts the job that has waited longest. Nothing else is at work.
func (s *step) startQueuedJob() {
	job := s.state.queue[0]
	s.state.queue = s.state.queue[1:]
	if job.Kind == RollBack {
		aimed, refusal := s.aim(job)
		if refusal != "" {
			s.warn(refusal)
			return
		}
		job = aimed
	}
	s.startJob(job)
}

func (s *step) jobFinished(result JobFinished) {
	job := *s.state.job
	s.state.job = nil
	s.state.baselineIsSlow = false
	defer s.continueAlone(job, result.Err)
	if result.Err != nil {
		s.jobFailed(job, result.Err)
		return
	}
	switch job.Kind {
	case FinalChecks:
		s.state.checks = result.Checks
		s.holdBeforeFollowUps()
	case ImportEdits:
		if job.releases && s.state.hold != nil && !s.hasJob(RollBack) {
			s.state.hold = nil
			s.record("", event.Released{})
		}
	case RollBack:
		s.rolledBack(job)
	case Restart:
		s.state.ended = false
		s.state.timeWarned = false
		if job.retry != nil {
			s.retryAfterRestart(*job.retry)
		}
		if s.state.stopping {
			s.haltRun(event.Interrupted)
		}
	case Sync, FallBack:
		s.forgetChecks()
	case Amend:
		s.landAmended(job.Task)
	case TakeBack:
		s.forgetChecks()
		if result.TookBack {
			s.holdAfterTakeBack(job.Task)
		}
	case Baseline:
		if result.NeedsCheckout != "" {
			s.enqueue(Job{Kind: FallBack, Reason: result.NeedsCheckout})
		}
	case SetAside, ReloadPlan, End:
	}
}

func (s *step) rolledBack(job Job) {
	s.forgetChecks()
	s.state.failures = 0
	s.holdAfterRollback(job)
	if job.rejection == nil {
		return
	}
	if job.work > 0 {
		s.record(job.rejection.task, event.TaskReopened{From: job.work})
	}
	s.rework(*job.rejection)
}

// jobFailed ends the run if the job was its own. If the user asked for the job, they are told, and the run keeps waiting.
func (s *step) jobFailed(job Job, err error) {
	s.forgetChecks()
	switch job.Kind {
	case Baseline, FallBack, FinalChecks, SetAside:
		s.haltFor(err)
	case ImportEdits, ReloadPlan, RollBack, Restart, End, Sync, Amend, TakeBack:
		if !errors.Is(err, event.Interrupted) {
			s.warn(err.Error())
		}
	}
}

// forgetChecks has the checks run again before the next task, and before the verdict.
func (s *step) forgetChecks() {
	s.state.baselineAt = ""
	s.state.concluded = false
}

// haltFor ends the run on an error, unless that only says that work was stopped for a rollback.
func (s *step) haltFor(err error) {
	if err != nil && !errors.Is(err, event.ErrRollingBack) {
		s.haltRun(event.HaltFor(err))
	}
}

// haltRun ends the run once its work has stopped. The first reason holds, unless it would have let that work finish.
func (s *step) haltRun(halt *event.Halt) {
	if s.state.ended {
		return
	}
	if first := s.state.halt; first == nil || first.Gentle && !halt.Gentle {
		s.state.halt = halt
	}
	if !halt.Gentle {
		s.cancelWork(halt)
	}
}

func (s *step) cancelWork(cause error) {
	for _, task := range s.tasksAtWork() {
		s.do(CancelTask{Task: task, Cause: cause})
	}
	if s.state.job != nil {
		s.do(CancelJob{Cause: cause})
	}
}

// end closes the run. Nothing is at work.
func (s *step) end(ending event.RunEnded) {
	s.state.ended = true
	s.state.halt = nil
	s.state.focus = focus{}
	s.state.hold = nil
	s.state.failures = 0
	s.forgetChecks()
	s.startJob(Job{Kind: End, Ending: ending})
}

// ObeysUser reports whether a job is at work, or waits, that a command has asked for. Until that is over, the
// run's state is the one from before the command. A sync or a take-back does not count, since its events say when it is over.
func (s State) ObeysUser() bool {
	return s.job != nil && s.job.obeysUser() || slices.ContainsFunc(s.queue, Job.obeysUser)
}

// IsEnding reports whether the run is recording its end, and so waits for the user's hooks.
func (s State) IsEnding() bool { return s.job != nil && s.job.Kind == End }

// FailureOfCommand is the error of a job that has just returned, if a command has asked for that job.
func (s State) FailureOfCommand(result JobFinished) error {
	if s.job == nil || !s.job.obeysUser() {
		return nil
	}
	return result.Err
}

func (j Job) obeysUser() bool {
	return j.Kind == Restart || j.Kind == RollBack || j.Kind == Amend || j.releases
}
