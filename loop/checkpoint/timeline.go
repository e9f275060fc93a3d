// Package checkpoint owns a run's refs, its branch and the user's checkout. No other package changes any of them.
//
// Timeline makes checkpoints, Messages words their commits, and Recovery settles what a crash has left.
// The rest comes in two sets. While tasks work in workspaces of their own, the run's tree is in no work tree:
//
//   - Follower takes in the user's commits and their edits to the plan, and has their checkout follow the run.
//   - Mainline lands a verified task, records a failed one, and rolls back. It also lands a sync, a take-back and an amendment.
//
// While tasks work in place, the user's checkout is the run's tree:
//
//   - Checkout looks at it, saves it, and moves it from one checkpoint to another.
//   - Importer takes in what the user has done there.
//   - Lander commits a verified task.
//   - Rewinder rolls back, and sets unfinished work aside.
//
// A commit and its ref are always written before the event that names them, so the journal never points at nothing.
// The package builds on gitops, loop/planstore and loop/recorder. It must not import loop/agent, loop/verify or loop/workspace.
package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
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
	// Verbosity is how much PROGRESS.md says of a task.
	Verbosity string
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

// saveAhead makes a tree the run's own, without the user's checkout. The branch stays where it belongs now.
func (t *Timeline) saveAhead(c event.Checkpoint, tree string) (event.Checkpoint, gitops.Saved, error) {
	current := t.Recorder.Current()
	c.Ahead = true
	c.Head = cmp.Or(c.Head, t.Recorder.Head())
	if c.Tip == "" && current.Tip == current.Head {
		// After a rollback of pushed work the branch is a commit further than the checkpoint that it went back to.
		c.Tip = c.Head
	}
	c.Tip = cmp.Or(c.Tip, current.Tip)
	// A later rollback may take the branch's commits off it, and the second parent keeps them.
	return t.save(c, tree, slices.Compact([]string{current.Commit, c.Head})...)
}

// headFor is where the branch goes in a rollback from head. What was pushed is undone by a new commit.
func (t *Timeline) headFor(target event.Checkpoint, head string) (string, error) {
	pushed, err := t.Repo.Pushed(head, target.Head, recorder.Read(t.Recorder, syncedCommits)...)
	if err != nil {
		return "", fmt.Errorf("find out what was pushed: %w", err)
	}
	// Ralph's own push may have left no remote-tracking branch.
	published := recorder.Read(t.Recorder, func(s *event.State) string { return s.Published.Commit })
	if published != "" && t.Repo.IsAncestor(published, head) && !t.Repo.IsAncestor(published, target.Head) {
		pushed = true
	}
	if !pushed {
		return target.Head, nil
	}
	t.Recorder.Notice("", "Some of this work was pushed, so a new commit takes it back and the history stays as it is.")
	title := "roll back to " + target.Short()
	return t.Repo.CommitForBranch(target.Head, t.Messages.forBranch(t.Messages.Subject(title), title), head)
}

// rewindOutsideFiles makes the plan's files outside git what they were at a checkpoint. What they were is kept for good.
func (t *Timeline) rewindOutsideFiles(target event.Checkpoint) error {
	if err := t.keepOutsideFiles(target.Outside); err != nil {
		return err
	}
	return t.restoreOutsideFiles(target.Outside)
}

// restoreOutsideFiles puts back the plan's files that no commit holds. The vault keeps what they replace.
func (t *Timeline) restoreOutsideFiles(copies map[string]string) error {
	for file, name := range copies {
		mode := fs.FileMode(0o644)
		if info, err := os.Stat(file); err == nil {
			mode = info.Mode()
		}
		var err error
		if name == "" {
			err = t.Vault.Take(file)
		} else {
			err = t.Vault.Get(name, file, mode)
		}
		if err != nil {
			return fmt.Errorf("restore %s: %w", file, err)
		}
	}
	return nil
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
