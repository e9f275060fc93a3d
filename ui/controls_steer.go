package ui

import (
	"fmt"

	"ralph/loop/event"
	"ralph/ui/look"
)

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
