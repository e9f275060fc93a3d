package schedule

import (
	"errors"
	"slices"

	"ralph/loop/event"
)

// Job is work that needs the user's checkout to itself. No other job runs beside it, and no task but beside a slow Baseline.
type Job struct {
	Kind JobKind
	// Task is the task to set aside, to amend or to take back.
	Task      string
	Amendment event.Amendment
	// Checkpoint is where a rollback goes, and Undo says that it takes an earlier one back.
	Checkpoint int
	Undo       bool
	// Renews says that a restart gives the run new budgets, and opens its failed tasks again.
	Renews bool
	// Reason says why the run falls back.
	Reason string
	// Ending is how the run ends.
	Ending event.RunEnded

	// releases says that the run goes on once the user's edits are imported.
	releases bool
	// next is the job that a restart is for, or nil. That one isAlone: the run was started for it, and for no task.
	next    *Job
	isAlone bool
	// rejection is what the user has against the task that a rollback takes back.
	rejection *rejection
	// work is the checkpoint that the rejected task goes on from, or 0 if the rollback leaves its work in the checkout.
	work int
	// retry is what a restart is for, or nil.
	retry *event.Retry
}

// JobKind is what a job does.
type JobKind int

// The kinds of job.
const (
	Baseline    JobKind = iota // run the checks before the tasks
	FallBack                   // work in the checkout from now on
	FinalChecks                // run the checks after them, and review the whole branch
	SetAside                   // take a task's unfinished work out of the checkout
	ImportEdits                // take in the user's edits, and read the plan again
	ReloadPlan                 // read the plan of an ended run again
	RollBack
	Restart  // start an ended run again
	End      // end the run's processes, and record its ending
	Sync     // merge the base branch in
	Amend    // give a task that is not at work the user's change
	TakeBack // take one task out of the run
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

// HasJobForCommand reports whether a job is at work, or waits, that a command has asked for. Until that is over, the
// run's state is the one from before the command. A sync or a take-back does not count, since its events say when it is over.
func (s State) HasJobForCommand() bool {
	return s.job != nil && s.job.isForCommand() || slices.ContainsFunc(s.queue, Job.isForCommand)
}

// IsEnding reports whether the run is recording its end, and so waits for the user's hooks.
func (s State) IsEnding() bool { return s.job != nil && s.job.Kind == End }

// FailureOfCommand is the error of a job that has just returned, if a command has asked for that job.
func (s State) FailureOfCommand(result JobFinished) error {
	if s.job == nil || !s.job.isForCommand() {
		return nil
	}
	return result.Err
}

func (j Job) isForCommand() bool {
	return j.Kind == Restart || j.Kind == RollBack || j.Kind == Amend || j.releases
}
