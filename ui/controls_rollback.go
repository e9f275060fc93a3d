package ui

import (
	"fmt"

	"ralph/loop/event"
)

func (c *controls) selectedCheckpoint() *event.Checkpoint {
	return c.view.currentSelection().checkpointIn(c.run)
}

func (c *controls) whyNotRollBack() string {
	return textIf(c.selectedCheckpoint() == nil, "There is no checkpoint yet.")
}

func (c *controls) rollBackHint() string {
	if c.selectedCheckpoint().Undone {
		return "restore"
	}
	return "roll back"
}

func (c *controls) rollBack() {
	target := c.selectedCheckpoint()
	// With nothing picked and nothing running, going to where the run is would change nothing.
	sel := c.view.currentSelection()
	picked := sel.checkpoint != 0 || sel.focus == paneTimeline
	if previous := c.run.Back(1); previous != nil && !picked && len(c.run.running) == 0 {
		target = previous
	}
	c.openDialog(&rollbackDialog{
		run:         c.run,
		target:      target.N,
		readPreview: c.readPreview,
		onConfirm:   func(checkpoint int) { c.sendAndWatch(event.Rollback{To: checkpoint}) },
	})
}

func (c *controls) whyNotUndo() string {
	return textIf(len(c.run.Undoable) == 0 && c.undoOfAmendment() == nil, "There is no rollback to undo.")
}

// justRolledBack reports whether no work has been done since the last rollback or take-back.
func (c *controls) justRolledBack() bool {
	savedByRollback := c.run.Undoable[len(c.run.Undoable)-1]
	current := c.run.Checkpoint(c.run.Current)
	justTookBack := current.Kind == event.AtTakeBack && current.Prev == savedByRollback
	return len(c.run.running) == 0 && (current.N <= savedByRollback || justTookBack)
}

func (c *controls) undoHint() string {
	return textIf(c.undoOfAmendment() != nil || c.justRolledBack(), "undo")
}

func (c *controls) undo() {
	if amend := c.undoOfAmendment(); amend != nil {
		c.view.stayWith(amend.Task)
		c.send(*amend)
		return
	}
	if c.justRolledBack() {
		c.sendAndWatch(event.Undo{})
		return
	}
	const detail = "The run has gone on since. That work is taken back too, and stays in its checkpoints."
	c.sendIfConfirmed(event.Undo{}, "Undo the last rollback?", detail, "undo it")
}

func (c *controls) whyNotTakeBack() string {
	if task := c.run.Task(c.selectedID()); task != nil {
		return c.run.WhyNoTakeBack(task)
	}
	return "Select a task that this run has finished."
}

func (c *controls) takeBack() {
	task := c.run.Task(c.selectedID())
	detail := "A new commit takes its changes out, if the checks pass without them. Later tasks stay."
	if task.Status != event.Done {
		detail = "Its work does not land, and stays in its checkpoint."
	}
	detail += fmt.Sprintf(" The task is open again, and %s undoes this.", c.run.key("undo"))
	c.sendIfConfirmed(event.TakeBack{Task: task.ID}, "Take back task "+taskName(task)+"?", detail, "take it back")
}

// undoOfAmendment is the command that takes back the user's last change to the selected task, or nil if there is none to take back now.
func (c *controls) undoOfAmendment() *event.Amend {
	task := c.run.Task(c.selectedID())
	if task == nil || task.LastAmendment() == nil || c.run.WhyNoAmendment(task) != "" {
		return nil
	}
	return &event.Amend{Task: task.ID, Amendment: task.LastAmendment().Reversed()}
}
