package loop

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/proc"
)

// ErrNoRun says that a work tree has no stored run.
var ErrNoRun = errors.New("there is no run in this work tree yet: start one with `ralph`")

// Store is where a work tree's runs are kept.
func Store(repo *gitops.Repo) journal.Store { return journal.At(repo.GitDir, repo.CommonDir) }

// Runs lists the work tree's runs, the one that commands are about first: the current branch's, else a live one, else the latest.
func Runs(repo *gitops.Repo) ([]journal.Run, error) {
	store := Store(repo)
	runs, err := store.Runs()
	switch {
	case err != nil:
		return nil, err
	case len(runs) == 0:
		return nil, ErrNoRun
	}
	branch := repo.CurrentBranch()
	i := slices.IndexFunc(runs, func(run journal.Run) bool { return run.Branch == branch })
	if i < 0 {
		i = slices.IndexFunc(runs, store.IsLive)
	}
	if i > 0 {
		runs = slices.Concat(runs[i:i+1], runs[:i], runs[i+1:])
	}
	return runs, nil
}

// Found is a stored run as it stands.
type Found struct {
	journal.Run
	// State is at rest unless the run is live.
	State event.State
	// Holder is the process that has the run. It is nil unless that is live.
	Holder *journal.Holder
	// Died says that its last process ended without a word, as after a kill or a power cut.
	Died bool
	// DiedInTask says that a task was at work then, whose work only a resumed run saves.
	DiedInTask bool
}

// Look reads how a stored run stands.
func Look(repo *gitops.Repo, stored journal.Run) (Found, error) {
	// A run that ends between the two readings must not look as if it had died.
	holder, isHeld := Store(repo).HolderOf(stored.Branch)
	state, err := stored.State()
	if isHeld && holder.Run == stored.ID {
		return Found{Run: stored, State: state, Holder: &holder}, err
	}
	died := state.End == nil
	diedInTask := died && state.Count(event.Running) > 0
	return Found{Run: stored, State: state.AtRest(), Died: died, DiedInTask: diedInTask}, err
}

// Find looks at the run that the user means by an id or a branch. Without a name that is
// the current branch's run, else the only live one, else the latest.
func Find(repo *gitops.Repo, name string) (Found, error) {
	isNamed := func(run journal.Run) bool { return run.ID == name || run.Branch == name }
	runs, err := Runs(repo)
	if name != "" && !slices.ContainsFunc(runs, isNamed) {
		elsewhere, _ := Store(repo).RunsElsewhere() // What cannot be read is in err already.
		if i := slices.IndexFunc(elsewhere, isNamed); i >= 0 {
			return Found{}, fmt.Errorf("the run on %s belongs to %s: type this there; `git worktree list` shows where that is", elsewhere[i].Branch, WorkTreeOf(elsewhere[i]))
		}
	}
	if err != nil {
		return Found{}, err
	}
	if name != "" {
		i := slices.IndexFunc(runs, isNamed)
		if i < 0 {
			return Found{}, fmt.Errorf("no run has the id or the branch %q: `ralph runs` lists them", name)
		}
		return Look(repo, runs[i])
	}
	if runs[0].Branch != repo.CurrentBranch() {
		if err := requireOneLive(Store(repo), runs); err != nil {
			return Found{}, err
		}
	}
	return Look(repo, runs[0])
}

// WorkTreeOf says in words which of the repository's work trees a run was started in.
func WorkTreeOf(run journal.Run) string {
	if run.WorkTree == "." {
		return "the main work tree"
	}
	return "the work tree " + path.Base(run.WorkTree)
}

func requireOneLive(store journal.Store, runs []journal.Run) error {
	var flags []string
	for _, run := range runs {
		if store.IsLive(run) {
			flags = append(flags, "\n  --run "+proc.Quote(run.Branch))
		}
	}
	if len(flags) < 2 {
		return nil
	}
	return errors.New("several runs are live, so name one:" + strings.Join(flags, ""))
}

// IsMerged reports whether a run's branch is merged or squashed into its base.
func IsMerged(repo *gitops.Repo, found *Found) bool {
	started := found.State.Run
	tip := repo.Tip(found.Branch)
	base := repo.Tip(started.BaseBranch)
	return tip != "" && base != "" && tip != started.Base && checkpoint.Contains(repo, base, tip)
}

// OldRuns lists the runs that are no longer needed: those whose branch is deleted,
// and those that are done and are either merged or not the last one.
func OldRuns(repo *gitops.Repo) ([]journal.Run, error) {
	runs, err := Runs(repo)
	var old []journal.Run
	for i, stored := range runs {
		found, _ := Look(repo, stored) // a damaged run is an unfinished one
		if found.Holder == nil && (repo.Tip(stored.Branch) == "" || found.State.IsDone() && (i > 0 || IsMerged(repo, &found))) {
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
