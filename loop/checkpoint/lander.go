package checkpoint

import (
	"context"
	"errors"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
)

// Lander makes work that was verified in the user's checkout a task's one commit, with its mark in the plan and its entry in PROGRESS.md.
type Lander struct {
	checkout *Checkout
	files    *gitops.WorkTree
	timeline *Timeline
	recorder *recorder.Recorder
	plans    *planstore.Store
}

// NewLander returns the lander for a checkout.
func NewLander(checkout *Checkout) *Lander {
	timeline := checkout.timeline
	return &Lander{checkout: checkout, files: checkout.files, timeline: timeline, recorder: timeline.Recorder, plans: timeline.Plans}
}

// Commit lands the work, and the task is done. If a git hook objects, it returns that for the agent.
// Then, and after any error but an unsettled one, the checkout is as it was.
func (l *Lander) Commit(ctx context.Context, landing Landing) (objection string, err error) {
	l.recorder.SetPhase(landing.Task, event.PhaseLanding)
	undoMark, err := l.plans.Current().CompleteUndoably(landing.Completion)
	var commit gitops.Commit
	if err == nil {
		commit, objection, err = l.writeCommit(ctx, landing)
	}
	if err == nil && objection == "" {
		if err := l.finish(landing.Task, commit); err != nil {
			return "", Unsettled(err)
		}
		return "", nil
	}
	if undoErr := errors.Join(undoMark(), l.files.ResetHead(l.recorder.Head(), "")); undoErr != nil {
		return "", Unsettled(errors.Join(err, undoErr))
	}
	return objection, err
}

func (l *Lander) writeCommit(ctx context.Context, landing Landing) (commit gitops.Commit, objection string, err error) {
	if !l.checkout.commits {
		commit, err = l.timeline.commitOffBranch(l.files, landing, l.plans.Files().InGit())
		return commit, "", err
	}
	try := func(message string) (gitops.Commit, error) {
		// An earlier try may have got as far as the commit.
		if head, err := l.files.ReadCommit("HEAD"); err == nil && l.isCommitOf(landing.Task, head) {
			return head, nil
		}
		if err := l.files.Commit(ctx, landing.Tree, l.plans.Files().InGit(), message); err != nil {
			return gitops.Commit{}, err
		}
		return l.files.ReadCommit("HEAD")
	}
	return committer{timeline: l.timeline, landing: landing, files: l.files, try: try}.commit(ctx)
}

// isCommitOf reports whether a commit is the one that a task is about to land as.
func (l *Lander) isCommitOf(task string, commit gitops.Commit) bool {
	isOurs := commit.Trailer(runTrailer) == l.timeline.Messages.Run && commit.Trailer(taskTrailer) == trailerValue(task)
	return isOurs && commit.Parent == l.recorder.Head()
}

// finish puts a task's commit on the timeline, and the task is done.
func (l *Lander) finish(id string, commit gitops.Commit) error {
	if err := l.timeline.addTask(id, commit, l.checkout.commits, false); err != nil {
		return err
	}
	return l.timeline.declareDone(id)
}
