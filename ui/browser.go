package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
	"ralph/ui/transcript"
)

// browser owns the cockpit's panes and the selection, and handles the keys that only look
// and move. It cannot send the run a command.
type browser struct {
	run       *runState
	selection selection
	narrow    bool // the last frame had room for only one pane

	plan     *planPane
	timeline *timelinePane
	files    *filesPane
	main     *mainPane
}

func newBrowser(run *runState, main *mainPane) *browser {
	b := &browser{
		run:       run,
		selection: selection{focus: paneMain, following: true},
		plan:      newPlanPane(),
		timeline:  newTimelinePane(),
		files:     &filesPane{},
		main:      main,
	}
	b.follow()
	return b
}

func (b *browser) currentSelection() selection { return b.selection }

func (b *browser) shownWork() shownWork { return b.main.shown }

// pager is the document in the main pane.
func (b *browser) pager() *pager.Pager { return b.main.pager(b.run, b.selection) }

// transcript is the selected task's, whichever tab is shown.
func (b *browser) transcript() *transcript.Log { return b.main.output.log(b.run, b.selection.task) }

func (b *browser) observe(e event.Event) {
	b.main.observe(e, b.run)
	sel := &b.selection
	switch e.Body.(type) {
	case event.RolledBack:
		sel.checkpoint = 0
	case event.CheckStarted:
		// The checks before the first task and after the last are in the run's own output.
		if e.Task == "" && sel.following && sel.tab == tabOutput && b.run.Count(event.Running) == 0 {
			sel.task = ""
		}
	}
}

func (b *browser) sync() tea.Cmd {
	if b.run.Task(b.selection.task) == nil {
		b.selection.task = ""
	}
	if b.selection.tab != tabDiff || b.selection.focus != paneMain {
		b.selection.wholeScreen = false
	}
	b.follow()
	return b.main.fetch(b.run, b.selection)
}

// follow moves on with the run, but never takes away what the user is reading.
func (b *browser) follow() {
	sel := &b.selection
	scrolledBack := sel.tab == tabOutput && !b.transcript().Following()
	if !sel.following || sel.tab == tabDiff || scrolledBack {
		return
	}
	task, tab := sel.liveView(b.run)
	sel.task = task
	if sel.tab == sel.liveTab {
		sel.tab = tab
	}
	sel.liveTab = tab
}

// goLive leaves whatever was being looked at for where the run is.
func (b *browser) goLive() {
	b.selection.amended = ""
	task, tab := b.selection.liveView(b.run)
	focus := b.selection.focus
	b.selection = selection{task: task, tab: tab, liveTab: tab, following: true}
	b.selection.focusOn(focus)
	b.revealMainPane()
	b.main.output.seekIteration(0)
	b.transcript().End()
}

// stayWith keeps a task in view that the user is changing by hand. Otherwise their next key could go to another that waits.
func (b *browser) stayWith(task string) {
	b.selection.amended = task
	b.main.diff.bookmark.set(task, b.pager())
}

func (b *browser) isLive() bool {
	sel := b.selection
	task, tab := sel.liveView(b.run)
	if !sel.following || sel.task != task || sel.tab != tab {
		return false
	}
	return tab != tabOutput || b.transcript().Following()
}

// revealMainPane gives the main pane the focus if only the pane with the focus is shown.
func (b *browser) revealMainPane() {
	if b.narrow {
		b.selection.focusOn(paneMain)
	}
}

// selectTask selects the task on a row of the plan, or on its nearest row.
func (b *browser) selectTask(row int) {
	sel := &b.selection
	sel.focusOn(panePlan)
	if len(b.run.Tasks) == 0 {
		return
	}
	sel.task = b.run.Tasks[clamp(row, 0, len(b.run.Tasks)-1)].ID
	liveTask, _ := sel.liveView(b.run)
	sel.following = sel.task == liveTask
	b.main.output.seekIteration(0)
}

// showReviewOf turns to a task's card.
func (b *browser) showReviewOf(task *event.Task) {
	b.selectTask(task.Number - 1)
	b.selection.showTab(tabTask)
}

// selectCheckpoint selects the checkpoint on a row of the timeline, or on its nearest row, and the task that made it.
func (b *browser) selectCheckpoint(row int) {
	sel := &b.selection
	sel.focusOn(paneTimeline)
	if len(b.run.timeline) == 0 {
		return
	}
	at := b.run.checkpointAtRow(row)
	sel.checkpoint = at.N
	sel.task = textIf(b.run.Task(at.Task) != nil, at.Task)
	sel.following = false
	// The user did not choose the Task tab, and a checkpoint is best explained by its transcript.
	if sel.tab == tabTask && sel.liveTab == tabTask {
		sel.tab = tabOutput
	}
	b.main.output.seekIteration(at.Iteration)
}

func (b *browser) cycleFocus(key string) {
	next := int(b.selection.focus) + direction(key, "shift+tab")
	b.selection.focusOn(paneID(wrapIndex(next, int(paneCount))))
}

func (b *browser) focusByNumber(key string) { b.selection.focusOn(paneID(key[0] - '1')) }

func (b *browser) cycleTab(key string) {
	next := int(b.selection.tab) + direction(key, "left", "h")
	b.selection.tab = tabID(wrapIndex(next, int(tabCount)))
	b.revealMainPane()
}

func (b *browser) move(key string) {
	switch b.selection.focus {
	case panePlan:
		b.selectTask(b.selection.taskRow(b.run) + rowsMoved(key, b.plan.list.pageRows))
	case paneTimeline:
		b.selectCheckpoint(b.selection.checkpointRow(b.run) + rowsMoved(key, b.timeline.list.pageRows))
	default:
		scrollPager(b.pager(), key)
	}
}

// step goes to the next or the previous tool call or file.
func (b *browser) step(key string) {
	b.selection.focusOn(paneMain)
	b.pager().Step(direction(key, "K"))
}

// activate opens what the main pane's cursor is on. From a list, it goes to the main pane.
func (b *browser) activate() {
	if b.selection.focus == paneMain {
		b.pager().Activate()
	}
	b.selection.focusOn(paneMain)
}

func (b *browser) showProgress() {
	b.selection.toggleTab(tabProgress)
	b.main.progress.document.markStale()
}

func (b *browser) showDiff() {
	b.selection.toggleDiff(false)
	b.main.diff.document.markStale()
}

func (b *browser) showRunDiff() {
	b.selection.toggleDiff(true)
	b.main.diff.document.markStale()
}

func (b *browser) showRunOutput() {
	b.selection.showTab(tabOutput)
	b.selection.task = ""
	b.selection.following = false
	b.selection.byCheckpoint = false
}

func (b *browser) whyNotZoom() string {
	return textIf(len(b.run.running) < 2, "This is for several tasks at once.")
}

func (b *browser) zoom() {
	b.selection.tab = tabOutput
	b.main.output.toggleZoom()
}

func (b *browser) prepareSearch() string {
	if b.selection.focus == panePlan {
		return "the plan"
	}
	b.selection.focusOn(paneMain)
	if b.selection.tab == tabOutput {
		// What is only on disk can be read while the user types.
		b.main.output.requestOlder()
	}
	return tabName(b.selection.tab, b.run, b.selection.task)
}

func (b *browser) search(query string) (found bool) {
	if b.selection.focus != panePlan {
		return b.pager().Search(query)
	}
	b.plan.query = query
	return b.selectNextMatchingTask(1)
}

func (b *browser) isSearchingPlan() bool { return b.selection.focus == panePlan && b.plan.query != "" }

func (b *browser) isSearching() bool { return b.isSearchingPlan() || b.pager().Query() != "" }

func (b *browser) nextMatch(by int) (query string, found bool) {
	if b.isSearchingPlan() {
		return b.plan.query, b.selectNextMatchingTask(by)
	}
	return b.pager().Query(), b.pager().Next(by)
}

func (b *browser) selectNextMatchingTask(by int) (found bool) {
	row, found := b.plan.findMatch(b.run.Tasks, b.selection.taskRow(b.run), by)
	if found {
		b.selectTask(row)
	}
	return found
}

func (b *browser) endSearch() {
	b.plan.query = ""
	b.pager().Search("")
}

func (b *browser) draw(cv *canvas, areas paneAreas) []string {
	b.narrow = cv.size.narrow()
	var lists []string
	if area := areas.files; !area.Empty() {
		lists = b.files.draw(cv, area, b.main.diff)
	}
	if area := areas.panes[panePlan]; !area.Empty() {
		lists = b.plan.draw(cv, area, b.run, b.selection, b.selectTask)
	}
	if area := areas.panes[paneTimeline]; !area.Empty() {
		lists = append(lists, b.timeline.draw(cv, area, b.run, b.selection, b.selectCheckpoint)...)
	}
	main := b.main.draw(cv, areas.panes[paneMain], b.run, b.selection, b.clickMainPane)
	switch {
	case main == nil:
		return lists
	case lists == nil:
		return main
	}
	return look.Beside(lists, main)
}

func (b *browser) clickMainPane(tab tabID, task string) {
	b.selection.showTab(tab)
	b.selection.task = task
}
