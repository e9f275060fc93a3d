package ui

import (
	"ralph/loop/event"
	"ralph/ui/look"
)

// controls turns the keys that decide something into the run's commands, through a dialog
// where one is needed. A handler is called only while its whyNot method returns "".
// Pausing and skipping are here, and each other topic has a file controls_TOPIC.go.
type controls struct {
	theme       *look.Theme
	run         *runState
	view        controlledView
	send        func(event.Command)
	openDialog  func(dialog)
	listModels  func() ([]event.Model, error)
	readPreview func(checkpoint int) ([]event.FileChange, error)

	approvedTree map[string]string // by task, the tree that was last approved here
}

// controlledView is what the controls need of the panes.
type controlledView interface {
	currentSelection() selection
	// shownWork is the work that the last frame showed for approval.
	shownWork() shownWork
	// goLive turns the panes to where the run is.
	goLive()
	// stayWith keeps a task in view while it is checked again.
	stayWith(task string)
}

// sendAndWatch sends a command that moves the run on, and turns to see what comes of it.
func (c *controls) sendAndWatch(command event.Command) {
	c.send(command)
	c.view.goLive()
}

func (c *controls) sendIfConfirmed(command event.Command, title, detail, yesLabel string) {
	c.openDialog(newConfirmDialog(title, detail, yesLabel, func(yes bool) {
		if yes {
			c.send(command)
		}
	}))
}

func (c *controls) selectedID() string { return c.view.currentSelection().task }

func (c *controls) whyNotPause() string {
	return textIf(c.run.End != nil, "The run has ended; "+c.run.key("approve")+" starts it again.")
}

func (c *controls) pauseHint() string {
	if c.run.Pausing {
		return "keep going"
	}
	return textIf(c.run.Hold == nil, "pause")
}

func (c *controls) pause() {
	if c.run.Hold != nil {
		c.sendAndWatch(event.Pause{})
	} else {
		c.send(event.Pause{})
	}
}

// taskToSkip is the selected task if it is open, or else the one that a paused run would start. It may be nil.
func (c *controls) taskToSkip() *event.Task {
	selected := c.run.Task(c.selectedID())
	if selected != nil && selected.Status != event.Done && selected != c.run.heldAfter() {
		return selected
	}
	return c.run.heldBefore()
}

func (c *controls) whyNotSkip() string {
	return textIf(c.taskToSkip() == nil, "Select a task that is not done.")
}

func (c *controls) skipHint() string {
	switch task := c.taskToSkip(); {
	case task.Status == event.Skipped:
		return "unskip"
	case task.ID != c.selectedID():
		return "skip next"
	default:
		return textIf(task.Status != event.Running || awaitsApproval(task), "skip")
	}
}

func (c *controls) skip() {
	task := c.taskToSkip()
	command := event.Skip{Task: task.ID}
	if task.Status != event.Running {
		c.send(command)
		return
	}
	c.sendIfConfirmed(command, "Skip task "+taskName(task)+"?", "It is stopped, and its work so far stays in a checkpoint.", "skip it")
}
