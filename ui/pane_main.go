package ui

import (
	"cmp"
	"fmt"
	"image"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// minTabBarWidth is the least width of the main pane at which the names of all tabs fit.
const minTabBarWidth = 44

// mainPane shows one of its tabs for whatever is selected.
type mainPane struct {
	output   *outputTab
	diff     *diffTab
	progress *progressTab
	card     *cardTab // serves both Checks and Task

	shown shownWork
}

// shownWork is the work that a frame showed for approval. It is zero if the frame showed none.
type shownWork struct {
	task, tree string
	withDiff   bool // the diff of that tree had been read
}

func tabName(tab tabID, run *runState, task string) string {
	switch {
	case tab == tabTask && task == "":
		return "Run"
	case tab == tabTask && run.underReview(run.Task(task)):
		return "Review"
	}
	return [tabCount]string{"Output", "Diff", "Checks", "Task", "Progress"}[tab]
}

func (p *mainPane) observe(e event.Event, run *runState) {
	p.output.log(run, e.Task).Add(e)
	p.diff.observe(e)
	p.progress.observe(e)
}

// markFilesStale says that the user may have changed the project's files.
func (p *mainPane) markFilesStale() {
	p.diff.document.markStale()
	p.progress.document.markStale()
}

// fetch starts the read that the selected tab needs, if any.
func (p *mainPane) fetch(run *runState, sel selection) tea.Cmd {
	p.output.dropIdleLogs(run, sel.task)
	switch {
	case sel.tab == tabOutput:
		return p.output.fetch(run, sel.task)
	case sel.tab == tabProgress:
		return p.progress.fetch()
	case showsDiff(run, sel):
		read := p.diff.fetch(run, sel)
		p.diff.returnToBookmark(run, p.pager(run, sel))
		return tea.Batch(read, p.diff.colourInBackground(p.pager(run, sel)))
	}
	return nil
}

// showsDiff reports whether the selected tab has a diff in it, as a review does.
func showsDiff(run *runState, sel selection) bool {
	return sel.tab == tabDiff || sel.tab == tabTask && run.underReview(run.Task(sel.task))
}

// pager is the selected tab's document.
func (p *mainPane) pager(run *runState, sel selection) *pager.Pager {
	switch sel.tab {
	case tabOutput:
		return p.output.log(run, sel.task).Pager
	case tabDiff:
		return p.diff.document.pager
	case tabProgress:
		return p.progress.document.pager
	default:
		return p.card.pagerFor(run, sel, p.diff)
	}
}

// draw returns nil for an empty area. onClick is told the tab and the task that were clicked.
func (p *mainPane) draw(cv *canvas, area image.Rectangle, run *runState, sel selection, onClick func(tab tabID, task string)) []string {
	p.shown = shownWork{}
	if area.Empty() {
		return nil
	}
	p.shown = p.workInView(run, sel)

	box := look.Box{Focused: sel.focus == paneMain}
	box.Title = drawTabBar(cv, area, run, sel, func(tab tabID) { onClick(tab, sel.task) })
	inside := area.Inset(1)
	if sel.tab == tabOutput && p.output.showsLanes(inside, run, sel.task) {
		lanes := p.output.drawLanes(cv, inside, run, sel.task, func(task string) { onClick(tabOutput, task) })
		return cv.theme.Box(box, lanes, area.Dx(), area.Dy())
	}

	p.diff.fit(inside.Dx())
	text := p.pager(run, sel)
	if showsDiff(run, sel) {
		text.Resize(inside.Dx(), inside.Dy())
		p.diff.colourNow(text)
	}
	lines := cv.pagerLines(text, inside, func() { onClick(sel.tab, sel.task) })
	if len(text.Blocks()) == 0 {
		lines = []string{" " + cv.theme.Dim.On(p.output.emptyText(run, sel.task))}
	}
	box.Position, box.Scrolls = text.Position()
	// The diff's heading says so too, but scrolls away.
	hides := textIf(showsDiff(run, sel) && p.diff.options.ignoreSpace, cv.theme.Warn.On(whitespaceHidden))
	box.Note = look.Join(separator(cv.theme), hides, runningChecksNote(cv.theme, run, sel.task, inside.Dx()/2), mainPaneNote(cv, text, inside.Dx(), run, sel))
	return cv.theme.Box(box, lines, area.Dx(), area.Dy())
}

// workInView is the work that the selected tab shows: a task's review, or its diff once that has been read.
func (p *mainPane) workInView(run *runState, sel selection) shownWork {
	subject, loaded := p.diff.subject, p.diff.document.loaded
	if !showsDiff(run, sel) || sel.tab == tabDiff && !loaded {
		return shownWork{}
	}
	return shownWork{task: subject.scope.Task, tree: subject.tree, withDiff: loaded}
}

func mainPaneNote(cv *canvas, text *pager.Pager, width int, run *runState, sel selection) string {
	theme := cv.theme
	notes := []string{
		textIf(text.Query() != "", theme.Info.On("/"+text.Query())),
		theme.Dim.On(currentLineNote(text, width/2)),
		moreBelowNote(theme, text),
	}
	// In a narrow window the plan is out of sight, so nothing else says whose output this is.
	if task := run.Task(sel.task); task != nil && cv.size.narrow() && sel.tab == tabOutput {
		notes = append(notes, theme.Dim.On(taskName(task)))
	}
	return look.Join(separator(theme), notes...)
}

// runningChecksNote names a task's checks while they run, since their rows in the transcript may have scrolled away.
// A task that has started ahead waits for those of the task before it, and the first task for the run's own.
func runningChecksNote(theme *look.Theme, run *runState, task string, width int) string {
	running := run.runningChecks[task]
	if t := run.Task(task); t != nil && t.Phase == event.PhaseQueued && len(running) == 0 {
		running = run.runningChecks[t.After]
		return textIf(len(running) > 0, theme.Accent.On(look.Cut("waiting for "+strings.Join(running, ", "), width)))
	}
	return textIf(len(running) > 0, theme.Accent.On(look.Cut("checking "+strings.Join(running, ", "), width)))
}

// currentLineNote names the file and the line that a diff is at, since the file's title may have scrolled away.
func currentLineNote(text *pager.Pager, width int) string {
	current := text.Current()
	if current == nil || current.Parent == nil {
		return ""
	}
	place := current.Place
	if place.New == 0 && place.Old == 0 {
		return diff.ShortPath(place.File, width)
	}
	return diff.ShortPath(fmt.Sprintf("%s:%d", place.File, cmp.Or(place.New, place.Old)), width)
}

// drawTabBar is the main pane's title: every tab, or where they do not fit the one that is shown.
func drawTabBar(cv *canvas, area image.Rectangle, run *runState, sel selection, onClick func(tabID)) string {
	theme := cv.theme
	if area.Dx() < minTabBarWidth {
		return theme.Dim.On("‹ ") + theme.Tab.On(tabName(sel.tab, run, sel.task)) + theme.Dim.On(" ›")
	}
	const gap = "  "
	var names []string
	x := area.Min.X + 2
	for tab := range tabCount {
		name := tabName(tab, run, sel.task)
		ink := theme.Dim
		if tab == sel.tab {
			ink = theme.Tab
		}
		names = append(names, ink.On(name))
		cv.zones.add(mouseZone{
			area: rect(x, area.Min.Y, len(name), 1),
			click: func(int) tea.Cmd {
				onClick(tab)
				return nil
			},
		})
		x += len(name) + len(gap)
	}
	return look.Join(gap, names...)
}
