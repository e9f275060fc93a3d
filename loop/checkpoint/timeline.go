// Package checkpoint owns a run's refs, its branch and the user's checkout. No other package changes any of them.
//
//   - Timeline makes checkpoints, and Messages words their commits.
//   - Checkout looks at the user's work tree, saves it, and moves it from one checkpoint to another.
//   - Importer takes in what the user has done there.
//   - Lander commits a verified task.
//   - Rewinder rolls back, and sets unfinished work aside.
//   - Recovery settles what a crash has left.
//
// A commit and its ref are always written before the event that names them, so the journal never points at nothing.
// The package imports gitops, config, plan, loop/planstore and loop/recorder, and knows nothing of agents.
package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
)

// Timeline makes a run's checkpoints. It is safe for concurrent use.
type Timeline struct {
	Repo     *gitops.Repo
	Refs     *gitops.Refs
	Vault    gitops.Vault
	Messages Messages
	Recorder *recorder.Recorder
	Plans    *planstore.Store
}

// Keep saves a tree that is no checkpoint, before something overwrites it. what becomes the subject of its commit.
func (t *Timeline) Keep(tree, what, parent string) (gitops.Saved, error) {
	message := t.Messages.private(t.Messages.Subject(what), "", 0)
	saved, err := t.Refs.Save(tree, message, parent)
	if err != nil {
		return gitops.Saved{}, fmt.Errorf("save %s: %w", what, err)
	}
	return saved, nil
}

// proofOf is the proof that a checkpoint's tree is saved.
func (t *Timeline) proofOf(c event.Checkpoint) (gitops.Saved, error) {
	commit, err := t.Repo.ReadCommit(c.Commit)
	if err != nil {
		return gitops.Saved{}, fmt.Errorf("read checkpoint %d: %w", c.N, err)
	}
	return t.Keep(commit.Tree, "a checkpoint", c.Commit)
}

// SaveWorktree makes a checkpoint of a tree that was made beside the user's checkout.
// The checkpoint's Head is the commit that the work builds on.
func (t *Timeline) SaveWorktree(c event.Checkpoint, tree, parent string) (event.Checkpoint, error) {
	c.Worktree = true
	c, _, err := t.save(c, tree, parent)
	return c, err
}

// save commits a tree on no branch, and puts that commit on the timeline.
func (t *Timeline) save(c event.Checkpoint, tree string, parents ...string) (event.Checkpoint, gitops.Saved, error) {
	commit, err := t.Repo.CommitTree(tree, t.Messages.private(c.Subject, c.Task, c.Iteration), parents...)
	if err != nil {
		return c, gitops.Saved{}, fmt.Errorf("make a checkpoint: %w", err)
	}
	c.Commit = commit
	return t.add(c, parents[0])
}

// add puts a checkpoint whose commit exists on the timeline. Its lines are counted since another commit.
func (t *Timeline) add(c event.Checkpoint, since string) (event.Checkpoint, gitops.Saved, error) {
	var saved gitops.Saved
	var changes []gitops.Change
	// Each of these starts a git, and neither needs the other.
	var both errgroup.Group
	both.Go(func() (err error) {
		saved, err = t.Refs.Keep(c.Commit)
		return err
	})
	both.Go(func() (err error) {
		changes, err = t.Repo.Changes(since, c.Commit)
		return err
	})
	err := both.Wait()
	if err == nil && !c.Worktree {
		c.Outside, err = t.copyOutsideFiles()
	}
	if err != nil {
		return c, gitops.Saved{}, fmt.Errorf("make a checkpoint: %w", err)
	}
	for _, change := range t.Plans.Files().Without(changes) {
		c.Added += change.Added
		c.Removed += change.Removed
	}
	t.Recorder.Amend(c.Task, func(s *event.State) event.Body {
		c = s.Place(c, time.Now())
		return event.Checkpointed{Checkpoint: c}
	})
	return c, saved, nil
}

// copyOutsideFiles copies the plan's files that no commit can hold into the vault, and returns
// the names of the copies. A file that does not exist has the name "".
func (t *Timeline) copyOutsideFiles() (map[string]string, error) {
	files := slices.Collect(maps.Keys(t.Recorder.Current().Outside))
	files = append(files, t.Plans.Files().Outside...)
	if len(files) == 0 {
		return nil, nil
	}
	copies := map[string]string{}
	for _, file := range files {
		name, err := t.Vault.Put(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		copies[file] = name
	}
	return copies, nil
}
