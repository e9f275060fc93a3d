package checkpoint

import (
	"errors"
	"fmt"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
)

// A take-back is always a new commit on top of the branch. So later tasks keep their commits, and nothing that was pushed is rewritten.

// DraftTakeBack is the run's tree without the work of one task's commit, and with that task open in the plan.
func (m *Mainline) DraftTakeBack(landed event.Checkpoint) (Draft, error) {
	t := m.recorder.Task(landed.Task)
	messages := m.timeline.Messages
	draft := Draft{Parent: m.recorder.Head(), Message: messages.forBranch(m.takeBackSubject(t), "take back "+t.Title)}
	tree, err := m.withoutWorkOf(landed)
	if err != nil {
		return draft, err
	}
	tree, err = m.withTaskOpen(tree, t.ID)
	if err != nil {
		return draft, err
	}
	tree, err = m.withEarlierMarks(tree, landed)
	if err != nil {
		return draft, err
	}
	saved, err := m.timeline.Keep(tree, "a draft of a take-back", draft.Parent)
	draft.Commit = saved.Commit()
	return draft, err
}

func (m *Mainline) takeBackSubject(t event.Task) string {
	return m.timeline.Messages.Subject(fmt.Sprintf("task %d taken back - %s", t.Number, phrase.Line(t.Title, titleLength)))
}

// reopening is the change to the plan's files for a task that is still done, and is about to be taken back.
func (m *Mainline) reopening(id string) func(*planstore.Plan) error {
	t := m.recorder.Task(id)
	stillDone := m.recorder.Count(event.Done) - 1
	total := m.recorder.TaskCount()
	return func(p *planstore.Plan) error { return p.Reopen(t, stillDone, total) }
}

func (m *Mainline) withTaskOpen(tree, task string) (string, error) {
	edit, err := m.plans.Edit(tree, m.reopening(task))
	if err != nil {
		return "", err
	}
	return m.repo.WithTexts(tree, edit.InGit)
}

// withEarlierMarks puts back what opening a task has cleared although its commit had not set it, such as a subtask
// that the user had finished. A file in which those lines have changed since stays as it is.
func (m *Mainline) withEarlierMarks(tree string, landed event.Checkpoint) (string, error) {
	unmarking := func(p *planstore.Plan) error { return p.Mark(landed.Task, false) }
	cleared, err := m.plans.Edit(landed.Commit, unmarking)
	if err != nil {
		// The plan has since been moved or rewritten, so its earlier marks have no place to go back to.
		return tree, nil //nolint:nilerr // The task is open, which is all that a take-back needs.
	}
	before := m.recorder.Checkpoint(landed.Prev).Commit
	restored := map[string][]byte{}
	for path, text := range cleared.InGit {
		if planstore.IsLog(path) || !m.repo.Has(before, path) || !m.repo.Has(tree, path) {
			continue
		}
		earlier, err := m.repo.File(before, path)
		if err != nil {
			return "", err
		}
		now, err := m.repo.File(tree, path)
		if err != nil {
			return "", err
		}
		merged, isClean, err := gitops.MergeText(m.repo, string(text), now, earlier)
		if err != nil {
			return "", err
		}
		if isClean {
			restored[path] = merged
		}
	}
	tree, err = m.repo.WithTexts(tree, restored)
	if err != nil {
		return "", err
	}
	// A task that has landed twice may have had the mark of its first landing before the second.
	return m.withTaskOpen(tree, landed.Task)
}

// withoutWorkOf leaves the plan's files as they are, since every later task has changed those too.
func (m *Mainline) withoutWorkOf(landed event.Checkpoint) (tree string, err error) {
	commit, err := m.repo.ReadCommit(landed.Commit)
	if err != nil {
		return "", err
	}
	changes, err := m.repo.Changes(commit.Parent, commit.ID)
	if err != nil {
		return "", err
	}
	var paths []string
	for _, change := range changes {
		if !m.plans.Files().Has(change.Path) {
			paths = append(paths, change.Path, change.From)
		}
	}
	before, err := m.repo.Overlay(commit.ID, commit.Parent, paths)
	if err != nil {
		return "", err
	}
	tree, conflicts, err := gitops.MergeTrees(m.repo, gitops.Sides{Common: commit.ID, Ours: m.recorder.Current().Commit, Theirs: before})
	if err == nil && len(conflicts) > 0 {
		return "", fmt.Errorf("later work has changed the same lines of %s", phrase.List(conflicts))
	}
	return tree, err
}

// LandTakeBack makes the verified commit of a draft the run's checkpoint, which opens the task again. FollowLandedDraft comes next.
func (m *Mainline) LandTakeBack(draft Draft, landed event.Checkpoint, commit gitops.Commit, checks event.Outcome) error {
	if m.repo.Tip(m.follower.branch) != draft.Parent {
		return errBranchMoved
	}
	before, err := m.saveBeforeTakeBack()
	if err != nil {
		return err
	}
	if err := m.editOutsideFiles(m.reopening(landed.Task)); err != nil {
		return err
	}
	without := event.Checkpoint{
		Kind:      event.AtTakeBack,
		TakesBack: landed.N,
		Commit:    commit.ID,
		Subject:   commit.Subject(),
		Head:      commit.ID,
		Tip:       commit.ID,
		Ahead:     true,
		Checks:    checks,
	}
	if _, _, err := m.timeline.add(without, before.Commit); err != nil {
		return errors.Join(err, m.timeline.restoreOutsideFiles(before.Outside))
	}
	return nil
}

// TakeBackUnlanded takes back a task's work that has only waited to land, and so is in no commit of the branch.
func (m *Mainline) TakeBackUnlanded(work event.Checkpoint) error {
	before, err := m.saveBeforeTakeBack()
	if err != nil {
		return err
	}
	without := event.Checkpoint{Kind: event.AtTakeBack, TakesBack: work.N, Subject: m.takeBackSubject(m.recorder.Task(work.Task))}
	_, _, err = m.timeline.saveAhead(without, before.Commit+"^{tree}")
	return err
}

// saveBeforeTakeBack makes the checkpoint that an undo goes to.
func (m *Mainline) saveBeforeTakeBack() (event.Checkpoint, error) {
	save := event.Checkpoint{Kind: event.AtSave, Subject: m.timeline.Messages.Subject("before a take-back")}
	before, _, err := m.timeline.saveAhead(save, m.recorder.Current().Commit+"^{tree}")
	return before, err
}
