package checkpoint

import (
	"slices"

	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
)

// A run that starts without the checkout leaves the user on their own branch, its home. The plan that they see
// there never gets the run's marks, but it is the one that they edit, so their edits to it count.

// observeUncommitted is a tree with those of the paths that have uncommitted changes in the checkout.
// What is committed there may be another run's, such as its PROGRESS.md.
func (f *Follower) observeUncommitted(tree string, paths []string) (string, error) {
	head, err := f.repo.ReadCommit("HEAD")
	if err != nil {
		return f.repo.Observe(tree, paths) // Nothing is committed yet.
	}
	seen, err := f.repo.Observe(head.ID, paths)
	if err != nil {
		return "", err
	}
	uncommitted, err := f.repo.ChangedPaths(head.ID, seen)
	if err != nil {
		return "", err
	}
	return f.repo.Overlay(tree, seen, uncommitted)
}

// noteHome records the branch that the user is on, and the plan as they have it there.
func (f *Follower) noteHome() error {
	start := f.recorder.Current().Commit
	seen, err := f.repo.Observe(start, f.plans.Files().InGit())
	if err != nil {
		return err
	}
	return f.recordHome(seen, start)
}

// recordHome gives a tree with the user's plan a commit, which builds on parent.
func (f *Follower) recordHome(tree, parent string) error {
	saved, err := f.timeline.Keep(tree, "the plan in your checkout", parent)
	if err != nil {
		return err
	}
	f.recorder.Emit("", event.HomeSeen{Home: event.Home{Branch: f.repo.CurrentBranch(), Files: saved.Commit()}})
	return nil
}

// importEditsFromHome takes in what the user has changed in the plan there since it was last seen.
func (f *Follower) importEditsFromHome() error {
	home := recorder.Read(f.recorder, func(s *event.State) event.Home { return s.Home })
	if home.Branch == "" || home.Branch != f.repo.CurrentBranch() {
		return nil
	}
	read, err := f.plans.Read()
	if err != nil {
		return nil // A plan that is half saved, or gone from there, is no edit. The run has its own.
	}
	// The logs there tell of other runs.
	paths := slices.DeleteFunc(slices.Concat(f.plans.Files().InGit(), read.Files.InGit()), planstore.IsLog)
	seen, err := f.repo.Observe(home.Files, paths)
	if err != nil {
		return err
	}
	edited, err := f.repo.ChangedPaths(home.Files, seen)
	if err != nil || len(edited) == 0 {
		return err
	}
	if err := f.mergeEdits(read, planstore.Versions{Common: home.Files, Users: seen}, edited); err != nil {
		return err
	}
	return f.recordHome(seen, home.Files)
}
