package ui

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// diffReviewKeys handles the keys that act on the current line of a task's diff: comment on it, edit it, or drop it.
// A handler is called only while its whyNot method returns "".
type diffReviewKeys struct {
	diffKeys
	theme      *look.Theme
	send       func(event.Command)
	openDialog func(dialog)
	refuse     func(reason string)
	readFile   func(task, path string) (event.SourceFile, error)
	draftEdit  func(event.SourceFile) (event.Amendment, error)
	draftDrop  func(event.Drop) (event.Amendment, error)
}

// task is the one whose diff is in view, or nil.
func (k diffReviewKeys) task() *event.Task { return k.browser.run.Task(k.tab().subject.scope.Task) }

// section is the file that has the current line.
func (k diffReviewKeys) section() *diff.Section {
	return k.tab().view.Sections[k.tab().fileAt(k.browser.pager())]
}

// currentComment is the one that the current line shows, or nil.
func (k diffReviewKeys) currentComment() *event.Comment {
	if view := k.tab().view; view != nil && k.task() != nil {
		if note := view.NoteAt(k.browser.pager().Current()); note != nil {
			return k.task().Comment(note.Comment)
		}
	}
	return nil
}

func (k diffReviewKeys) unsentCommentHere() *event.Comment {
	if comment := k.currentComment(); comment != nil && comment.Stage == event.Unsent {
		return comment
	}
	return nil
}

// takeRange is the first and the last place of the range, which ends with that. It keeps to the file that has the current line.
func (k diffReviewKeys) takeRange() (first, last pager.Place) {
	p := k.browser.pager()
	from, to := p.Range()
	p.EndRange()
	if from.Parent != to.Parent {
		return p.Current().Place, p.Current().Place
	}
	return from.Place, to.Place
}

// whyNotComment leaves the current line to the handler, so that the footer offers the key all through a review.
func (k diffReviewKeys) whyNotComment() string {
	return cmp.Or(k.whyNoDiff(), textIf(k.task() == nil, "This is for one task's diff. Select the task in the plan."))
}

func (k diffReviewKeys) whyNoLine() string { return cmp.Or(k.whyNotComment(), k.whyNoFile()) }

func (k diffReviewKeys) commentHint() string {
	if k.unsentCommentHere() != nil {
		return "edit comment"
	}
	return "comment"
}

// comment edits the unsent comment that is under the cursor or on the very same lines, or else writes a new one.
func (k diffReviewKeys) comment() {
	task := k.task()
	if stored := k.unsentCommentHere(); stored != nil {
		k.askForComment(task.ID, *stored)
		return
	}
	if reason := k.whyNoFile(); reason != "" {
		k.refuse(reason)
		return
	}
	comment := k.section().CommentOn(k.takeRange())
	for _, stored := range task.CommentsAt(event.Unsent) {
		if stored.Place() == comment.Place() && stored.OnRemoved == comment.OnRemoved {
			comment = stored
		}
	}
	k.askForComment(task.ID, comment)
}

func (k diffReviewKeys) askForComment(task string, comment event.Comment) {
	isStored := comment.ID > 0
	detail := k.browser.run.key("reject") + " sends your comments to the agent." + textIf(isStored, " Without text this one is deleted.")
	k.openDialog(&noteDialog{
		text:       dialogText{title: "Comment on " + comment.Place(), detail: detail},
		field:      newTextArea(k.theme, comment.Text, "What should change here?"),
		enterLabel: "save",
		escLabel:   "cancel",
		mayBeEmpty: isStored,
		onSubmit: func(text string) {
			comment.Text = text
			k.send(event.SaveComment{Task: task, Comment: comment})
		},
	})
}

func (k diffReviewKeys) rangeHint() string { return textIf(k.browser.pager().HasRange(), "end range") }

func (k diffReviewKeys) toggleRange() {
	if p := k.browser.pager(); p.HasRange() {
		p.EndRange()
	} else {
		p.BeginRange()
	}
}

func (k diffReviewKeys) whyNotAmend() string {
	if reason := k.whyNoLine(); reason != "" {
		return reason
	}
	return k.browser.run.WhyNoAmendment(k.task())
}

func (k diffReviewKeys) whyNotDrop() string {
	switch {
	case k.inView() && k.unsentCommentHere() != nil:
		return ""
	case k.inView() && k.currentComment() != nil:
		return "That comment has been sent, so it stays as it is."
	}
	return k.whyNotAmend()
}

func (k diffReviewKeys) dropHint() string {
	if k.unsentCommentHere() != nil {
		return "delete comment"
	}
	return textIf(k.browser.selection.tab == tabDiff, "drop")
}

// drop takes out whatever has the current line: a comment, a hunk or a file.
func (k diffReviewKeys) drop(string) tea.Cmd {
	task := k.task().ID
	if comment := k.unsentCommentHere(); comment != nil {
		k.send(event.SaveComment{Task: task, Comment: event.Comment{ID: comment.ID}})
		return nil
	}
	drop, found := k.section().DropOf(k.takeRange())
	if !found {
		k.refuse("Move to a changed line first.")
		return nil
	}
	drop.Scope = k.tab().subject.scope
	draft := func() (event.Amendment, error) { return k.draftDrop(drop) }
	return inBackground(draft, func(amendment event.Amendment, err error) { k.sendAmendment(task, amendment, err) })
}

// editLine has the user edit a copy, so that no half-saved file is ever in the workspace or their checkout.
func (k diffReviewKeys) editLine(string) tea.Cmd {
	task := k.task().ID
	path := k.section().Path
	line := k.section().NewLineAt(k.browser.pager().Current().Place)
	var amendment event.Amendment
	edit := func(terminal console) error {
		file, err := k.readFile(task, path)
		if err != nil {
			return err
		}
		return terminal.editCopy(path, file.Text, line, func(edited string) (err error) {
			file.Text = edited
			amendment, err = k.draftEdit(file)
			return err
		})
	}
	return runExternal(edit, func(err error) { k.sendAmendment(task, amendment, err) })
}

func (k diffReviewKeys) sendAmendment(task string, amendment event.Amendment, err error) {
	switch {
	case err != nil:
		k.refuse(errorSentence(err))
	case amendment.After == amendment.Before:
		k.refuse("Nothing was changed.")
	default:
		k.browser.stayWith(task)
		k.send(event.Amend{Task: task, Amendment: amendment})
	}
}

func (k diffReviewKeys) whyNoNotes() string {
	if !k.inView() {
		return k.whyNoDiff()
	}
	view := k.tab().view
	return textIf(view == nil || view.BlockOf(func(diff.Note) bool { return true }) == nil, "This diff has no comment and no evidence.")
}

func (k diffReviewKeys) stepToNote(key string) {
	isNote := func(b *pager.Block) bool { return k.tab().view.NoteAt(b) != nil }
	k.browser.pager().StepAmong(direction(key, "{"), isNote)
}

func (k diffReviewKeys) whyNoSecondLook() string {
	if !k.inView() {
		return k.whyNoDiff()
	}
	return textIf(!k.browser.run.isReworked(k.task()), "This is for a task that has been worked again since you rejected it.")
}

func (k diffReviewKeys) secondLookHint() string {
	if k.tab().subject.scope.SinceRejection {
		return "all changes"
	}
	return "since rejected"
}

func (k diffReviewKeys) toggleSecondLook() { k.tab().toggleSecondLook(k.task()) }
