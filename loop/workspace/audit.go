package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/plan"
)

// sharedPlan audits the plan in the user's checkout, where an edit may be the user's as well as the agent's.
// So its text stays as it is found. Marks are Ralph's alone, and any that has changed is put back.
type sharedPlan struct {
	task     string
	checkout *checkpoint.Checkout
	plans    *planstore.Store
	recorder *recorder.Recorder
}

func (s sharedPlan) audit(work guard.Work) (auditResult, error) {
	var result auditResult
	if s.plans.Source().IsTracked() {
		return result, nil
	}
	read, err := s.readFollowingMove(work.Changes)
	if err != nil {
		result.wroteFiles = true
		read, err = s.restore(err)
	}
	if err != nil {
		return result, err
	}
	reconciled := s.plans.Adopt(read, s.task)
	for _, suspicion := range reconciled.Suspicions {
		s.recorder.Found(s.task, event.Suspect, suspicion)
	}
	for _, id := range reconciled.Mismarked {
		t := s.recorder.Task(id)
		if err := s.plans.Current().Mark(id, t.Status == event.Done); err != nil {
			return result, fmt.Errorf("put the mark of task %d back: %w", t.Number, err)
		}
		result.wroteFiles = true
		if id == s.task {
			result.markedOwnTask = true
		} else {
			s.recorder.Found(s.task, event.Repaired, fmt.Sprintf("the mark of task %d, %q, had been changed, and is as it was", t.Number, t.Title))
		}
	}
	return result, nil
}

// readFollowingMove reads the plan, at its new place if the task has moved it.
func (s sharedPlan) readFollowingMove(changes []gitops.Change) (*planstore.Plan, error) {
	read, readErr := s.plans.Read()
	if !errors.Is(readErr, fs.ErrNotExist) {
		return read, readErr
	}
	moved, err := s.plans.FollowMove(changes)
	if err != nil || !moved {
		return nil, errors.Join(readErr, err)
	}
	return s.plans.Read()
}

// restore puts back a plan that can no longer be read, and reads that.
func (s sharedPlan) restore(cause error) (*planstore.Plan, error) {
	if err := s.checkout.RestorePlan(); err != nil {
		return nil, errors.Join(cause, err)
	}
	s.recorder.Found(s.task, event.Repaired, fmt.Sprintf("the plan could not be read (%v), and is as it was", cause))
	return s.plans.Read()
}

// copiedPlan audits a private workspace's copy of the plan. Any edit there is the agent's, and would only conflict, so it is taken back.
type copiedPlan struct {
	task     string
	files    *gitops.WorkTree
	base     func() string
	timeline *checkpoint.Timeline
	plans    *planstore.Store
	recorder *recorder.Recorder
}

func (c copiedPlan) audit(work guard.Work) (auditResult, error) {
	current := c.plans.Current()
	var paths []string
	moves := current.Files.Moves(work.Changes)
	for _, change := range work.Changes {
		// A task may move the plan. The file gets the run's own text when it lands.
		if _, moved := moves[change.From]; moved {
			continue
		}
		if current.Files.Has(change.Path) || current.Files.Has(change.From) {
			paths = append(paths, change.Path, cmp.Or(change.From, change.Path))
		}
	}
	if len(paths) == 0 {
		return auditResult{}, nil
	}
	result := auditResult{markedOwnTask: c.isMarked(current), wroteFiles: true}
	saved, err := c.timeline.Keep(work.Tree, "with a change to the plan", c.base())
	if err != nil {
		return result, err
	}
	if err := c.files.Checkout(saved, c.base(), slices.Compact(paths)); err != nil {
		return result, err
	}
	finding := fmt.Sprintf("only the user and Ralph write %s; the change is taken back, and kept as commit %.12s", paths[0], saved.Commit())
	c.recorder.Found(c.task, event.Repaired, finding)
	return result, nil
}

// isMarked reports whether the copy has the task as done.
func (c copiedPlan) isMarked(current *planstore.Plan) bool {
	source := current.Source
	source.Root = c.files.Root
	copied, err := plan.Load(source)
	if err != nil {
		return false
	}
	id := current.Entry(c.recorder.Task(c.task)).ID
	return slices.ContainsFunc(copied.Tasks, func(t plan.Task) bool { return t.ID == id && t.Done })
}
