package loop

import (
	"errors"
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
)

// ErrNoRun says that a work tree has no stored run.
var ErrNoRun = errors.New("there is no run in this work tree yet: start one with `ralph`")

// Store is where a work tree's runs are kept.
func Store(repo *gitops.Repo) journal.Store { return journal.At(repo.GitDir, repo.CommonDir) }

// Runs lists the work tree's runs, the one that commands are about first: the live one, else the current branch's, else the latest.
func Runs(repo *gitops.Repo) ([]journal.Run, error) {
	store := Store(repo)
	runs, err := store.Runs()
	switch {
	case err != nil:
		return nil, err
	case len(runs) == 0:
		return nil, ErrNoRun
	case len(runs) == 1 || store.Busy():
		return runs, nil
	}
	branch := repo.CurrentBranch()
	if i := slices.IndexFunc(runs, func(run journal.Run) bool { return run.Branch == branch }); i > 0 {
		runs = slices.Concat(runs[i:i+1], runs[:i], runs[i+1:])
	}
	return runs, nil
}

// LastRun is the first of Runs, with its state.
func LastRun(repo *gitops.Repo) (journal.Run, event.State, error) {
	runs, err := Runs(repo)
	if err != nil {
		return journal.Run{}, event.State{}, err
	}
	state, err := runs[0].State()
	if !Store(repo).Busy() {
		state = state.AtRest()
	}
	return runs[0], state, err
}

// OldRuns lists the runs that are no longer needed: those whose branch is deleted,
// and those that are done and are either merged or not the last one.
func OldRuns(repo *gitops.Repo) ([]journal.Run, error) {
	runs, err := Runs(repo)
	var old []journal.Run
	for i, stored := range runs {
		run, _ := readStoredRun(stored) // a damaged run is an unfinished one
		tip := repo.Tip(stored.Branch)
		base := repo.Tip(run.state.Run.BaseBranch)
		isMerged := tip != "" && base != "" && tip != run.state.Run.Base && repo.IsAncestor(tip, base)
		if tip == "" || run.isDone() && (i > 0 || isMerged) {
			old = append(old, stored)
		}
	}
	return old, err
}

// Delete removes the checkpoints, transcripts and private copies of runs. Their branches stay.
func Delete(repo *gitops.Repo, runs []journal.Run) error {
	unlock, err := Store(repo).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	for _, run := range runs {
		// In this order a failure leaves no run whose checkpoints are gone.
		if err := run.Remove(); err != nil {
			return fmt.Errorf("delete the run on %s: %w", run.Branch, err)
		}
		if err := repo.Refs(run.ID).Delete(); err != nil {
			return fmt.Errorf("delete the checkpoints of the run on %s: %w", run.Branch, err)
		}
	}
	return nil
}
