package checkpoint

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/recorder"
)

// Checkout is the user's own work tree, on the run's branch. It is used by the one job or task that runs alone.
type Checkout struct {
	files    *gitops.WorkTree
	timeline *Timeline
	recorder *recorder.Recorder
	// commits is false with --no-commit, when the branch stays where it is.
	commits bool
	// movingFile exists while the work tree is between two checkpoints.
	movingFile string
}

// NewCheckout returns the checkout of a stored run.
func NewCheckout(files *gitops.WorkTree, stored journal.Run, timeline *Timeline, commits bool) *Checkout {
	return &Checkout{
		files:      files,
		timeline:   timeline,
		recorder:   timeline.Recorder,
		commits:    commits,
		movingFile: stored.Path("moving"),
	}
}

// Files is the work tree itself, for a task that works in place and for the checks.
func (c *Checkout) Files() *gitops.WorkTree { return c.files }

// Commits reports whether finished tasks and the user's edits are committed on the branch.
func (c *Checkout) Commits() bool { return c.commits }

// RequireCaughtUp returns an error if the checkout has not followed the run, so that it cannot be the run's work tree.
func (c *Checkout) RequireCaughtUp() error {
	at := recorder.Read(c.recorder, func(s *event.State) event.Checkout { return s.Checkout })
	if at.Obstacle != "" {
		return fmt.Errorf("your checkout is behind the run, since %s: %s", at.Obstacle, at.Advice())
	}
	return nil
}

// Enter checks out the run's branch, if that exists.
func (c *Checkout) Enter(current string) error {
	if c.files.Tip(c.files.Branch) == "" || current == c.files.Branch {
		return nil
	}
	if err := c.files.Switch(c.files.Branch); err != nil {
		return fmt.Errorf("cannot go to the run's branch: %w", err)
	}
	return nil
}

// CreateBranch makes the run's branch at base, unless it exists, and puts HEAD on it. It touches no file.
func (c *Checkout) CreateBranch(base string) error {
	return c.files.SetHead(c.files.Branch, cmp.Or(c.files.Tip(c.files.Branch), base))
}

// CreateBranchApart makes the run's branch at base, unless it exists, and leaves HEAD where it is.
func (c *Checkout) CreateBranchApart(base string) error {
	if c.files.Tip(c.files.Branch) != "" {
		return nil
	}
	return gitops.NewMover(c.files.Repo).MoveIdleBranch(c.files.Branch, "", base)
}

// HeadMoved reports whether HEAD has left the place where the run put it.
func (c *Checkout) HeadMoved() bool {
	return c.files.CurrentBranch() != c.files.Branch || c.files.Tip(c.files.Branch) != c.recorder.Head()
}

// IsAtRunsCommit reports whether HEAD is at the commit that the run's branch belongs at, on whichever branch.
func (c *Checkout) IsAtRunsCommit() bool {
	head, err := c.files.ReadCommit("HEAD")
	return err == nil && head.ID == c.recorder.Head()
}

// snapshotOnBranch looks at the work tree, which has to be on the run's branch with no merge or rebase in progress.
func (c *Checkout) snapshotOnBranch() (gitops.Snapshot, error) {
	now, err := c.files.Snapshot()
	if err != nil {
		return now, err
	}
	if now.Branch != c.files.Branch {
		return now, fmt.Errorf("the run is on the branch %s, and this work tree is not: run `git switch %[1]s` first", c.files.Branch)
	}
	if c.files.OperationInProgress() != "" {
		return now, c.files.Ready()
	}
	return now, nil
}

// hasChanged reports whether the work tree or the branch has moved since the current checkpoint.
func (c *Checkout) hasChanged(now gitops.Snapshot) (bool, error) {
	last, err := c.files.ReadCommit(c.recorder.Current().Commit)
	if err != nil {
		return false, fmt.Errorf("read the last checkpoint: %w", err)
	}
	return last.Tree != now.Tree || now.Head != c.recorder.Head(), nil
}

// Save makes a checkpoint of a snapshot of the checkout. The checkpoint says its kind, task and subject.
func (c *Checkout) Save(checkpoint event.Checkpoint, now gitops.Snapshot) (event.Checkpoint, gitops.Saved, error) {
	previous := c.recorder.Current()
	parents := []string{cmp.Or(previous.Commit, now.Head)}
	if previous.N > 0 && now.Head != previous.Head {
		// A rollback may take those commits off the branch, and this keeps them.
		parents = slices.Compact(append(parents, now.Head))
	}
	checkpoint.Head = now.Head
	checkpoint.Tip = now.Head
	if !c.commits {
		checkpoint.Tip = cmp.Or(previous.Tip, now.Head)
	}
	// What an agent has staged is of no worth, and what the user has staged is.
	if checkpoint.Kind != event.AtIteration {
		index, err := c.keepStaged(now)
		if err != nil {
			return checkpoint, gitops.Saved{}, err
		}
		checkpoint.Index = index
	}
	return c.timeline.save(checkpoint, now.Tree, parents...)
}

// SaveIfChanged is Save, unless the checkout is as it was at the current checkpoint.
func (c *Checkout) SaveIfChanged(checkpoint event.Checkpoint, now gitops.Snapshot) error {
	changed, err := c.hasChanged(now)
	if err != nil || !changed {
		return err
	}
	_, _, err = c.Save(checkpoint, now)
	return err
}

// keepStaged saves what is staged, and returns the commit that holds it, or "" if nothing is.
func (c *Checkout) keepStaged(now gitops.Snapshot) (string, error) {
	tree, err := c.files.Staged(now)
	if err != nil || tree == "" {
		return "", err
	}
	saved, err := c.timeline.Keep(tree, "what was staged", now.Head)
	return saved.Commit(), err
}

// keep saves the work tree as it is now, outside the timeline.
func (c *Checkout) keep(what string) (gitops.Snapshot, gitops.Saved, error) {
	now, err := c.files.Snapshot()
	if err != nil {
		return now, gitops.Saved{}, err
	}
	saved, err := c.timeline.Keep(now.Tree, what, c.recorder.Current().Commit)
	return now, saved, err
}

// IsMidMove reports whether a move was cut short, by a crash or an error.
func (c *Checkout) IsMidMove() bool {
	_, err := os.Stat(c.movingFile)
	return err == nil
}

// move does something that leaves the work tree at no checkpoint if it is cut short. It marks that time
// on disk, so that Recovery knows to take the work tree back to the journal's current checkpoint.
func (c *Checkout) move(do func() error) error {
	if err := os.WriteFile(c.movingFile, nil, 0o600); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	return os.Remove(c.movingFile)
}

// restoreFiles makes the files those of a tree, or of a commit. What they were is kept for good.
func (c *Checkout) restoreFiles(saved gitops.Saved, to string) error {
	paths, err := c.files.ChangedPaths(saved.Commit(), to)
	if err != nil {
		return err
	}
	if err := c.timeline.KeepTakenOut(saved, paths); err != nil {
		return err
	}
	displaced, err := c.files.Restore(saved, to)
	for _, kept := range displaced {
		c.timeline.announceCopy(kept)
	}
	return err
}

// goTo makes code, plan and index what they were at a checkpoint, and puts the branch at head.
func (c *Checkout) goTo(saved gitops.Saved, target event.Checkpoint, head string) error {
	if err := c.restoreFiles(saved, target.Commit); err != nil {
		return err
	}
	if err := c.timeline.rewindOutsideFiles(target); err != nil {
		return err
	}
	return c.files.ResetHead(head, target.Index)
}

// RestorePlan takes the plan's files, and no others, back to the current checkpoint.
func (c *Checkout) RestorePlan() error {
	now, saved, err := c.keep("a plan that could not be read")
	if err != nil {
		return err
	}
	current := c.recorder.Current()
	paths, err := c.files.ChangedPaths(now.Tree, current.Commit)
	if err != nil {
		return err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !c.files.IsPlanFile(path) })
	if err := c.timeline.KeepTakenOut(saved, paths); err != nil {
		return err
	}
	if err := c.files.Checkout(saved, current.Commit, paths); err != nil {
		return err
	}
	return c.timeline.rewindOutsideFiles(current)
}
