package loop

import (
	"context"
	"errors"
	"fmt"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/proc"
	"ralph/loop/recorder"
)

// Drift is how a run's branch stands to its base branch.
type Drift = checkpoint.Drift

// DriftOf compares a run with its base branch as that is now.
func DriftOf(repo *gitops.Repo, state *event.State) Drift { return checkpoint.DriftOf(repo, state) }

// commandFor is a command line for a run, in backquotes.
func commandFor(verb string, state *event.State) string {
	return "`ralph " + verb + " --run " + proc.Quote(state.Run.Branch) + "`"
}

// requireBranches says why a run can be neither synced nor merged, or is nil.
func requireBranches(repo *gitops.Repo, state *event.State, drift Drift) error {
	branch := state.Run.Branch
	switch {
	case len(state.Checkpoints) == 0:
		return errors.New("the run has not begun: `ralph` starts it")
	case state.Run.NoCommit:
		return errors.New("the run commits nothing (--no-commit), so its work is in your checkout: look at it with `git status`, and commit it yourself")
	case repo.Tip(branch) == "":
		return fmt.Errorf("the branch %s is gone: `git branch %s %.12s` brings it back", branch, proc.Quote(branch), state.Head)
	case drift.Branch == "":
		return fmt.Errorf("the run was not started from another branch, so it has no base: use `git merge` with %s", branch)
	case drift.Tip == "":
		return fmt.Errorf("the run's base, %s, is gone: use `git merge` with %s", drift.Branch, branch)
	case drift.Common == "":
		return fmt.Errorf("%s and %s have no commit in common: use `git cherry-pick` for the run's commits", drift.Branch, branch)
	}
	return nil
}

// CanSync says why a run cannot be synced, or is nil.
func CanSync(repo *gitops.Repo, state *event.State, drift Drift) error {
	if err := requireBranches(repo, state, drift); err != nil || !drift.HasMoved() {
		return err
	}
	if task, _ := state.Unfinished(); task != "" {
		return fmt.Errorf("a task's unfinished work is in your checkout: let %s finish it first", commandFor("run", state))
	}
	if state.NeedsCheckout {
		return errors.New("the project's checks do not work outside your checkout: " + SyncByHand(state))
	}
	return nil
}

// SyncByHand says how the user does what a sync could not.
func SyncByHand(state *event.State) string {
	return fmt.Sprintf("`git switch %s && git merge %s` does it by hand, and %s then checks the result", proc.Quote(state.Run.Branch), proc.Quote(state.Run.BaseBranch), commandFor("run", state))
}

// sync merges the base branch in, and records how that has ended. If the merge does not land, the run is as it was.
func (j *jobs) sync(ctx context.Context) {
	defer j.dropPreparedSessions()
	err := j.importEdits()
	ended := event.SyncEnded{Checks: j.checkResults()}
	if err == nil {
		err = j.mergeBase(ctx, &ended)
	}
	if err != nil {
		// The base may have brought checks that the run's own tree cannot pass.
		j.checks.Forget()
		ended.Failure = err.Error()
		j.recorder.Warn("", "The sync has failed: "+ended.Failure)
	}
	j.recorder.Emit("", ended)
}

// mergeBase gives ended the results on the merge, once that has landed.
func (j *jobs) mergeBase(ctx context.Context, ended *event.SyncEnded) error {
	repo := j.startup.options.Repo
	state := j.recorder.State()
	drift := DriftOf(repo, &state)
	if err := CanSync(repo, &state, drift); err != nil || !drift.HasMoved() {
		return err
	}
	if err := requireCheckoutCaughtUp(&state); err != nil {
		return err
	}
	j.recorder.Notice("", "Merging "+drift.Branch+" in a workspace: "+drift.String()+".")
	draft, err := j.spaces.Mainline.DraftSync(drift)
	if err != nil {
		return err
	}
	merge, err := j.startup.runner.VerifyMerge(ctx, j.spaces, draft)
	if err != nil {
		return err
	}
	results := j.checkResultsOn(merge.Commit.Tree)
	if err := j.spaces.Mainline.LandSync(draft, merge.Commit, merge.Checks); err != nil {
		return err
	}
	ended.Checks = results
	j.followLandedDraft("The merge has landed")
	return nil
}

// noteDrift tells the user if the base branch has moved, once for each of its commits.
func noteDrift(repo *gitops.Repo, rec *recorder.Recorder) {
	state := rec.State()
	drift := DriftOf(repo, &state)
	if drift.HasMoved() && !state.Run.NoCommit && rec.FirstTime("the base at "+drift.Tip) {
		rec.Notice("", fmt.Sprintf("The base has moved: %s. %s brings the run up to date.", drift, commandFor("sync", &state)))
	}
}
