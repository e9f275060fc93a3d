package ui

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
)

// selection is what the main pane is about.
type selection struct {
	task         string // "" is the run as a whole
	checkpoint   int    // 0 is wherever the run is
	byCheckpoint bool   // the timeline was used last, so a diff is the checkpoint's
	wholeDiff    bool
	seek         int // the iteration that the transcript has yet to scroll to

	tab, liveTab tab  // liveTab is the one that following last chose
	following    bool // the selection moves on with the run
}

func (c *cockpit) selected() *event.Task { return c.state.Task(c.task) }

func (c *cockpit) selectedCheckpoint() *event.Checkpoint {
	if n := cmp.Or(c.checkpoint, c.state.Current); slices.Contains(c.timeline, n) {
		return c.state.Checkpoint(n)
	}
	return c.state.Checkpoint(c.state.Current)
}

// runningTask is the selected task if it runs and is wanted, or else the first that is.
func (c *cockpit) runningTask(wanted func(*event.Task) bool) *event.Task {
	if t := c.selected(); t != nil && t.Status == event.Running && wanted(t) {
		return t
	}
	if i := slices.IndexFunc(c.running, wanted); i >= 0 {
		return c.running[i]
	}
	return nil
}

func (c *cockpit) awaiting() *event.Task {
	return c.runningTask(func(t *event.Task) bool { return t.Phase == event.PhaseApproval })
}

func (c *cockpit) atWork() *event.Task {
	return c.runningTask(func(t *event.Task) bool { return t.Phase != event.PhaseApproval })
}

// live is where the run is at: what waits for the user, or else what is being worked on.
func (c *cockpit) live() (task string, on tab) {
	switch {
	case c.state.End != nil:
		return "", taskTab
	case c.awaiting() != nil:
		return c.awaiting().ID, taskTab
	case c.state.Hold != nil && c.state.Task(c.state.Hold.Finished) != nil:
		return c.state.Hold.Finished, taskTab
	case c.state.Hold != nil:
		return "", taskTab
	case c.atWork() != nil:
		return c.atWork().ID, outputTab
	}
	return c.task, outputTab
}

// follow moves on with the run, but never takes away what the user is reading.
func (c *cockpit) follow() {
	if !c.following || c.tab == diffTab || c.tab == outputTab && !c.log(c.task).Following() {
		return
	}
	task, on := c.live()
	if c.task = task; c.tab == c.liveTab {
		c.tab = on
	}
	c.liveTab = on
}

// goLive leaves whatever was being looked at for where the run is.
func (c *cockpit) goLive() {
	task, on := c.live()
	c.selection = selection{task: task, tab: on, liveTab: on, following: true}
	c.log(task).End()
	if c.byCheckpoint = c.focus == timelinePane; c.narrow() {
		c.focusOn(mainPane)
	}
}

func (c *cockpit) isLive() bool {
	task, on := c.live()
	return c.following && c.task == task && c.tab == on && (on != outputTab || c.log(task).Following())
}

func (c *cockpit) selectTask(i int) {
	c.focusOn(planPane)
	if len(c.state.Tasks) == 0 {
		return
	}
	c.task, c.seek = c.state.Tasks[clamp(i, 0, len(c.state.Tasks)-1)].ID, 0
	live, _ := c.live()
	c.following = live == c.task
}

// taskRow is the selected task's row in the plan, or -1.
func (c *cockpit) taskRow() int {
	if t := c.selected(); t != nil {
		return t.Number - 1
	}
	return -1
}

func (c *cockpit) checkpointRow() int {
	if at := c.selectedCheckpoint(); at != nil {
		return slices.Index(c.timeline, at.N)
	}
	return -1
}

func (c *cockpit) selectCheckpoint(row int) {
	c.focusOn(timelinePane)
	if len(c.timeline) == 0 {
		return
	}
	at := c.state.Checkpoint(c.timeline[clamp(row, 0, len(c.timeline)-1)])
	c.checkpoint, c.task, c.seek, c.following = at.N, "", at.Iteration, false
	if c.state.Task(at.Task) != nil {
		c.task = at.Task
	}
	if c.tab == taskTab && c.liveTab == taskTab {
		c.tab = outputTab // the card came by itself, and a checkpoint's story is its transcript
	}
}

func (c *cockpit) focusOn(p pane) {
	if c.focus = p; p != mainPane {
		c.byCheckpoint, c.wholeDiff = p == timelinePane, false
	}
}

func (c *cockpit) cycleFocus(key string) tea.Cmd {
	c.focusOn((c.focus + map[string]pane{"tab": 1, "shift+tab": panes - 1}[key]) % panes)
	return nil
}

func (c *cockpit) focusNumbered(key string) tea.Cmd {
	c.focusOn(pane(key[0] - '1'))
	return nil
}

func (c *cockpit) move(key string) tea.Cmd {
	switch areas := c.layout(); c.focus {
	case planPane:
		c.selectTask(c.taskRow() + stride(key, areas.plan.Dy()-2))
	case timelinePane:
		c.selectCheckpoint(c.checkpointRow() + stride(key, areas.timeline.Dy()-2))
	default:
		scroll(c.pager(), stride(key, c.pager().Height()))
	}
	return nil
}

func (c *cockpit) step(key string) tea.Cmd {
	c.focusOn(mainPane)
	c.pager().Step(map[string]int{"J": 1, "K": -1}[key])
	return nil
}

func (c *cockpit) enter() {
	if c.focus == mainPane {
		c.pager().Activate()
	}
	c.focusOn(mainPane)
}

func (c *cockpit) backHint() string {
	if c.searching() {
		return "end search"
	}
	return when(!c.isLive(), "back")
}

func (c *cockpit) back() {
	switch {
	case c.searching():
		c.query = ""
		c.pager().Search("")
	case !c.isLive():
		c.goLive()
	default:
		c.notices = nil
	}
}
