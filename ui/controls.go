package ui

import (
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
)

// controls turns the keys that decide something into the run's commands, through a dialog
// where one is needed. A handler is called only while its whyNot method returns "".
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
	title := fmt.Sprintf("Let task %d delete %s?", task.Number, look.Plural(len(deletes), "file"))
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

// taskAtWork is the selected task if that is at work, or else the only one that is. It is nil if the user could mean any of several.
func (c *controls) taskAtWork() *event.Task {
	task := c.run.atWork(c.selectedID())
	if task != nil && task.ID != c.selectedID() && len(c.run.running) > 1 {
		return nil
	}
	return task
}

// whyNoTaskAtWork takes what to say if no task is running at all.
func (c *controls) whyNoTaskAtWork(ifNone string) string {
	switch {
	case c.taskAtWork() != nil:
		return ""
	case c.run.atWork("") != nil:
		return "Several tasks are running, so select the one that you mean."
	}
	return ifNone
}

func (c *controls) whyNotSteer() string { return c.whyNoTaskAtWork("No task is running.") }

func (c *controls) steer() { c.openDialog(newSteerDialog(c.theme, c.taskAtWork(), "", c.send)) }

func newSteerDialog(theme *look.Theme, task *event.Task, typed string, send func(event.Command)) *noteDialog {
	id := task.ID
	return &noteDialog{
		text: dialogText{
			title:  "Steer task " + taskName(task),
			detail: "The agent reads your note now, and again in each later iteration of this task.",
		},
		field:      newTextArea(theme, typed, "What should it know?"),
		enterLabel: "send",
		escLabel:   "cancel",
		onSubmit:   func(note string) { send(event.Steer{Task: id, Note: note}) },
	}
}

// checkToCut is the check that has run longest for the task at work. It is the run's own with no such task, or
// while the user is looking at the run itself. It is false if none runs.
func (c *controls) checkToCut() (command event.CutCheckShort, isRunning bool) {
	task := c.taskAtWork()
	looksAtRunsCheck := c.selectedID() == "" && len(c.run.runningChecks[""]) > 0
	if task != nil && !looksAtRunsCheck {
		command.Task = task.ID
	}
	if running := c.run.runningChecks[command.Task]; len(running) > 0 {
		command.Name = running[0]
		return command, true
	}
	return command, task != nil && task.Phase == event.PhaseProving
}

func (c *controls) whyNotCutShort() string {
	_, checkRuns := c.checkToCut()
	return textIf(!checkRuns, c.whyNoTaskAtWork("No task and no check is running."))
}

func (c *controls) cutShortHint() string {
	_, checkRuns := c.checkToCut()
	return textIf(checkRuns, "cut check")
}

// cutShort stops the smallest thing that runs. Whoever is waiting for a check does not mean to lose the agent's context too.
func (c *controls) cutShort() {
	command, checkRuns := c.checkToCut()
	if !checkRuns {
		c.endIteration()
		return
	}
	title := "Cut this check short?"
	detail := command.Name + "\n\nIt counts as failed, and the agent is told that you stopped it."
	switch {
	case command.Name == "":
		title = "Cut the proof's tests short?"
		detail = "The task goes on without proof that its tests bite."
	case command.Task == "":
		detail = command.Name + "\n\nIt does not count as passed, and the run goes on."
	}
	c.sendIfConfirmed(command, title, detail, "cut it short")
}

func (c *controls) endIteration() {
	task := c.taskAtWork()
	title := fmt.Sprintf("Cut iteration %d of task %d short?", task.Iteration, task.Number)
	const detail = "Its work is kept, and the next iteration starts from it with a fresh context."
	c.sendIfConfirmed(event.EndIteration{Task: task.ID}, title, detail, "cut it short")
}

func (c *controls) whyNotAdjustIterations() string {
	return textIf(c.run.Run.Limits.Iterations == 0, "This run has no limit on iterations.")
}

// moreIterationsHint offers more iterations once the running task is near its limit.
func (c *controls) moreIterationsHint() string {
	task := c.taskAtWork()
	if task == nil {
		return ""
	}
	limit := task.Limit(c.run.Run.Limits).Iterations
	return textIf(float64(task.Budget.Iterations) >= look.NearLimit*float64(limit), "iterations")
}

func (c *controls) adjustIterations(key string) {
	c.send(event.AdjustIterations{By: direction(key, "-")})
}

func (c *controls) pickModel() {
	c.openDialog(newModelDialog(c.theme, c.run.Run.Model, c.listModels, func(model string) {
		c.send(event.SetModel{Model: model})
	}))
}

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
