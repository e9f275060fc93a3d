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

// bringEarlierWorkUpToDate moves the work of a retried task, or of one that had started ahead, on top of the run's tree.
// What has been mended or dropped since would otherwise reach it only after its claim.
func (w *Private) bringEarlierWorkUpToDate() error {
	wasAhead := w.origin.after != "" && w.origin.latest != w.origin.base
	summary := movedWork
	if startsFromEarlierWork(w.recorder, w.task) {
		summary = checkpoint.EarlierWork
	} else if !wasAhead {
		return nil
	}
	tree, err := w.timeline.Repo.TreeOf(w.origin.latest)
	if err != nil {
		return err
	}
	conflicts, err := w.replay(tree, originAt(w.recorder.Current()), summary)
	if err != nil {
		return err
	}
	warnOfConflicts(w.recorder, w.task, conflicts)
	return nil
}

func warnOfConflicts(rec *recorder.Recorder, task string, conflicts []string) {
	if len(conflicts) > 0 {
		rec.Warn(task, "Its earlier work conflicts with what has landed since, in "+phrase.List(conflicts)+". It cannot land until the agent has resolved that.")
	}
}
