package loop

import (
	"context"
	"fmt"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/notify"
	"ralph/loop/planstore"
	"ralph/loop/proc"
	"ralph/loop/question"
	"ralph/loop/recorder"
	"ralph/loop/schedule"
	"ralph/loop/task"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

// jobs does the work that the scheduler asks for, by calling the part that it belongs to.
type jobs struct {
	startup  *startup
	spaces   *workspace.Provider
	checks   *verify.Checks
	user     *question.Desk
	notifier *notify.Notifier
	recorder *recorder.Recorder
	plans    *planstore.Store
	tag      string
}

func (j *jobs) runTask(ctx context.Context, start schedule.StartTask, control *task.Control) error {
	open := func(request workspace.Request) (task.Workspace, error) {
		if start.InPlace {
			return j.spaces.OpenInPlace(request), nil
		}
		return j.spaces.OpenWorktree(request)
	}
	return j.startup.runner.Run(ctx, task.Assignment{Task: start.Task, Open: open, NeedsApproval: start.NeedsApproval, Control: control})
}

// run does a job. After the final checks it returns their names.
func (j *jobs) run(ctx context.Context, job schedule.Job) (checks []string, err error) {
	switch job.Kind {
	case schedule.Baseline:
		err = j.baseline(ctx)
	case schedule.FinalChecks:
		checks = j.checks.Names()
		err = j.finalChecks(ctx)
	case schedule.SetAside:
		err = j.spaces.Rewinder.SetAside(job.Task, func() error { return nil })
	case schedule.ImportEdits:
		err = j.importEdits()
	case schedule.ReloadPlan:
		// A stored run that has only been opened has not read its plan, and does so when it starts.
		if j.plans.Current() != nil {
			err = j.plans.Reload()
		}
	case schedule.RollBack:
		err = j.rollBack(job)
	case schedule.Restart:
		err = j.startup.again(ctx, j.confirmOnScreen)
	case schedule.End:
		j.end(job.Ending)
	}
	return checks, err
}

func (j *jobs) confirmOnScreen(ctx context.Context, title, detail string) (bool, error) {
	return j.user.Confirm(ctx, "", title, detail), nil
}

func (j *jobs) baseline(ctx context.Context) error {
	checkout := j.spaces.Checkout
	// The first task's session is made while the checks run.
	if run := j.recorder.Run(); run.Parallel == 1 {
		runner := j.startup.runner
		runner.Agent.Prepare(runner.Prompts.ExecutorSpec(checkout.Files().Root, run.Model, nil))
	}
	if err := j.checks.Baseline(ctx, checkout.Files()); err != nil {
		return err
	}
	// A commit that was made meanwhile is no task's. It is imported only once, since
	// that starts the checks again, and it may be one of them that commits.
	if checkout.HeadMoved() && j.recorder.FirstTime("a commit during the checks") {
		return j.spaces.Importer.Import(checkpoint.NewFilesStayUntracked)
	}
	return nil
}

func (j *jobs) finalChecks(ctx context.Context) error {
	if err := j.checks.Final(ctx, j.spaces.Checkout.Files()); err != nil {
		return err
	}
	// A task that was added since the last claim keeps the run from ending.
	added, err := j.plans.HasNewTasks()
	if err != nil || !added {
		return err
	}
	return j.spaces.Importer.Import(checkpoint.NewFilesStayUntracked)
}

func (j *jobs) importEdits() error {
	// A rollback that failed half way has left files that are not the user's edits.
	if err := j.startup.recovery.Recover(); err != nil {
		return err
	}
	defer j.dropPreparedSessions()
	return j.spaces.Importer.Import(checkpoint.NewFilesAreEdits)
}

func (j *jobs) rollBack(job schedule.Job) error {
	defer j.dropPreparedSessions()
	err := j.startup.beforeRollback()
	if err == nil {
		err = j.spaces.Rewinder.RollBack(job.Checkpoint, job.Undo)
	}
	if err != nil {
		return fmt.Errorf("the rollback did not go through, and nothing is lost: %w", err)
	}
	return nil
}

// dropPreparedSessions is for when the instruction files in the checkout may have changed.
func (j *jobs) dropPreparedSessions() {
	if runner := j.startup.runner; runner != nil {
		runner.Agent.DropPrepared()
	}
}

// end closes the run. Nothing that it has started outlives that.
func (j *jobs) end(ending event.RunEnded) {
	j.startup.runner.Agent.Close()
	j.endProcesses()
	j.spaces.Tidy()
	j.recorder.Emit("", ending)
	j.notifier.Wait()
}

func (j *jobs) endProcesses() { proc.Reap(j.tag) }
