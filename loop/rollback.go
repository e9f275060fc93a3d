package loop

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"ralph/loop/event"
)

// movingFile exists while the work tree is between two checkpoints.
const movingFile = "moving"

// moving does something that leaves the work tree in no state at all if it is cut short.
// After a crash, recover then takes the work tree to the checkpoint that the journal has as current.
func (r *Run) moving(do func() error) error {
	if err := os.WriteFile(r.stored.Path(movingFile), nil, 0o600); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	return os.Remove(r.stored.Path(movingFile))
}

// restore takes the user's work tree from a tree that is saved to another.
func (r *Run) restore(from, to string) error {
	displaced, err := r.home.Restore(from, to)
	for _, file := range displaced {
		r.warn("", "A file that git does not have was in the way. It is kept as "+file+".")
	}
	return err
}

// goTo makes code, plan, branch and index what they were at a checkpoint.
func (r *Run) goTo(from string, c event.Checkpoint, head string) error {
	if err := r.restore(from, c.Commit); err != nil {
		return err
	}
	return errors.Join(r.restoreOutside(c.Outside), r.home.ResetHead(head, c.Index))
}

// rollBack saves everything, and goes to a checkpoint.
func (r *Run) rollBack(to int, undo bool) error {
	if r.outside.options.Repo == nil {
		if err := r.connect(); err != nil {
			r.warn("", "The remote is not told of this rollback: "+err.Error())
		}
	}
	if err := r.recover(); err != nil {
		return err
	}
	if r.State().End == nil && r.ended {
		r.emit("", event.RunEnded{Exit: errStopped.exit, Reason: errStopped.reason})
	}
	now, err := r.survey(false)
	if err != nil {
		return err
	}
	target := r.checkpoint(to)
	// A worktree's checkpoint knows neither where the branch stood nor the plan's files outside git.
	for home := target; home.Worktree; {
		home = r.checkpoint(home.Prev)
		target.Head, target.Outside = home.Head, home.Outside
	}
	head, err := r.headFor(target, now.Head)
	if err != nil {
		return err
	}
	task, _ := r.leftover()
	saved, err := r.save(event.Checkpoint{Kind: event.AtSave, Task: task, Subject: r.subject("before a rollback")}, now)
	if err != nil {
		return err
	}
	err = r.moving(func() error {
		if err := r.goTo(now.Tree, target, head); err != nil {
			return err
		}
		r.emit("", event.RolledBack{To: to, Saved: saved.N, Head: head, Undo: undo})
		if target.Kind == event.AtStart {
			return r.home.RestoreDeleted()
		}
		return nil
	})
	r.forgetChecks()
	if r.book.Load() != nil {
		_ = r.reread() // a plan that cannot be read is reported when the run goes on
	}
	return err
}

// headFor is where the branch goes in a rollback. What was pushed is undone by a new commit.
func (r *Run) headFor(target event.Checkpoint, head string) (string, error) {
	pushed, err := r.repo.Pushed(head, target.Head)
	if published := r.State().Published.Commit; published != "" {
		pushed = pushed || r.repo.IsAncestor(published, head) && !r.repo.IsAncestor(published, target.Head)
	}
	if err != nil || !pushed {
		return target.Head, err
	}
	r.say("", "Some of this work was pushed, so a new commit takes it back and the history stays as it is.")
	title := "roll back to " + target.Short()
	return r.repo.CommitForBranch(target.Head, r.ownMessage(r.subject(title), title), head)
}

// setAside takes a task's unfinished work out of the user's work tree. It stays on the timeline, and edits to the plan stay in place.
// then runs before the checkpoint is made.
func (r *Run) setAside(id string, then func() error) error {
	now, err := r.home.Snapshot()
	if err != nil {
		return err
	}
	task, base := r.leftover()
	paths, err := r.repo.ChangedPaths(now.Tree, base.Commit)
	if err != nil {
		return err
	}
	return r.moving(func() error {
		if task != "" {
			if err := r.takeOut(now.Tree, base, paths); err != nil {
				return err
			}
		}
		if err := then(); err != nil {
			return err
		}
		if now, err = r.home.Snapshot(); err != nil {
			return err
		}
		t := r.task(cmp.Or(task, id))
		_, err = r.save(event.Checkpoint{Kind: event.AtAside, Task: t.ID, Subject: r.subject(fmt.Sprintf("task %d set aside - %s", t.Number, clip(t.Title, titleLength)))}, now)
		return err
	})
}

func (r *Run) takeOut(tree string, base event.Checkpoint, differing []string) error {
	// Something may have written since the last checkpoint.
	work, err := r.keepTree(tree, "work that was set aside", r.current().Commit)
	if err != nil {
		return err
	}
	var planned []string
	b := r.book.Load()
	for _, path := range differing {
		// A plan that the task had moved goes back with the rest.
		if b.inside[path] && (len(r.options.Source.Paths) < 2 || r.repo.Has(base.Commit, path)) {
			planned = append(planned, path)
		}
	}
	if err := r.restore(tree, base.Commit); err != nil {
		return err
	}
	if err := errors.Join(r.home.Checkout(work, planned), r.home.ResetHead(r.head(), base.Index)); err != nil {
		return err
	}
	r.forgetChecks()
	return r.reread()
}
