package ui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

func (c *cockpit) whyNoCommands() string {
	if c.setup.ReadOnly {
		return "You are watching: another ralph is in charge of this run."
	}
	return when(c.stopping, "Ralph is stopping.")
}

// decide sends a command that moves the run on, and turns to see what comes of it.
func (c *cockpit) decide(command event.Command) {
	c.run.Send(command)
	c.goLive()
}

func (c *cockpit) whyNotApprove() string {
	return when(c.awaiting() == nil && c.state.Hold == nil && c.state.End == nil, "Nothing waits for approval; p pauses after this task.")
}

func (c *cockpit) approveHint() string {
	if c.state.End == nil {
		return "approve"
	}
	return when(c.state.End.Exit != event.ExitDone || c.state.Count(event.Pending) > 0, "go on")
}

func (c *cockpit) approve() {
	switch t := c.awaiting(); {
	case t == nil || c.state.End != nil:
		c.decide(event.Approve{})
	case t.ID != c.task:
		// Nothing lands unseen: the first press shows the task, and the next approves it.
		c.goLive()
	default:
		c.decide(event.Approve{Task: t.ID})
	}
}

func (c *cockpit) whyNotPause() string {
	return when(c.state.End != nil, "The run has ended; a starts it again.")
}

func (c *cockpit) pauseHint() string {
	if c.state.Pausing {
		return "keep going"
	}
	return when(c.state.Hold == nil, "pause")
}

func (c *cockpit) pause() {
	if c.state.Hold != nil {
		c.decide(event.Pause{})
	} else {
		c.run.Send(event.Pause{})
	}
}

// underReview reports whether the run waits for the user's word on a task.
func (c *cockpit) underReview(t *event.Task) bool {
	return t != nil && (t.Phase == event.PhaseApproval || c.state.Hold != nil && c.state.Hold.Finished == t.ID)
}

func (c *cockpit) toReject() *event.Task {
	finished := func(t *event.Task) bool { return t != nil && t.Status == event.Done && t.Iteration > 0 }
	switch t := c.selected(); {
	case finished(t):
		return t
	case c.awaiting() != nil:
		return c.awaiting()
	case c.state.Hold != nil && finished(c.state.Task(c.state.Hold.Finished)):
		return c.state.Task(c.state.Hold.Finished)
	}
	return nil
}

func (c *cockpit) whyNotReject() string {
	return when(c.toReject() == nil, "Select a task that this run has finished.")
}

func (c *cockpit) reject() {
	t := c.toReject()
	id, detail := t.ID, "It is worked again with your note."
	if t.Status == event.Done {
		detail = "Its commit is rolled back, with all that came after it, and it is worked again with your note."
	}
	c.dialog = &note{
		t: c.t, title: "Reject task " + named(t), detail: detail, verb: "reject", leave: "cancel",
		field: newField("", "What is wrong with it?"),
		then:  func(text string) { c.decide(event.Reject{Task: id, Note: text}) },
	}
}

func (c *cockpit) toSkip() *event.Task {
	if t := c.selected(); t != nil && t.Status != event.Done && (c.state.Hold == nil || c.state.Hold.Finished != t.ID) {
		return t
	}
	if c.state.Hold != nil {
		return c.state.Task(c.state.Hold.Next)
	}
	return nil
}

func (c *cockpit) whyNotSkip() string {
	return when(c.toSkip() == nil, "Select a task that is not done.")
}

func (c *cockpit) skipHint() string {
	switch t := c.toSkip(); {
	case t.Status == event.Skipped:
		return "unskip"
	case t.ID != c.task:
		return "skip next"
	default:
		return when(t.Status != event.Running || t.Phase == event.PhaseApproval, "skip")
	}
}

func (c *cockpit) skip() {
	t := c.toSkip()
	if t.Status != event.Running {
		c.run.Send(event.Skip{Task: t.ID})
		return
	}
	c.sendIfSure(event.Skip{Task: t.ID}, "Skip task "+named(t)+"?", "It is stopped, and its work so far stays in a checkpoint.", "skip it")
}

func (c *cockpit) sendIfSure(command event.Command, title, detail, verb string) {
	c.dialog = &confirm{t: c.t, title: title, detail: detail, yes: verb, then: func(yes bool) {
		if yes {
			c.run.Send(command)
		}
	}}
}

func (c *cockpit) whyNotSteer() string { return when(c.atWork() == nil, "No task is running.") }

func (c *cockpit) steer() { c.steerWith(c.atWork(), "") }

func (c *cockpit) steerWith(t *event.Task, typed string) {
	id := t.ID
	c.dialog = &note{
		t: c.t, title: "Steer task " + named(t), verb: "send", leave: "cancel",
		detail: "The agent reads your note now, and again in each later iteration of this task.",
		field:  newField(typed, "What should it know?"),
		then:   func(text string) { c.run.Send(event.Steer{Task: id, Note: text}) },
	}
}

func (c *cockpit) endIteration() {
	t := c.atWork()
	c.sendIfSure(event.EndIteration{Task: t.ID}, fmt.Sprintf("Cut iteration %d of task %d short?", t.Iteration, t.Number),
		"Its work is kept, and the next iteration starts from it with a fresh context.", "cut it short")
}

func (c *cockpit) whyNotAdjust() string {
	return when(c.state.Run.Limits.Iterations == 0, "This run has no limit on iterations.")
}

// moreHint offers more iterations once the running task is near its limit.
func (c *cockpit) moreHint() string {
	t := c.atWork()
	return when(t != nil && float64(t.Budget.Iterations) >= look.NearLimit*float64(c.state.Run.Limits.Iterations), "iterations")
}

func (c *cockpit) whyNotUndo() string {
	return when(len(c.state.Undoable) == 0, "There is no rollback to undo.")
}

// justRolledBack reports whether no work has been done since the last rollback.
func (c *cockpit) justRolledBack() bool {
	return len(c.running) == 0 && c.state.Current <= c.state.Undoable[len(c.state.Undoable)-1]
}

func (c *cockpit) undoHint() string { return when(c.justRolledBack(), "undo") }

func (c *cockpit) undo() {
	if c.justRolledBack() {
		c.decide(event.Undo{})
		return
	}
	c.sendIfSure(event.Undo{}, "Undo the last rollback?", "The run has gone on since. That work is taken back too, and stays in its checkpoints.", "undo it")
}

func (c *cockpit) whyNotEdit() string {
	return when(c.setup.PlanFile == "", "This plan is not one file; ! opens a shell.")
}

func (c *cockpit) editPlan(string) tea.Cmd {
	return stepAside(func(e *errand) error { return e.edit(c.setup.Dir, c.setup.PlanFile) }, c.refresh)
}

func (c *cockpit) openShell(string) tea.Cmd {
	return stepAside(func(e *errand) error { return e.shell(c.setup.Dir) }, c.refresh)
}

// refresh follows an editor or a shell, even one that failed, since it may have saved something first.
func (c *cockpit) refresh(err error) {
	if err != nil {
		c.refusal = sentence(err)
	}
	c.diff.stale, c.progress.stale = true, true
	c.run.Send(event.Refresh{})
}

func (c *cockpit) showHelp() { c.dialog = newHelp(c.t, c.keys, c) }

func (c *cockpit) quitHint() string {
	if c.stopping {
		return "stop now"
	}
	return "quit"
}

func (c *cockpit) quit() {
	if c.setup.ReadOnly {
		c.finish(nil)
		return
	}
	c.run.Send(event.Stop{Now: c.stopping})
	c.stopping = true
}
