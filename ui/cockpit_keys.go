package ui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
)

// These are the handlers of the keys that concern more than one part of the cockpit.

func (c *cockpit) backHint() string {
	if c.browser.isSearching() {
		return "end search"
	}
	return textIf(!c.browser.isLive(), "back")
}

func (c *cockpit) back() {
	switch {
	case c.browser.isSearching():
		c.browser.endSearch()
	case c.browser.pager().HasRange():
		c.browser.pager().EndRange()
	case c.browser.selection.wholeScreen:
		c.browser.selection.leaveWholeScreen()
	case !c.browser.isLive():
		c.browser.goLive()
	default:
		c.banners.clearNotices()
	}
}

// hintBetweenTasks labels a key that always works, but earns its place in the footer only while the run waits.
func (c *cockpit) hintBetweenTasks(text string) func() string {
	return func() string {
		return textIf(!c.run.Working() || c.run.awaitingApproval("") != nil, text)
	}
}

func (c *cockpit) whyNotEditPlan() string {
	return textIf(c.planFile == "", "This plan is not one file in your checkout; "+c.run.key("shell")+" opens a shell.")
}

func (c *cockpit) editPlan(string) tea.Cmd {
	return runExternal(func(terminal console) error { return terminal.editFile(c.dir, c.planFile) }, c.afterExternal)
}

func (c *cockpit) openShell(string) tea.Cmd {
	dir, greeting := c.shellPlace()
	return runExternal(func(terminal console) error { return terminal.openShell(dir, greeting) }, c.afterExternal)
}

// shellPlace is where a shell opens, and what the user should know there.
func (c *cockpit) shellPlace() (dir, greeting string) {
	task := c.run.findRunning(c.browser.selection.task, func(task *event.Task) bool { return task.Worktree != "" })
	if task == nil {
		return c.dir, ""
	}
	greeting = fmt.Sprintf("This is the workspace of task %d, not your checkout. ", task.Number)
	if task.Phase == event.PhaseWorking {
		return task.Worktree, greeting + "What you change here counts as the agent's work."
	}
	return task.Worktree, greeting + "The agent has handed its work in, so what you change here may be discarded."
}

// afterExternal follows an editor or a shell, even one that failed, since it may have saved something first.
func (c *cockpit) afterExternal(err error) {
	if err != nil {
		c.banners.refuse(errorSentence(err))
	}
	c.browser.main.markFilesStale()
	c.send(event.Refresh{})
}

func (c *cockpit) showHelp() { c.dialogs.push(newHelpDialog(c.theme, c.keys)) }

func (c *cockpit) whyNoNeeds() string { return textIf(len(c.run.Needs()) == 0, "Nothing needs you.") }

// needsHint is shown only where the list has more than the screen shows anyway.
func (c *cockpit) needsHint() string {
	count := len(c.run.Needs())
	return textIf(count > 1, fmt.Sprintf("%d need you", count))
}

func (c *cockpit) showNeeds() { c.dialogs.push(newNeedsDialog(c.run, c.goToNeed)) }

// goToNeed selects a need's task, and then does an action there, unless that is "".
func (c *cockpit) goToNeed(need event.Need, action string) {
	if need.Task != nil {
		c.browser.showReviewOf(need.Task)
	}
	if action == "" {
		return
	}
	// None of these actions starts a command.
	if _, whyNot := c.keys.perform(action); whyNot != "" {
		c.banners.refuse(whyNot)
	}
}
