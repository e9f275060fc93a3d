package checkpoint

import (
	"errors"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

// ErrWorkHasChanged says that an amendment was made for other work than the task has now.
var ErrWorkHasChanged = errors.New("the task has changed since you saw it")

// WithAmendment is the tree of some work with an amendment. The work may have been moved on top of other
// changes since that was made, as long as the amendment's own files are still as it found them.
func WithAmendment(repo *gitops.Repo, work string, amendment event.Amendment) (string, error) {
	amended, err := repo.ChangedPaths(amendment.Before, amendment.After)
	if err != nil {
		return "", err
	}
	changedSince, err := repo.ChangedPaths(amendment.Before, work)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(amended, func(path string) bool { return slices.Contains(changedSince, path) }) {
		return "", ErrWorkHasChanged
	}
	return repo.Overlay(work, amendment.After, amended)
}

// Amend gives a task that is not at work the user's change, and opens it so that it lands again without an agent.
// If it has landed, its commit is rolled back first.
func (m *Mainline) Amend(id string, amendment event.Amendment) error {
	// With a ref of its own the user's change outlasts whatever happens from here on.
	if _, err := m.timeline.Keep(amendment.After, "your change to a task", m.recorder.Current().Commit); err != nil {
		return err
	}
	if err := m.follower.SyncAnyway(); err != nil {
		return err
	}
	state := m.recorder.State()
	t := state.Task(id)
	if t == nil || state.WorkOf(t) == 0 {
		return ErrWorkHasChanged
	}
	work := state.Checkpoint(state.WorkOf(t))
	tree, err := WithAmendment(m.repo, work.Commit, amendment)
	if err != nil {
		return err
	}
	amended := event.Amended{Amendment: amendment, Spent: t.Budget}
	if landed := state.LandingOf(id); landed != nil {
		if state.Back(0).N != landed.N {
			return errors.New("your commits or your edits to the plan lie on top of the task")
		}
		if err := m.RollBack(landed.Prev, false); err != nil {
			return err
		}
		amended.Saved = recorder.Read(m.recorder, func(s *event.State) int { return s.Undoable[len(s.Undoable)-1] })
	}
	if err := m.saveAmended(*t, *work, tree, amendment); err != nil {
		return err
	}
	m.recorder.Emit(id, amended)
	return nil
}

// saveAmended makes the checkpoint that the task goes on from. Its review stands, and the checks run again before any commit.
func (m *Mainline) saveAmended(t event.Task, work event.Checkpoint, tree string, amendment event.Amendment) error {
	c := m.timeline.Messages.Iteration(t, m.recorder.TaskCount(), amendment.Deed())
	c.Head = work.Head
	c.Tip = work.Tip
	c.After = work.After
	c.Verified = true
	_, err := m.timeline.SaveWorktree(c, tree, work.Commit)
	return err
}
