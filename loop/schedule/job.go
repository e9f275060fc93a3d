package schedule

import "ralph/loop/event"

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
