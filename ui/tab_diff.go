package ui

import (
	"path"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// diffTab holds the diff of what is selected. A task's review shows the same diff under its card.
type diffTab struct {
	theme    *look.Theme
	readDiff func(event.Scope) (string, error)
	document *document
	subject  diffSubject
}

// diffSubject is what a diff is of. It includes the tree that waits for approval, so that
// the diff of earlier work is never left on the screen beside the review of its rework.
type diffSubject struct {
	scope event.Scope
	tree  string
}

func newDiffTab(theme *look.Theme, readDiff func(event.Scope) (string, error)) *diffTab {
	return &diffTab{theme: theme, readDiff: readDiff, document: newDocument(theme)}
}

func (d *diffTab) observe(e event.Event) {
	if changesDiff(e, d.subject.scope) {
		d.document.markStale()
	}
}

func changesDiff(e event.Event, scope event.Scope) bool {
	switch e.Body.(type) {
	case event.ToolFinished, event.TaskEnded:
		return scope.Task == e.Task
	case event.Checkpointed:
		return scope.Checkpoint == 0
	case event.RolledBack, event.Diverged:
		return true
	}
	return false
}

func (d *diffTab) fetch(run *runState, sel selection) tea.Cmd {
	subject, heading := selectedDiff(run, sel)
	if subject != d.subject {
		d.subject = subject
		d.document.reset()
	}
	planFile := run.Run.Plan
	return d.document.fetch(func() ([]*pager.Block, error) {
		text, err := d.readDiff(subject.scope)
		if err != nil {
			return nil, err
		}
		files := diff.Parse(event.Printable(text))
		return diff.Blocks(d.theme, heading, workBeforeRecords(files, planFile)), nil
	})
}

func selectedDiff(run *runState, sel selection) (subject diffSubject, heading string) {
	task, checkpoint := run.Task(sel.task), sel.checkpointIn(run)
	inReview := sel.tab == tabTask
	switch {
	case !inReview && sel.wholeDiff:
	case !inReview && sel.byCheckpoint && checkpoint != nil:
		subject.scope.Checkpoint = checkpoint.N
		return subject, checkpoint.Short() + " " + run.checkpointName(checkpoint)
	case task != nil:
		subject.scope.Task = task.ID
		subject.tree = task.Tree
		return subject, "Task " + taskName(task)
	}
	return subject, "The whole run"
}

// workBeforeRecords moves Ralph's own records behind the work, which is what there is to review.
func workBeforeRecords(files []diff.File, planFile string) []diff.File {
	var work, records []diff.File
	for _, file := range files {
		if file.Path == planFile || path.Base(file.Path) == "PROGRESS.md" {
			records = append(records, file)
		} else {
			work = append(work, file)
		}
	}
	return append(work, records...)
}
