package checkpoint

import (
	"fmt"
	"slices"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// warnOfMissingWork names the done tasks whose work has left the run's tree since a checkpoint, as it does when the user resets
// the branch and the plan keeps its marks. The marks stand, since the user may be about to commit that work in their own way.
func (f *Follower) warnOfMissingWork(since event.Checkpoint) error {
	current := f.recorder.Current()
	if !f.commits || current.N == since.N {
		return nil
	}
	changed, err := f.repo.ChangedPaths(since.Commit, current.Commit)
	changed = slices.DeleteFunc(changed, f.plans.Files().Has)
	if err != nil || len(changed) == 0 {
		return err
	}
	state := f.recorder.State()
	for _, t := range state.Tasks {
		landed := state.Checkpoint(t.Latest)
		if t.Status != event.Done || landed == nil || landed.Kind != event.AtTask || f.repo.IsAncestor(landed.Commit, f.recorder.Head()) {
			continue
		}
		missing, err := f.missingWork(landed.Commit, current.Commit)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(missing, func(path string) bool { return slices.Contains(changed, path) }) {
			const text = "Task %d is marked done, but the branch lacks its work on %s, so later tasks do not see that. Commit it, or take the mark out of the plan to have the task done again."
			f.recorder.Warn("", fmt.Sprintf(text, t.Number, phrase.List(missing)))
		}
	}
	return nil
}

// missingWork lists the files that a task's commit changed, and that a tree has as they were before it.
func (f *Follower) missingWork(landed, tree string) ([]string, error) {
	commit, err := f.repo.ReadCommit(landed)
	if err != nil {
		return nil, err
	}
	work, err := f.repo.ChangedPaths(commit.Parent, landed)
	if err != nil {
		return nil, err
	}
	differing, err := f.repo.ChangedPaths(commit.Parent, tree)
	return slices.DeleteFunc(work, func(path string) bool { return f.plans.Files().Has(path) || slices.Contains(differing, path) }), err
}
