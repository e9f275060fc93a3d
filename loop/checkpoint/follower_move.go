package checkpoint

import (
	"errors"
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// Follow moves the checkout to where the run is, if it can. adopted are untracked files of the user's that the run has just committed
// with changes, and that the user has not touched since the task got its copies.
func (f *Follower) Follow(adopted []string) error {
	if len(adopted) > 0 {
		if err := f.keepAdopted(adopted); err != nil {
			return err
		}
	}
	return f.follow(f.repo.CurrentBranch() == f.branch, adopted)
}

// keepAdopted saves the user's versions of untracked files, which no commit has, before the run's take their place.
func (f *Follower) keepAdopted(adopted []string) error {
	at := f.checkout()
	known, err := f.repo.Observe(at.Files, adopted)
	if err != nil {
		return err
	}
	saved, err := f.timeline.Keep(known, "your untracked files", at.Head)
	if err != nil {
		return err
	}
	if err := f.timeline.KeepForGood(saved, "your untracked "+phrase.List(adopted)+", from before a task changed it"); err != nil {
		return err
	}
	at.Files = saved.Commit()
	return f.record(at)
}

func (f *Follower) follow(onBranch bool, adopted []string) error {
	at := f.checkout()
	current := f.recorder.Current()
	arrived := event.Checkout{Checkpoint: current.N, Head: f.recorder.Head(), Files: current.Commit}
	carried, err := f.carriedFiles(at, arrived)
	if err != nil {
		return err
	}
	switch operation := f.repo.OperationInProgress(); {
	case at.Head == arrived.Head && len(carried) == 0:
	case operation != "":
		err = &gitops.InTheWay{What: "a git " + operation + " is in progress"}
	case onBranch:
		err = f.moveCheckout(at, arrived, append(carried, adopted...))
	case !f.commits:
		err = &gitops.InTheWay{What: "your checkout is on another branch"}
	default:
		arrived.Files, err = f.moveBranchAlone(at, arrived.Head)
	}
	if inTheWay, blocked := errors.AsType[*gitops.InTheWay](err); blocked {
		return f.stayBehind(at, inTheWay.What)
	}
	if err != nil {
		return fmt.Errorf("bring your checkout up to date: %w", err)
	}
	if at.Obstacle != "" {
		f.recorder.Notice("", "The branch "+f.branch+" has caught up with the run.")
	}
	return f.record(arrived)
}

// carriedFiles are those that a move has to take care of beyond what the commits say.
func (f *Follower) carriedFiles(from, to event.Checkout) ([]string, error) {
	changed, err := f.repo.ChangedPaths(from.Files, to.Files)
	if err != nil || !f.commits {
		return changed, err
	}
	committed, err := f.repo.ChangedPaths(from.Head, to.Head)
	changed = slices.Compact(slices.Sorted(slices.Values(append(changed, committed...))))
	return slices.DeleteFunc(changed, func(path string) bool { return !f.plans.Files().Has(path) }), err
}

func (f *Follower) moveCheckout(from, to event.Checkout, carried []string) error {
	tree, err := f.repo.TreeOf(from.Files)
	if err != nil {
		return err
	}
	known, err := f.timeline.Keep(tree, "the plan in your checkout", from.Head)
	if err != nil {
		return err
	}
	return gitops.NewMover(f.repo).Follow(gitops.Move{Branch: f.branch, From: from.Head, To: to.Head, Carried: carried, Known: known, Want: to.Files})
}

// moveBranchAlone moves the branch while the user is on another, and returns the files that they will find when they come back.
func (f *Follower) moveBranchAlone(from event.Checkout, head string) (string, error) {
	if tip := f.repo.Tip(f.branch); tip != head {
		expected := from.Head
		if tip == "" {
			expected = ""
		}
		if err := gitops.NewMover(f.repo).MoveIdleBranch(f.branch, expected, head); err != nil {
			return "", err
		}
	}
	committed, err := f.repo.ChangedPaths(from.Head, head)
	if err != nil {
		return "", err
	}
	return f.repo.Overlay(from.Files, head, committed)
}

func (f *Follower) stayBehind(at event.Checkout, obstacle string) error {
	obstacle = phrase.Line(obstacle, 200)
	if obstacle != at.Obstacle {
		f.recorder.Warn("", "The branch "+f.branch+" stays behind, since "+phrase.Sentence(obstacle)+" The run goes on under refs/ralph, and the branch catches up when it can.")
	}
	at.Obstacle = obstacle
	return f.record(at)
}
