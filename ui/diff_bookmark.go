package ui

import (
	"ralph/loop/event"
	"ralph/ui/pager"
)

// bookmark is where the user was in a diff when they changed it by hand. The task leaves its review
// while it is checked again, so without this they would start from the top after every drop.
type bookmark struct {
	task  string
	place pager.Place
	// isDue says that the run has taken the change in.
	isDue bool
}

func (b *bookmark) set(task string, p *pager.Pager) {
	if current := p.Current(); current != nil {
		*b = bookmark{task: task, place: current.Place}
	}
}

func (b *bookmark) observe(e event.Event) {
	if _, amended := e.Body.(event.Amended); amended && e.Task == b.task {
		b.isDue = true
	}
}

// returnToBookmark goes there once a pager shows the task's new work.
func (d *diffTab) returnToBookmark(run *runState, p *pager.Pager) {
	task := run.Task(d.bookmark.task)
	isUpToDate := d.document.loaded && !d.document.stale && !d.document.reading
	if d.bookmark.isDue && task != nil && hasHandedIn(task) && d.subject.scope.Task == task.ID && isUpToDate {
		p.GoToPlace(d.bookmark.place)
		d.bookmark = bookmark{}
	}
}
