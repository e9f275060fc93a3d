package checkpoint

import (
	"cmp"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/plan"
)

// Rewinder takes work out of the checkout: all since a checkpoint, or one task's unfinished work. It saves everything first.
type Rewinder struct {
	checkout *Checkout
	importer *Importer
	files    *gitops.WorkTree
	messages Messages
	recorder *recorder.Recorder
	plans    *planstore.Store
	onRewind func()
}

// NewRewinder returns a rewinder that calls onRewind whenever work has left the checkout.
func NewRewinder(importer *Importer, onRewind func()) *Rewinder {
	return &Rewinder{
		checkout: importer.checkout,
		importer: importer,
		files:    importer.files,
		messages: importer.timeline.Messages,
		recorder: importer.recorder,
		plans:    importer.plans,
		onRewind: onRewind,
	}
}

// RollBack takes code, plan and branch to the checkpoint with that number. undo says that this takes an earlier rollback back.
func (r *Rewinder) RollBack(to int, undo bool) error {
	now, err := r.importer.snapshot(NewFilesAreEdits)
	if err != nil {
		return err
	}
	target := r.target(to)
	head, err := r.checkout.timeline.headFor(target, now.Head)
	if err != nil {
		return err
	}
	task, _ := r.recorder.Unfinished()
	before, saved, err := r.checkout.Save(event.Checkpoint{Kind: event.AtSave, Task: task, Subject: r.messages.Subject("before a rollback")}, now)
	if err != nil {
		return err
	}
	defer r.onRewind()
	err = r.checkout.move(func() error {
		if err := r.checkout.goTo(saved, target, head); err != nil {
			return err
		}
		r.recorder.Emit("", event.RolledBack{To: to, Saved: before.N, Head: head, Undo: undo})
		if target.Kind == event.AtStart {
			return r.files.RestoreDeleted()
		}
		return nil
	})
	if err == nil && r.plans.Current() != nil {
		_ = r.plans.Reload() // a plan that cannot be read is reported when the run goes on
	}
	return err
}

// target is the checkpoint to go to. One that was made in a worktree knows neither where the branch
// stood nor the plan's files outside git, so it takes those from the checkpoint that it started from.
func (r *Rewinder) target(n int) event.Checkpoint {
	target := r.recorder.Checkpoint(n)
	origin := target
	for origin.Worktree {
		origin = r.recorder.Checkpoint(origin.Prev)
	}
	target.Head = origin.Head
	target.Outside = origin.Outside
	return target
}

// SetAside ends a task's attempt on the timeline. Unfinished work that is in the checkout leaves it, while edits
// to the plan stay. If the task has failed, its entry goes into PROGRESS.md.
func (r *Rewinder) SetAside(id string, failure *plan.Entry) error {
	// Something may have written since the last checkpoint.
	now, saved, err := r.checkout.keep("work that was set aside")
	if err != nil {
		return err
	}
	unfinished, base := r.recorder.Unfinished()
	return r.checkout.move(func() error {
		if unfinished != "" {
			if err := r.takeOut(now, saved, base); err != nil {
				return err
			}
		}
		if failure != nil {
			if err := r.plans.Current().Record(*failure, r.checkout.timeline.Verbosity); err != nil {
				return err
			}
		}
		if err := r.plans.Reload(); err != nil {
			return err
		}
		after, err := r.files.Snapshot()
		if err != nil {
			return err
		}
		_, _, err = r.checkout.Save(r.messages.setAside(r.recorder.Task(cmp.Or(unfinished, id))), after)
		return err
	})
}

// takeOut makes the files those of the checkpoint that the work builds on, except for the plan's.
func (r *Rewinder) takeOut(now gitops.Snapshot, saved gitops.Saved, base event.Checkpoint) error {
	changed, err := r.files.ChangedPaths(now.Tree, base.Commit)
	if err != nil {
		return err
	}
	planHasMoved := len(r.plans.Source().Paths) > 1
	staying := slices.DeleteFunc(changed, func(path string) bool {
		// A plan that the task has moved goes back with the rest of its work.
		return !r.plans.Files().Has(path) || planHasMoved && !r.files.Has(base.Commit, path)
	})
	target := base.Commit
	if len(staying) > 0 {
		target, err = r.files.Overlay(base.Commit, now.Tree, staying)
		if err != nil {
			return err
		}
	}
	if err := r.checkout.restoreFiles(saved, target); err != nil {
		return err
	}
	if err := r.files.ResetHead(r.recorder.Head(), base.Index); err != nil {
		return err
	}
	r.onRewind()
	return r.plans.Reload()
}
