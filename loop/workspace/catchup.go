package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// ErrNotDue is the error of a verified task that may not land now. Its work is kept.
var ErrNotDue = errors.New("it has to wait for the tasks before it")

// ErrMayConflict says that work was not moved onto an expected tree, since both change one file, or one has a file where the other has a folder.
// Its agent must not be made to merge with what may never land.
var ErrMayConflict = errors.New("it may conflict with work that has not landed")

// TaskHasChanged is the objection to work whose agent has not heard the user's latest word on the task.
const TaskHasChanged = "The user has changed the task, or added a note to it. See that the work still meets it."

// CatchUp implements task.Workspace. It moves the work on top of what has landed, and of what the user has committed, since it began.
func (w *Private) CatchUp(_ context.Context, verified guard.Work) (Update, error) {
	if err := w.follower.SyncAnyway(); err != nil {
		return Update{}, err
	}
	t := w.recorder.Task(w.task)
	switch {
	case t.Status != event.Running, recorder.Read(w.recorder, func(s *event.State) bool { return s.AwaitsEarlierTasks(w.task) }):
		return Update{}, ErrNotDue
	case !t.Verified:
		return Update{Objection: TaskHasChanged, Final: true}, nil
	}
	update, err := w.MoveOnto(ExpectedTree{}, verified)
	if err != nil || update != (Update{}) {
		return update, err
	}
	moved, err := w.planHasMovedOn(w.recorder.Current().Commit)
	return Update{PlanChanged: moved}, err
}

// MoveOnto implements task.Workspace.
func (w *Private) MoveOnto(expected ExpectedTree, work guard.Work) (Update, error) {
	onto, err := originOn(w.timeline, expected)
	if err != nil {
		return Update{}, err
	}
	// The plan's files are brought up to date with each preview, and with the commit.
	changed, err := changedBesideThePlan(w.timeline, w.origin.base, onto.base)
	if err != nil {
		return Update{}, err
	}
	if onto.after != "" && overlaps(work.Changes, changed) {
		return Update{}, ErrMayConflict
	}
	w.foreseenPlan = ""
	if onto.after != "" {
		w.foreseenPlan = onto.base
	}
	if len(changed) == 0 {
		if w.origin.after != "" {
			w.origin.tip = onto.tip
		}
		return Update{}, nil
	}
	conflicts, err := w.saveAndReplay(work, onto)
	if err != nil {
		return Update{}, err
	}
	news := fmt.Sprintf("Other work has landed meanwhile, changing %s. Yours is now on top of it.", phrase.List(changed))
	if len(conflicts) == 0 {
		return Update{News: news}, nil
	}
	w.recorder.Warn(w.task, "It conflicts with what has landed, in "+phrase.List(conflicts)+"; the agent is told.")
	advice, err := adviceOnConflicts(w.lease.clone.Files.Repo, w.origin.latest, conflicts)
	return Update{Objection: news + " " + advice}, err
}

func changedBesideThePlan(timeline *checkpoint.Timeline, from, to string) ([]string, error) {
	changed, err := timeline.Repo.ChangedPaths(from, to)
	return slices.DeleteFunc(changed, timeline.Plans.Files().Has), err
}

// movedWork describes the checkpoint of a move.
const movedWork = "moved on top of other work"

// saveAndReplay sees to it that a checkpoint has the work before any file is moved.
func (w *Private) saveAndReplay(work guard.Work, onto origin) (conflicts []string, err error) {
	t := w.recorder.Task(w.task)
	summary := cmp.Or(t.Summary, movedWork)
	saved, err := w.timeline.Repo.TreeOf(w.origin.latest)
	if err != nil {
		return nil, err
	}
	if saved != work.Tree {
		if err := w.Save(w.timeline.Messages.Iteration(t, w.recorder.TaskCount(), summary), work.Snapshot); err != nil {
			return nil, err
		}
	}
	return w.replay(work.Tree, onto, summary)
}

// replay moves the work, which is that tree and is in the latest checkpoint, to another origin. It saves the result, and measures the work from there.
func (w *Private) replay(tree string, onto origin, summary string) (conflicts []string, err error) {
	saved, err := w.timeline.Keep(tree, "before a merge", w.origin.base)
	if err != nil {
		return nil, err
	}
	// In this phase, recovery from a crash goes back to the last checkpoint, and not to a workspace that is half merged.
	w.recorder.SetPhase(w.task, event.PhaseLanding)
	conflicts, err = w.lease.clone.Files.Replay(saved, w.origin.base, onto.base, false)
	if err == nil {
		err = w.settleAt(onto, conflicts, summary)
	}
	if err != nil {
		return nil, checkpoint.Unsettled(err)
	}
	return conflicts, nil
}

// settleAt is for a workspace whose files have just been moved to another origin.
func (w *Private) settleAt(onto origin, conflicts []string, summary string) error {
	files := w.lease.clone.Files
	w.copies.forgetTracked(onto.base)
	now, err := files.Snapshot()
	if err != nil {
		return err
	}
	t := w.recorder.Task(w.task)
	moved := w.timeline.Messages.Iteration(t, w.recorder.TaskCount(), summary)
	moved.Checks = w.recorder.Checkpoint(t.Latest).Checks
	moved.Verified = t.Verified && len(conflicts) == 0
	w.origin = onto
	if err := w.Save(moved, now); err != nil {
		return err
	}
	w.inspector.merged = append(w.inspector.merged, conflicts...)
	w.inspector.guard.Base = onto.base
	w.inspector.guard.Head = onto.base
	w.announceStart()
	return w.lease.clone.ResetAgentsGit(w.lease.template, w.lease.pool.checkout.Branch, onto.agentsHead(w.recorder))
}

// planHasMovedOn reports whether the plan's files are other than those that the checks last saw.
func (w *Private) planHasMovedOn(current string) (bool, error) {
	if w.previewedAt == "" {
		return false, nil
	}
	changed, err := w.lease.clone.Files.ChangedPaths(w.previewedAt, current)
	w.previewedAt = current
	return slices.ContainsFunc(changed, w.plans.Files().Has), err
}
