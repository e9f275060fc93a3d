package planstore

import (
	"strings"

	"ralph/loop/event"
	"ralph/loop/plansync"
	"ralph/plan"
)

// Plan is the plan as it was read at one moment. It is never changed, only replaced.
type Plan struct {
	Content *plan.Plan
	Source  plan.Source
	Files   Files

	entries map[string]*plan.Task // by the id that the run knows the task by
}

// Entry is a task's entry as it is in the plan now, or one made from the run's state if the plan has none.
func (p *Plan) Entry(t event.Task) plan.Task {
	if entry := p.entries[t.ID]; entry != nil {
		return *entry
	}
	return entryOf(t)
}

func entryOf(t event.Task) plan.Task {
	return plan.Task{ID: t.ID, Title: t.Title, Body: t.Body, Criteria: t.Criteria, Gates: t.Gates}
}

// Wording is a task's text for a model: unmasked, and as it stood when the task started.
// The body is "" if it would only repeat the title.
func (p *Plan) Wording(t event.Task) (title, body string) {
	entry := p.Entry(t)
	if t.Edited != "" {
		entry = entryOf(t)
	}
	withoutBullet := strings.TrimLeft(entry.Body, "-*+0123456789.) ")
	if withoutBullet == entry.Title || entry.Body == entry.Title {
		return entry.Title, ""
	}
	return entry.Title, entry.Body
}

// Mark records in the plan that a task is done, or is not, if the plan has a place for that.
func (p *Plan) Mark(id string, done bool) error {
	entry := p.entries[id]
	if entry == nil || !plansync.KeepsMarks(p.Content) {
		return nil
	}
	return plan.Mark(p.Source, entry.ID, done)
}

// Reopen opens a task whose work is taken back, and has PROGRESS.md say how many of all tasks are still done.
func (p *Plan) Reopen(t event.Task, stillDone, total int) error {
	if err := p.Mark(t.ID, false); err != nil {
		return err
	}
	return plan.RecordReopening(p.Source, p.Content, plan.Entry{Task: p.Entry(t), DoneCount: stillDone, Total: total})
}

// UnmarkAll opens every finished task again.
func (p *Plan) UnmarkAll() error {
	if !plansync.KeepsMarks(p.Content) {
		return nil
	}
	for _, entry := range p.Content.Tasks {
		if !entry.Done {
			continue
		}
		if err := plan.Mark(p.Source, entry.ID, false); err != nil {
			return err
		}
	}
	return nil
}

// Record writes how a task ended into PROGRESS.md.
func (p *Plan) Record(entry plan.Entry, verbosity string) error {
	return plan.Record(p.Source, p.Content, entry, verbosity)
}
