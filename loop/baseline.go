package loop

import (
	"context"
	"slices"
	"time"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/recorder"
	"ralph/loop/verify"
)

// baselineHeadStart is how long the first task waits for the checks before it. One that lacks a program or a file
// mostly fails within that time, and the run can then deal with it before a token is spent.
const baselineHeadStart = 500 * time.Millisecond

// baseline runs the checks before the tasks. In a project's first run, the user then says which to keep.
// onSlow is called if tasks may start meanwhile. needsCheckout says why the project does not work in a workspace, or is "".
func (j *jobs) baseline(ctx context.Context, onSlow func()) (needsCheckout string, err error) {
	began := time.Now()
	offer := &checkOffer{options: j.startup.options, spaces: j.spaces, checks: j.checks, user: j.user, recorder: j.recorder}
	err = j.spaces.WithCommit(ctx, j.recorder.Current().Commit, func(bench verify.Bench) error {
		files := bench.Files()
		j.checks.Learn(files.Root)
		// The session for this workspace's first task is made while the checks run.
		runner := j.startup.runner
		runner.Agent.Prepare(runner.Prompts.ExecutorSpec(files.Root, j.recorder.Run().Model, nil))
		if !offer.isDue() {
			defer j.watchBaseline(ctx, bench, onSlow)()
		}
		results, err := j.checks.Baseline(ctx, bench)
		offer.list.note(results)
		return err
	})
	if j.worksInPlace() {
		err = j.importCommitDuringChecks(err)
	} else {
		needsCheckout, err = j.whyCheckoutIsNeeded(ctx, err)
	}
	if err != nil || needsCheckout != "" {
		return needsCheckout, err
	}
	if err := offer.makeIfDue(ctx); err != nil {
		return "", err
	}
	j.checks.WarnIfNothingVerifies()
	// Quick checks have left the user no time to change anything since the plan was read.
	if j.worksInPlace() || time.Since(began) < baselineHeadStart {
		return "", nil
	}
	return "", j.importEditsDuringChecks()
}

// importEditsDuringChecks takes in what the user has done while the first checks ran, before any task gets its turn.
func (j *jobs) importEditsDuringChecks() error {
	if err := j.spaces.Follower.SyncAnyway(); err != nil {
		return err
	}
	j.plans.DropUnlistedTasksAhead()
	return nil
}

// watchBaseline calls onSlow after the head start, unless a check has failed by then or stop has been called.
func (j *jobs) watchBaseline(ctx context.Context, bench verify.Bench, onSlow func()) (stop func()) {
	decided := make(chan struct{})
	timer := time.AfterFunc(baselineHeadStart, func() {
		defer close(decided)
		// The first prompt is better for having the output of a red check.
		isRed := recorder.Read(j.recorder, func(s *event.State) bool {
			return slices.ContainsFunc(s.Checks, func(c event.CheckFinished) bool { return !c.OK() })
		})
		if !isRed && j.spaces.HasSpareWorkspace(ctx, bench) {
			onSlow()
		}
	})
	return func() {
		if !timer.Stop() {
			<-decided
		}
	}
}

// importCommitDuringChecks is for the checkout, where a commit that was made meanwhile is no task's. It is imported
// only once, since that starts the checks again, and it may be one of them that commits.
func (j *jobs) importCommitDuringChecks(baselineErr error) error {
	if baselineErr == nil && j.spaces.Checkout.HeadMoved() && j.recorder.FirstTime("a commit during the checks") {
		return j.spaces.Importer.Import(checkpoint.NewFilesStayUntracked)
	}
	return baselineErr
}
