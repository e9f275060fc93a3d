package workspace

import (
	"context"
)

// ExpectedTree is the run's tree as it will be once a task that is being verified has landed. The zero value stands for the run's tree as it is.
type ExpectedTree struct {
	Task, Tree string
	// At is the run's checkpoint when the tree was worked out.
	At int
}

// ExpectTree implements task.Workspace. It first takes in the user's edits to the plan, since those decide which task is next.
func (w *Private) ExpectTree(ctx context.Context, base, tree string) (ExpectedTree, error) {
	release, err := w.mainline.Reserve(ctx)
	if err != nil {
		return ExpectedTree{}, err
	}
	err = w.follower.SyncAnyway()
	current := w.recorder.Current()
	release()
	if err != nil {
		return ExpectedTree{}, err
	}
	expected := ExpectedTree{Task: w.task, At: current.N}
	lacking, err := changedBesideThePlan(w.timeline, base, current.Commit)
	if err != nil || len(lacking) > 0 || !w.setup.worksElsewhereToo(ctx, w.lease, tree) {
		return expected, err
	}
	expected.Tree, err = w.timeline.Repo.Overlay(tree, current.Commit, w.plans.Files().InGit())
	return expected, err
}
