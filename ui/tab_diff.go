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
	view     *diff.View // of the last read that went well; nil before that
	seen     diff.Seen
	options  diffOptions
	layout   diff.Layout // that the document has
	// wholeAfter has the rejected checkpoints after which the user wants all of a task's diff, and not only what has changed since.
	wholeAfter map[int]bool
	bookmark   bookmark
	notesFrom  notesSource
}

// diffSubject is what a diff is of. It includes the tree that waits for approval, so that
// the diff of earlier work is never left on the screen beside the review of its rework.
type diffSubject struct {
	scope event.Scope
	tree  string
}

// notesSource is all that the notes in a diff depend on.
type notesSource struct {
	view       *diff.View
	runVersion int
}

func newDiffTab(theme *look.Theme, readDiff func(event.Scope) (string, error)) *diffTab {
	return &diffTab{theme: theme, readDiff: readDiff, document: newDocument(theme), seen: diff.Seen{}, wholeAfter: map[int]bool{}}
}

func (d *diffTab) observe(e event.Event) {
	d.bookmark.observe(e)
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
	case event.RolledBack, event.Diverged, event.Amended:
		return true
	}
	return false
}

func (d *diffTab) fetch(run *runState, sel selection) tea.Cmd {
	subject, heading := selectedDiff(run, sel)
	task := run.Task(subject.scope.Task)
	subject.scope.SinceRejection = run.isReworked(task) && !d.wholeAfter[task.Rejected]
	if subject != d.subject {
		d.subject = subject
		d.view = nil
		d.document.reset()
	}
	if d.updateNotes(run) {
		d.document.show(d.view.Blocks(d.layout))
	}
	planFile, options, showAllKey := run.Run.Plan, d.options, run.key("secondLook")
	return d.document.fetch(func() (content, error) {
		text, err := d.readDiff(options.applyTo(subject.scope))
		if err != nil {
			return nil, err
		}
		files := workBeforeRecords(diff.Parse(text), planFile)
		note := look.Join(" · ", secondLookNote(subject.scope, options, files), textIf(subject.scope.SinceRejection, showAllKey+" shows all"), options.note())
		view := diff.NewView(d.theme, heading, note, files, options.layout())
		return func() []*pager.Block { return d.adopt(view, run) }, nil
	})
}

// secondLookNote says what a diff since a rejection is, and is "" for any other diff.
func secondLookNote(scope event.Scope, options diffOptions, files []diff.File) string {
	switch {
	case !scope.SinceRejection:
		return ""
	case len(files) == 0 && !options.ignoreSpace:
		return "nothing changed since you rejected it"
	}
	return "what changed since you rejected it"
}

func (d *diffTab) toggleSecondLook(task *event.Task) {
	d.wholeAfter[task.Rejected] = !d.wholeAfter[task.Rejected]
}

// updateNotes gives the view the notes that the run has now, and reports whether they are others.
func (d *diffTab) updateNotes(run *runState) (changed bool) {
	source := notesSource{view: d.view, runVersion: run.version}
	task := run.Task(d.subject.scope.Task)
	if d.view == nil || d.document.failed || task == nil || source == d.notesFrom {
		return false
	}
	d.notesFrom = source
	return d.view.SetNotes(notesOn(d.theme, task, d.view, d.subject.scope.SinceRejection))
}

// adopt makes a new read the one that is shown, and returns its document.
func (d *diffTab) adopt(view *diff.View, run *runState) []*pager.Block {
	view.Fold(d.seen, d.view)
	d.view = view
	d.updateNotes(run)
	d.layout = d.options.layout()
	return view.Blocks(d.layout)
}

// fit arranges the diff for a pane of a width.
func (d *diffTab) fit(width int) {
	d.options.width = width
	if layout := d.options.layout(); d.view != nil && !d.document.failed && layout != d.layout {
		d.layout = layout
		d.document.show(d.view.Blocks(layout))
	}
}

// takeColouring is the work for the rows that a pager has in view without their colours, or nil.
func (d *diffTab) takeColouring(p *pager.Pager) *diff.Colouring {
	if d.view == nil {
		return nil
	}
	p.View()
	return d.view.TakeColouring()
}

// colourInBackground colours what a key has brought into view.
func (d *diffTab) colourInBackground(p *pager.Pager) tea.Cmd {
	colouring := d.takeColouring(p)
	if colouring == nil {
		return nil
	}
	run := func() (*diff.Colouring, error) {
		colouring.Run()
		return colouring, nil
	}
	return inBackground(run, func(done *diff.Colouring, _ error) { done.Apply() })
}

// colourNow colours what only a new size has brought into view. That is known too late to start a command.
func (d *diffTab) colourNow(p *pager.Pager) {
	if colouring := d.takeColouring(p); colouring != nil {
		colouring.Run()
		colouring.Apply()
	}
}

// fileAt is the index of the file that has the current line of a pager, or -1.
func (d *diffTab) fileAt(p *pager.Pager) int {
	if d.view == nil {
		return -1
	}
	return d.view.IndexOf(p.Current())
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
