package ui

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"ralph/loop/event"
	"ralph/ui/look"
)

func (c *cockpit) planBox(area image.Rectangle) []string {
	return c.listBox(listing{
		title: "Plan", empty: "No tasks yet", rows: len(c.state.Tasks), selected: c.taskRow(), focused: c.focus == planPane,
		window: &c.planWindow, row: c.planRow, choose: c.selectTask,
	}, area)
}

func isUnverified(t *event.Task) bool { return t.Status == event.Done && t.Ending.Unverified }

func (c *cockpit) planRow(i, width int) string {
	t, task := c.t, &c.state.Tasks[i]
	mark, ink := t.Status(task.Status)
	title, note := task.Title, ""
	switch {
	case isUnverified(task):
		ink, note = t.Warn, t.Warn.On("unverified")
	case task.Phase == event.PhaseApproval:
		title, note = t.Bold.On(title), t.Warn.On("approve?")
	case task.Status == event.Running:
		title, note = t.Bold.On(title), t.Accent.On(when(task.Phase != event.PhaseWorking, string(task.Phase)))
	case task.Status == event.Pending:
		note = t.Dim.On(look.Cut(c.waitsFor(task), width/2))
	case task.Status == event.Skipped:
		title = t.Dim.On(title)
	case task.Status == event.Done && len(task.ForPerson()) > 0:
		note = t.Warn.On("to judge")
	case width >= 40 && task.Took > 0:
		note = t.Dim.On(rough(task.Took))
	}
	number := t.Dim.On(fmt.Sprintf(" %*d ", digits(len(c.state.Tasks)), task.Number))
	return look.Spread(ink.On(mark)+number+when(task.StepOf != "", t.Dim.On("↳ "))+title, note, width)
}

// waitsFor says what keeps a pending task from starting, where that is more than its place in the plan.
func (c *cockpit) waitsFor(task *event.Task) string {
	if hold := c.state.Hold; hold != nil && hold.Next == task.ID {
		return "next"
	}
	if c.state.Run.Parallel <= 1 || len(c.running) == 0 {
		return ""
	}
	var open []string
	for _, id := range task.DependsOn {
		if needed := c.state.Task(id); needed != nil && needed.Status != event.Done {
			open = append(open, strconv.Itoa(needed.Number))
		}
	}
	switch {
	case len(open) > 0:
		return "after " + strings.Join(open, ",")
	case len(c.running) >= c.state.Run.Parallel:
		return "in line"
	}
	return when(task.Wave > c.running[0].Wave, fmt.Sprintf("wave %d", task.Wave))
}

func (c *cockpit) timelineBox(area image.Rectangle) []string {
	return c.listBox(listing{
		title: "Checkpoints", empty: "None yet", rows: len(c.timeline), selected: c.checkpointRow(), focused: c.focus == timelinePane,
		window: &c.timelineWindow, row: c.timelineRow, choose: c.selectCheckpoint,
	}, area)
}

// checkpointName is a checkpoint in a word or three.
func (c *cockpit) checkpointName(at *event.Checkpoint) string {
	task, number := c.state.Task(at.Task), ""
	if task != nil {
		number = strconv.Itoa(task.Number)
	}
	switch at.Kind {
	case event.AtIteration:
		return look.Join(" ", number, fmt.Sprintf("iter %d", at.Iteration))
	case event.AtTask:
		return look.Join(" ", number, "done")
	case event.AtAside:
		return look.Join(" ", number, "set aside")
	case event.AtEdits:
		return "your edits"
	case event.AtSave:
		return "before rollback"
	default:
		return string(at.Kind)
	}
}

// summary is what a checkpoint's subject says after its dash.
func summary(at *event.Checkpoint) string {
	_, text, _ := strings.Cut(at.Subject, " - ")
	return text
}

// checkpointMark hangs a task's iterations under its commit, which comes before them in the list.
func (c *cockpit) checkpointMark(row int, at *event.Checkpoint) string {
	switch t := c.t; {
	case at.N == c.state.Current:
		return t.Title.On("◉")
	case at.Undone:
		return t.Dim.On("↶")
	case at.Kind == event.AtTask:
		return t.Good.On("●")
	case at.Task == "":
		return t.Dim.On("○")
	case row+1 < len(c.timeline) && c.state.Checkpoint(c.timeline[row+1]).Task == at.Task:
		return t.Dim.On("├")
	default:
		return t.Dim.On("╰")
	}
}

func (c *cockpit) timelineRow(row, width int) string {
	t, at := c.t, c.state.Checkpoint(c.timeline[row])
	left := c.checkpointMark(row, at) + " " + t.Dim.On(at.Short()) + " " + c.checkpointName(at)
	var facts []string
	if task := c.state.Task(at.Task); at.Kind == event.AtTask && task != nil && isUnverified(task) {
		facts = append(facts, t.Warn.On("unverified"))
	} else if at.Checks != "" {
		left += " " + t.Outcome(at.Checks)
	}
	if at.Added+at.Removed > 0 {
		facts = append(facts, t.Lines(at.Added, at.Removed))
	}
	if width >= 40 {
		facts = append(facts, t.Dim.On(fmt.Sprintf("%5s", when(at.Tokens > 0, look.Count(at.Tokens)))))
	}
	room := width - look.Width(left) - 1
	right := look.Within(room, " ", facts...)
	if spare := room - look.Width(right) - 1; spare >= 14 {
		left += " " + t.Dim.On(look.Cut(summary(at), spare))
	}
	line := look.Spread(left, when(look.Width(right) <= room, right), width)
	if at.Undone {
		return t.Dim.On(look.Bare(line))
	}
	return line
}
