package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/plan"
)

// Landing is a task's verified work, on its way to the branch.
type Landing struct {
	Task string
	Tree string
	// Entry is what PROGRESS.md is to say of the task.
	Entry plan.Entry
	// Recheck runs the task's checks in a work tree, on a tree that a git hook has changed. It returns why they fail, or "".
	Recheck func(ctx context.Context, files *gitops.WorkTree, tree string) (objection string, err error)
}

// ErrUnsettled is wrapped by the error of a landing that could be neither finished nor taken back.
// The task has to stay as a crash would leave it, so that Recovery settles it.
var ErrUnsettled = errors.New("run again, and Ralph picks up from here")

// Unsettled marks an error as one of that kind.
func Unsettled(err error) error { return fmt.Errorf("%w; %w", err, ErrUnsettled) }

// Lander makes verified work a task's one commit, together with its mark in the plan and its entry in PROGRESS.md.
type Lander struct {
	checkout  *Checkout
	files     *gitops.WorkTree
	timeline  *Timeline
	recorder  *recorder.Recorder
	plans     *planstore.Store
	verbosity string
}

// NewLander returns a lander that writes PROGRESS.md in so much detail.
func NewLander(checkout *Checkout, verbosity string) *Lander {
	timeline := checkout.timeline
	return &Lander{checkout: checkout, files: checkout.files, timeline: timeline, recorder: timeline.Recorder, plans: timeline.Plans, verbosity: verbosity}
}

// Commit lands work that the checkout holds already, and the task is done. If a git hook objects, it
// returns that for the agent. Then, and after any error but an unsettled one, the checkout is as it was.
func (l *Lander) Commit(ctx context.Context, landing Landing) (objection string, err error) {
	l.recorder.SetPhase(landing.Task, event.PhaseLanding)
	undoMark, err := l.plans.Current().MarkAndRecord(landing.Task, landing.Entry, l.verbosity)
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

// Deliver is Commit for work that was made elsewhere. It is committed in the checkout, since the user's hooks work there.
// The caller has reserved the checkout, and has seen that it is at the current checkpoint.
func (l *Lander) Deliver(ctx context.Context, landing Landing) (objection string, err error) {
	l.recorder.SetPhase(landing.Task, event.PhaseLanding)
	before := l.recorder.Current()
	saved, err := l.timeline.proofOf(before)
	if err != nil {
		return "", err
	}
	var commitErr error
	err = l.checkout.move(func() error {
		if err := l.checkout.restoreFiles(saved, landing.Tree); err != nil {
			return err
		}
		objection, commitErr = l.Commit(ctx, landing)
		switch {
		case errors.Is(commitErr, ErrUnsettled):
			return commitErr
		case commitErr != nil || objection != "":
			return l.takeBack(before)
		case !l.checkout.commits:
			return l.files.ResetHead(l.recorder.Head(), before.Index)
		}
		return nil
	})
	switch {
	case err == nil:
		return objection, commitErr
	case errors.Is(err, ErrUnsettled):
		return "", err
	}
	return "", Unsettled(err)
}

// takeBack removes delivered work that was not committed. The user may have edited a file while a hook ran, so all is saved first.
func (l *Lander) takeBack(before event.Checkpoint) error {
	_, saved, err := l.checkout.keep("a commit that was refused")
	if err != nil {
		return err
	}
	return l.checkout.goTo(saved, before, l.recorder.Head())
}

func (l *Lander) writeCommit(ctx context.Context, landing Landing) (commit gitops.Commit, objection string, err error) {
	message := l.timeline.Messages.ForTask(l.recorder.Task(landing.Task), l.recorder.TaskCount())
	if !l.checkout.commits {
		commit, err = l.commitOffBranch(landing.Tree, message)
		return commit, "", err
	}
	err = l.commitWithRetries(ctx, landing, message)
	if refusal, refused := errors.AsType[*gitops.Refusal](err); refused {
		output := check.Trim(refusal.Output)
		l.recorder.Emit(landing.Task, event.CheckFinished{Name: "git hook", Outcome: event.CheckFailed, Output: output})
		return commit, "A git hook refused the commit:\n" + output, nil
	}
	if err != nil {
		return commit, "", err
	}
	commit, err = l.files.ReadCommit("HEAD")
	if err != nil {
		return commit, "", err
	}
	objection, err = l.checkHookChanges(ctx, landing, commit)
	return commit, objection, err
}

// commitOffBranch makes the commit of a run with --no-commit: the verified tree, with the plan's files as they are now.
func (l *Lander) commitOffBranch(verified, message string) (gitops.Commit, error) {
	now, err := l.files.Snapshot()
	if err != nil {
		return gitops.Commit{}, err
	}
	tree, err := l.files.Overlay(verified, now.Tree, l.plans.Files().InGit())
	if err != nil {
		return gitops.Commit{}, err
	}
	id, err := l.files.CommitTree(tree, message, l.recorder.Current().Tip)
	return gitops.Commit{ID: id, Tree: tree, Message: message}, err
}

// commitPauses are the waits before a commit is tried again, as when a signing key was locked or was not touched in time.
var commitPauses = []time.Duration{time.Second, 3 * time.Second}

func (l *Lander) commitWithRetries(ctx context.Context, landing Landing, message string) error {
	for try := 0; ; try++ {
		err := l.files.Commit(ctx, landing.Tree, l.plans.Files().InGit(), message)
		_, refused := errors.AsType[*gitops.Refusal](err)
		if err == nil || refused || ctx.Err() != nil {
			return err
		}
		if try == len(commitPauses) || l.checkout.HeadMoved() {
			return fmt.Errorf("the task is verified, and its commit failed (%w): mend that and run again, which repeats only the checks and the commit", err)
		}
		l.recorder.Warn(landing.Task, fmt.Sprintf("The commit failed, and is tried again in %s: %v", commitPauses[try], err))
		select {
		case <-time.After(commitPauses[try]):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// checkHookChanges runs the checks again if a hook, such as a formatter, has changed the files in the commit.
func (l *Lander) checkHookChanges(ctx context.Context, landing Landing, commit gitops.Commit) (objection string, err error) {
	changed, err := l.files.ChangedPaths(landing.Tree, commit.Tree)
	if err != nil {
		return "", err
	}
	changed = slices.DeleteFunc(changed, l.plans.Files().Has)
	if len(changed) == 0 {
		return "", nil
	}
	objection, err = landing.Recheck(ctx, l.files, commit.Tree)
	if err != nil || objection == "" {
		return "", err
	}
	return "A git hook changed " + phrase.List(changed) + " in the commit, which is therefore not kept.\n\n" + objection, nil
}

// finish puts a task's commit on the timeline, and the task is done.
func (l *Lander) finish(id string, commit gitops.Commit) error {
	t := l.recorder.Task(id)
	landed := event.Checkpoint{
		Kind:      event.AtTask,
		Commit:    commit.ID,
		Subject:   commit.Subject(),
		Task:      id,
		Iteration: t.Iteration,
		Head:      l.recorder.Head(),
		Tip:       commit.ID,
		Checks:    l.recorder.Checkpoint(t.Latest).Checks,
		Tokens:    t.Tokens.Counted(),
	}
	if l.checkout.commits {
		landed.Head = commit.ID
	}
	_, base := l.recorder.Unfinished()
	if _, _, err := l.timeline.add(landed, base.Commit); err != nil {
		return err
	}
	l.declareDone(id)
	return nil
}

func (l *Lander) declareDone(id string) {
	t := l.recorder.Task(id)
	l.recorder.Emit(id, event.TaskEnded{Status: event.Done, Unverified: t.LacksEvidence()})
}
