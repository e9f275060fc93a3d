package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
)

// Landing is a task's verified work, on its way to the branch.
type Landing struct {
	Task string
	Tree string
	// Completion is what goes into the plan's files.
	Completion planstore.Completion
	// Checked is the tree of the two together, on which the checks ran, or "" if none did.
	Checked string
	// Recheck runs the task's checks on the workspace's files, if its commit has another tree. It returns why they fail, or "".
	Recheck func(ctx context.Context) (objection string, err error)
}

// ErrUnsettled is wrapped by the error of a landing that could be neither finished nor taken back.
// The task has to stay as a crash would leave it, so that Recovery settles it.
var ErrUnsettled = errors.New("run again, and Ralph picks up from here")

// Unsettled marks an error as one of that kind.
func Unsettled(err error) error { return fmt.Errorf("%w; %w", err, ErrUnsettled) }

// commitPauses are the waits before a commit is tried again, as when a signing key was locked or was not touched in time.
var commitPauses = []time.Duration{time.Second, 3 * time.Second}

// committer makes a task's commit in one work tree, and deals with what git and its hooks say to that.
type committer struct {
	timeline *Timeline
	landing  Landing
	files    *gitops.WorkTree
	// try makes the commit with a message, once.
	try func(message string) (gitops.Commit, error)
}

func (t *Timeline) messageFor(task string) string {
	return t.Messages.ForTask(t.Recorder.Task(task), t.Recorder.TaskCount())
}

// commit returns the commit, or what a hook has against it in words for the agent.
func (c committer) commit(ctx context.Context) (commit gitops.Commit, objection string, err error) {
	commit, err = c.tryAFewTimes(ctx)
	if refusal, refused := errors.AsType[*gitops.Refusal](err); refused {
		output := check.Trim(refusal.Output)
		c.timeline.Recorder.Emit(c.landing.Task, event.CheckFinished{Name: "git hook", Outcome: event.CheckFailed, Output: output})
		return commit, "A git hook refused the commit:\n" + output, nil
	}
	if err != nil {
		return commit, "", err
	}
	objection, err = c.checkIfChanged(ctx, commit)
	return commit, objection, err
}

func (c committer) tryAFewTimes(ctx context.Context) (gitops.Commit, error) {
	message := c.timeline.messageFor(c.landing.Task)
	for tries := 0; ; tries++ {
		commit, err := c.try(message)
		_, refused := errors.AsType[*gitops.Refusal](err)
		if err == nil || refused || ctx.Err() != nil {
			return commit, err
		}
		if tries == len(commitPauses) {
			return commit, fmt.Errorf("the task is verified, and its commit failed (%w): mend that and run again, which repeats only the checks and the commit", err)
		}
		c.timeline.Recorder.Warn(c.landing.Task, fmt.Sprintf("The commit failed, and is tried again in %s: %v", commitPauses[tries], err))
		select {
		case <-time.After(commitPauses[tries]):
		case <-ctx.Done():
			return commit, context.Cause(ctx)
		}
	}
}

// checkIfChanged runs the checks again unless they have seen the commit's very tree. A hook, such as a formatter, may have changed it.
func (c committer) checkIfChanged(ctx context.Context, commit gitops.Commit) (objection string, err error) {
	if c.landing.Checked == "" || c.landing.Checked == commit.Tree {
		return "", nil
	}
	changed, err := c.files.ChangedPaths(c.landing.Checked, commit.Tree)
	if err != nil {
		return "", err
	}
	objection, err = c.landing.Recheck(ctx)
	if err != nil || objection == "" {
		return "", err
	}
	return "A git hook changed " + phrase.List(changed) + " in the commit, which is therefore not kept.\n\n" + objection, nil
}

// commitOffBranch makes the commit of a run with --no-commit: the verified tree, with the plan's files as they are in a work tree.
func (t *Timeline) commitOffBranch(files *gitops.WorkTree, landing Landing, planPaths []string) (gitops.Commit, error) {
	tree, err := files.Observe(landing.Tree, planPaths)
	if err != nil {
		return gitops.Commit{}, err
	}
	message := t.messageFor(landing.Task)
	id, err := files.CommitTree(tree, message, t.Recorder.Current().Tip)
	return gitops.Commit{ID: id, Tree: tree, Message: message}, err
}

// addTask puts a task's commit on the timeline. onBranch is false with --no-commit.
func (t *Timeline) addTask(id string, commit gitops.Commit, onBranch, ahead bool) error {
	task := t.Recorder.Task(id)
	landed := event.Checkpoint{
		Kind:      event.AtTask,
		Commit:    commit.ID,
		Subject:   commit.Subject(),
		Task:      id,
		Iteration: task.Iteration,
		Head:      t.Recorder.Head(),
		Tip:       commit.ID,
		Ahead:     ahead,
		Checks:    t.Recorder.Checkpoint(task.Latest).Checks,
		Tokens:    task.Tokens.Counted(),
		Bill:      task.Tokens.Bill(),
	}
	if onBranch {
		landed.Head = commit.ID
	}
	_, base := t.Recorder.Unfinished()
	_, _, err := t.add(landed, base.Commit)
	return err
}

// declareDone is for a task whose latest checkpoint is its commit.
func (t *Timeline) declareDone(id string) error {
	task := t.Recorder.Task(id)
	tree, err := t.Repo.TreeOf(t.Recorder.Checkpoint(task.Latest).Commit)
	if err != nil {
		return Unsettled(err)
	}
	t.Recorder.Emit(id, event.TaskEnded{Status: event.Done, Unverified: task.LacksEvidence(), Landed: tree})
	return nil
}
