package workspace

import (
	"fmt"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// earlierWork is the checkpoint that a retried task has yet to start from. It is nil if there is none, or it was rolled back.
func earlierWork(s *event.State, task string) *event.Checkpoint {
	if c := s.Checkpoint(s.Task(task).EarlierWork); c != nil && !c.Undone {
		return c
	}
	return nil
}

func startsFromEarlierWork(rec *recorder.Recorder, task string) bool {
	return recorder.Read(rec, func(s *event.State) bool { return s.Task(task) != nil && earlierWork(s, task) != nil })
}

// bringEarlierWorkBack gives a retried task its earlier work in the checkout, unless that has never left it.
func (p *Provider) bringEarlierWorkBack(task string) (conflicts []string, err error) {
	if unfinished, _ := p.Recorder.Unfinished(); unfinished != "" || !startsFromEarlierWork(p.Recorder, task) {
		return nil, nil
	}
	t := p.Recorder.Task(task)
	conflicts, err = p.Rewinder.BringBack(t)
	if err != nil {
		return nil, fmt.Errorf("the earlier work of task %d cannot be brought back, and `ralph retry %[1]d --from-scratch` goes without it: %w", t.Number, err)
	}
	warnOfConflicts(p.Recorder, task, conflicts)
	return conflicts, nil
}

// bringEarlierWorkUpToDate moves a retried task's work on top of the run's tree. What the user has mended
// since the task failed would otherwise reach it only after its checks had passed.
func (w *Private) bringEarlierWorkUpToDate() error {
	if !startsFromEarlierWork(w.recorder, w.task) {
		return nil
	}
	tree, err := w.timeline.Repo.TreeOf(w.origin.latest)
	if err != nil {
		return err
	}
	saved, err := w.timeline.Keep(tree, "before a merge", w.origin.base)
	if err != nil {
		return err
	}
	// In this phase, recovery from a crash does not save a workspace that is half merged.
	w.recorder.SetPhase(w.task, event.PhaseLanding)
	conflicts, err := w.moveOnto(saved, w.recorder.Current(), checkpoint.EarlierWork)
	if err != nil {
		return checkpoint.Unsettled(err)
	}
	warnOfConflicts(w.recorder, w.task, conflicts)
	return nil
}

func warnOfConflicts(rec *recorder.Recorder, task string, conflicts []string) {
	if len(conflicts) > 0 {
		rec.Warn(task, "Its earlier work conflicts with what has landed since, in "+phrase.List(conflicts)+". It cannot land until the agent has resolved that.")
	}
}
