package checkpoint

import (
	"slices"

	"ralph/loop/event"
	"ralph/loop/recorder"
)

// BringBack puts a task's earlier work, which was set aside, on top of the checkout, and makes a checkpoint of that.
// It returns the files in which it has left conflict markers.
func (r *Rewinder) BringBack(t event.Task) (conflicts []string, err error) {
	base := recorder.Read(r.recorder, func(s *event.State) string { return s.WorkBase(t.EarlierWork) })
	work, err := r.withoutPlanEdits(r.recorder.Checkpoint(t.EarlierWork).Commit, base)
	if err != nil {
		return nil, err
	}
	_, saved, err := r.checkout.keep("before earlier work came back")
	if err != nil {
		return nil, err
	}
	err = r.checkout.move(func() error {
		conflicts, err = r.files.Reapply(saved, base, work)
		if err != nil {
			return err
		}
		if err := r.files.ResetHead(r.recorder.Head(), r.recorder.Current().Index); err != nil {
			return err
		}
		after, err := r.files.Snapshot()
		if err != nil {
			return err
		}
		_, _, err = r.checkout.Save(r.messages.Iteration(t, r.recorder.TaskCount(), EarlierWork), after)
		return err
	})
	return conflicts, err
}

// EarlierWork describes the checkpoint that a retried task starts with.
const EarlierWork = "its earlier work, for a retry"

// withoutPlanEdits is a commit's tree with the plan's files as its base has them. Edits to those stayed when the work was set aside.
func (r *Rewinder) withoutPlanEdits(commit, base string) (tree string, err error) {
	changed, err := r.files.ChangedPaths(base, commit)
	if err != nil {
		return "", err
	}
	planFiles := slices.DeleteFunc(changed, func(path string) bool { return !r.plans.Files().Has(path) })
	return r.files.Overlay(commit, base, planFiles)
}
