package ui

import (
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// taskToAllow is the task whose deletions the user is deciding on, or nil. That is
// the selected one, or the first that waits if the keys have nothing else to decide.
func (c *controls) taskToAllow() *event.Task {
	if selected := c.run.Task(c.selectedID()); waitsForYes(selected) {
		return selected
	}
	worksOn := c.run.Working() && c.run.awaitingApproval("") == nil
	if worksOn || c.run.endedForYes() {
		return c.run.firstWaitingForYes()
	}
	return nil
}

// askToAllowDeletions lists every file before the yes, which holds only for the tree that deletes just these.
func (c *controls) askToAllowDeletions(task *event.Task) {
	command := event.Approve{Task: task.ID, Tree: task.Tree}
	deletes := task.Ending.Deletes
	title := fmt.Sprintf("Let task %d delete %s?", task.Number, phrase.Count(len(deletes), "file"))
	files := event.Printable(strings.Join(deletes, "\n"))
	detail := fmt.Sprintf("%s\n\nThe task, “%s”, is verified, but does not ask for this.", files, phrase.Clause(task.Title))
	c.openDialog(newConfirmDialog(title, detail, "delete and land", func(yes bool) {
		if yes {
			c.sendAndWatch(command)
		}
	}))
}

func (c *controls) whyNotApprove() string {
	nothingWaits := c.run.awaitingApproval("") == nil && c.run.Hold == nil && c.run.End == nil
	return textIf(nothingWaits && c.taskToAllow() == nil, "Nothing waits for approval; "+c.run.key("pause")+" pauses after this task.")
}

func (c *controls) approveHint() string {
	if c.run.End == nil || c.taskToAllow() != nil {
		return "approve"
	}
	return textIf(c.run.canGoOn(), "go on")
}

func (c *controls) approve() {
	if waiting := c.taskToAllow(); waiting != nil {
		c.askToAllowDeletions(waiting)
		return
	}
	task := c.run.awaitingApproval(c.selectedID())
	switch {
	case task == nil || c.run.End != nil:
		c.sendAndWatch(event.Approve{})
	case !c.isOnScreen(task):
		// Nothing lands unseen: this press shows the work, and the next approves it.
		c.view.goLive()
	default:
		c.approvedTree[task.ID] = task.Tree
		c.sendAndWatch(event.Approve{Task: task.ID, Tree: task.Tree})
	}
}

// isOnScreen reports whether the last frame showed the task's work as it is now. Work that
// was redone after an approval counts only with its diff, because the rest of its review
// looks much as it did before.
func (c *controls) isOnScreen(task *event.Task) bool {
	shown := c.view.shownWork()
	if task.ID != c.selectedID() || shown.task != task.ID || shown.tree != task.Tree {
		return false
	}
	approved, wasApproved := c.approvedTree[task.ID]
	reworked := wasApproved && approved != task.Tree
	return !reworked || shown.withDiff
}
