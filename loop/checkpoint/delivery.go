package checkpoint

import (
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

// Delivery says what moving the base branch has done beyond that.
type Delivery struct {
	// Checkout is the root of the work tree that has moved with the branch, or "" if none has it checked out.
	Checkout string `json:"checkout,omitempty"`
	// Replaced are the uncommitted files there whose very text the run had taken in. Saved is a commit that has them as they were.
	Replaced []string `json:"replaced,omitempty"`
	Saved    string   `json:"saved,omitempty"`
}

// Deliver moves the base branch from one commit to a later one, and with it the work tree that has it checked out.
// Nothing else in Ralph moves that branch. Where that would lose anything it refuses, with a *gitops.InTheWay.
func (t *Timeline) Deliver(branch, from, to string) (Delivery, error) {
	root, err := gitops.CheckoutOf(t.Repo, branch)
	if err != nil {
		return Delivery{}, err
	}
	if root == "" {
		return Delivery{}, gitops.NewMover(t.Repo).MoveIdleBranch(branch, from, to)
	}
	checkout, err := gitops.Open(root)
	if err != nil {
		return Delivery{}, fmt.Errorf("%s is checked out in %s, which cannot be opened (%w): if that is gone, run `git worktree prune`", branch, root, err)
	}
	defer checkout.Close()
	if err := checkout.Ready(); err != nil {
		return Delivery{}, err
	}
	// The files move before the branch does, so one that has moved since it was read is best found out now.
	if checkout.Tip(branch) != from {
		return Delivery{}, &gitops.InTheWay{What: "the branch has moved just now"}
	}
	replaced, onDisk, err := t.takenIn(checkout, from, to)
	if err != nil {
		return Delivery{}, err
	}
	known, err := t.Keep(onDisk, "your plan before the merge", from)
	if err != nil {
		return Delivery{}, err
	}
	delivery := Delivery{Checkout: root, Replaced: replaced}
	if len(replaced) > 0 {
		delivery.Saved = known.Commit()
	}
	return delivery, gitops.NewMover(checkout).Follow(gitops.Move{Branch: branch, From: from, To: to, Carried: replaced, Known: known, Want: to})
}

// takenIn finds the uncommitted files of a checkout that a move changes, and whose very text the run has taken in.
// It returns them, and the tree of from with them.
func (t *Timeline) takenIn(checkout *gitops.Repo, from, to string) (paths []string, tree string, err error) {
	moving, err := checkout.ChangedPaths(from, to)
	if err != nil {
		return nil, "", err
	}
	state := recorder.Read(t.Recorder, (*event.State).Clone)
	for _, seen := range slices.Compact([]string{state.Checkpoint(1).Commit, state.Home.Files}) {
		if seen == "" {
			continue
		}
		same, err := unchangedSince(checkout, state.Run.Base, seen)
		if err != nil {
			return nil, "", err
		}
		paths = append(paths, same...)
	}
	paths = slices.DeleteFunc(moving, func(path string) bool { return !slices.Contains(paths, path) })
	tree, err = checkout.Observe(from, paths)
	if err != nil {
		return nil, "", err
	}
	paths, err = checkout.ChangedPaths(from, tree)
	return paths, tree, err
}

// unchangedSince lists the files in which seen differs from base, and which a checkout has just as seen has them.
func unchangedSince(checkout *gitops.Repo, base, seen string) ([]string, error) {
	paths, err := checkout.ChangedPaths(base, seen)
	if err != nil {
		return nil, err
	}
	now, err := checkout.Observe(seen, paths)
	if err != nil {
		return nil, err
	}
	edited, err := checkout.ChangedPaths(seen, now)
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(edited, path) }), err
}
