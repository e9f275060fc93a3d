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

func (j *jobs) runTask(ctx context.Context, assignment task.Assignment, inPlace bool) error {
	assignment.Open = func(request workspace.Request) (task.Workspace, error) {
		if inPlace {
			return j.spaces.OpenInPlace(request)
		}
		return j.spaces.OpenPrivate(request)
	}
	return j.startup.runner.Run(ctx, assignment)
}

// run does a job. tell gives the scheduler an input meanwhile.
func (j *jobs) run(ctx context.Context, job schedule.Job, tell func(schedule.Input)) (result schedule.JobFinished, err error) {
	switch job.Kind {
	case schedule.Baseline:
		result.NeedsCheckout, err = j.baseline(ctx, func() { tell(schedule.BaselineIsSlow{}) })
	case schedule.FallBack:
		err = j.fallBack(ctx, job.Reason)
	case schedule.FinalChecks:
		err = j.finalChecks(ctx)
		result.Checks = j.checks.Names()
	case schedule.SetAside:
		err = j.spaces.Rewinder.SetAside(job.Task, nil)
	case schedule.ImportEdits:
		err = j.importEdits()
	case schedule.ReloadPlan:
		err = j.reloadPlan()
	case schedule.RollBack:
		err = j.rollBack(job)
	case schedule.Sync:
		j.sync(ctx)
	case schedule.Amend:
		err = j.amend(job)
	case schedule.TakeBack:
		result.TookBack = j.takeBack(ctx, job.Task)
	case schedule.Restart:
		err = j.startup.again(ctx, j.confirmOnScreen, job.Renews)
	case schedule.End:
		j.end(job.Ending)
	}
	return result, err
}

func (j *jobs) confirmOnScreen(ctx context.Context, title, detail string) (bool, error) {
	return j.user.Confirm(ctx, "", title, detail), nil
}

func (j *jobs) worksInPlace() bool { return recorder.Read(j.recorder, (*event.State).WorksInPlace) }

func (j *jobs) finalChecks(ctx context.Context) error {
	// A clone gets the branch's commit. The run's own tree may have edits to the plan beside that.
	commit := j.recorder.Head()
	if j.recorder.Run().NoCommit {
		commit = j.recorder.Current().Commit
	}
	err := j.spaces.WithCommit(ctx, commit, func(bench verify.Bench) error {
		j.checks.Learn(bench.Files().Root)
		reviewer := j.startup.runner.Verifier.Reviewer
		if err := j.checks.Final(ctx, bench); err != nil || reviewer == nil {
			return err
		}
		return reviewer.ReviewBranch(ctx, bench.Files(), commit)
	})
	if err != nil {
		return err
	}
	if !j.worksInPlace() {
		// If the user has done anything since the last task, the scheduler runs the checks and any new task before it ends the run.
		return j.spaces.Follower.Sync()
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
	if j.worksInPlace() {
		return j.spaces.Importer.Import(checkpoint.NewFilesAreEdits)
	}
	j.spaces.Pool.Refresh()
	return j.spaces.Follower.Sync()
}

// reloadPlan reads the plan of a run that has ended. A stored one that has only been opened does so when it starts.
func (j *jobs) reloadPlan() error {
	switch {
	case j.plans.Current() == nil:
		return nil
	case j.worksInPlace():
		return j.plans.Reload()
	}
	return j.spaces.Follower.Sync()
}

func (j *jobs) rollBack(job schedule.Job) error {
	defer j.dropPreparedSessions()
	defer j.checks.Forget()
	err := j.startup.beforeRollback()
	switch {
	case err != nil:
	case j.worksInPlace():
		err = j.spaces.Rewinder.RollBack(job.Checkpoint, job.Undo)
	default:
		err = j.spaces.Mainline.RollBack(job.Checkpoint, job.Undo)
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
	noteDrift(j.startup.options.Repo, j.recorder)
	j.recorder.Emit("", ending)
	j.notifier.Wait()
}

func (j *jobs) endProcesses() { proc.Reap(j.tag) }
