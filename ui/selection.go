package ui

import (
	"slices"

	"ralph/loop/event"
)

// paneID names a pane of the cockpit, in the order of the keys 1, 2 and 3.
type paneID int

const (
	panePlan paneID = iota
	paneTimeline
	paneMain
	paneCount
)

// tabID names a tab of the main pane, from left to right.
type tabID int

const (
	tabOutput tabID = iota
	tabDiff
	tabChecks
	tabTask
	tabProgress
	tabCount
)

// selection is what the user is looking at. The browser owns it, and all others get a copy.
type selection struct {
	focus      paneID
	tab        tabID
	task       string // "" is the run as a whole
	checkpoint int    // 0 is wherever the run is

	byCheckpoint bool // the timeline was used last, so the diff is the checkpoint's and not the task's
	wholeDiff    bool // the diff is the whole run's

	wholeScreen bool  // the Diff tab is shown without the plan, the checkpoints and the gauges
	tabBefore   tabID // what the whole screen goes back to

	following bool   // the selection moves on with the run
	amended   string // the task that the user has changed by hand, which stays in view while it is checked again
	liveTab   tabID  // the tab that following last chose
}

// liveView is where the run is: at what waits for the user, or else at what is being worked on.
func (s selection) liveView(run *runState) (task string, tab tabID) {
	if run.End != nil {
		return "", tabTask
	}
	if task := run.Task(s.amended); task != nil && task.ID == s.task && isCheckedAgain(task) {
		return task.ID, tabTask
	}
	if awaiting := run.awaitingApproval(s.task); awaiting != nil {
		return awaiting.ID, tabTask
	}
	if finished := run.heldAfter(); finished != nil {
		return finished.ID, tabTask
	}
	if run.Hold != nil {
		return "", tabTask
	}
	if working := run.atWork(s.task); working != nil {
		return working.ID, tabOutput
	}
	return s.task, tabOutput
}

func isCheckedAgain(task *event.Task) bool {
	return task.Status == event.Running && task.Verified && task.Phase != event.PhaseWorking
}

// checkpointIn is the selected checkpoint, or nil if the run has none yet.
func (s selection) checkpointIn(run *runState) *event.Checkpoint {
	if s.checkpoint != 0 && slices.Contains(run.timeline, s.checkpoint) {
		return run.Checkpoint(s.checkpoint)
	}
	return run.Checkpoint(run.Current)
}

// taskRow is the selected task's row in the plan, or -1.
func (s selection) taskRow(run *runState) int {
	if task := run.Task(s.task); task != nil {
		return task.Number - 1
	}
	return -1
}

// checkpointRow is the selected checkpoint's row in the timeline, or -1.
func (s selection) checkpointRow(run *runState) int {
	if at := s.checkpointIn(run); at != nil {
		return slices.Index(run.timeline, at.N)
	}
	return -1
}

// showsRunOutput reports whether the run's own output, which has every notice, is in view.
func (s selection) showsRunOutput(screen size) bool {
	mainInView := s.focus == paneMain || !screen.narrow()
	return mainInView && s.task == "" && s.tab == tabOutput
}

// focusOn moves the focus. A list that gets it also decides whose diff is shown.
func (s *selection) focusOn(pane paneID) {
	s.focus = pane
	if pane != paneMain {
		s.byCheckpoint = pane == paneTimeline
		s.wholeDiff = false
	}
}

func (s *selection) showTab(tab tabID) {
	s.tab = tab
	s.focus = paneMain
}

// toggleTab shows a tab, or goes back from it if the user is already looking at it.
func (s *selection) toggleTab(tab tabID) {
	if s.tab == tab && s.focus == paneMain {
		tab = s.liveTab
	}
	s.showTab(tab)
}

// toggleDiff is toggleTab for the diff, where the whole run's and the selection's count as two tabs.
func (s *selection) toggleDiff(wholeRun bool) {
	if s.wholeDiff == wholeRun {
		s.toggleTab(tabDiff)
	} else {
		s.showTab(tabDiff)
	}
	s.wholeDiff = wholeRun && s.tab == tabDiff
}

// enterWholeScreen shows the diff that is in view, or else the selection's.
func (s *selection) enterWholeScreen() {
	if s.tab == tabTask {
		s.byCheckpoint = false
		s.wholeDiff = false
	}
	s.wholeScreen = true
	s.tabBefore = s.tab
	s.showTab(tabDiff)
}

func (s *selection) leaveWholeScreen() {
	s.wholeScreen = false
	s.tab = s.tabBefore
}
