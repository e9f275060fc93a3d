package planstore

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"ralph/config/textfile"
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

// Finish marks a task as done, and records it.
func (p *Plan) Finish(id string, entry plan.Entry, verbosity string) error {
	if err := p.Mark(id, true); err != nil {
		return err
	}
	return p.Record(entry, verbosity)
}

// FinishUndoably is Finish. undo takes it back, also after an error, and keeps an edit that is made to the plan in between, as by a git hook.
func (p *Plan) FinishUndoably(id string, entry plan.Entry, verbosity string) (undo func() error, err error) {
	before := p.readFiles()
	err = p.Finish(id, entry, verbosity)
	written := p.readFiles()
	undo = func() error {
		var failures []error
		for i, now := range p.readFiles() {
			switch name := p.Files.all[i]; {
			case before[i] == written[i], before[i] == now:
			case name == p.Content.Path && now != written[i]:
				failures = append(failures, p.Mark(id, false))
			case before[i].exists:
				failures = append(failures, before[i].text.Write(name))
			default:
				failures = append(failures, os.Remove(name))
			}
		}
		return errors.Join(failures...)
	}
	return undo, err
}

type fileContent struct {
	text   textfile.Text
	exists bool
}

func (p *Plan) readFiles() []fileContent {
	var contents []fileContent
	for _, name := range p.Files.all {
		text, err := textfile.Read(name)
		contents = append(contents, fileContent{text: text, exists: !errors.Is(err, fs.ErrNotExist)})
	}
	return contents
}
