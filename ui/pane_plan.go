package ui

import (
	"fmt"
	"image"
	"strconv"
	"strings"

	"ralph/loop/event"
	"ralph/ui/look"
)

// planPane lists the run's tasks.
type planPane struct {
	list  listBox
	query string // of the last search in the plan
}

func newPlanPane() *planPane {
	return &planPane{list: listBox{title: "Plan", emptyText: "No tasks yet"}}
}

// findMatch finds the next task after a row that matches the query, or with -1 the one before. It goes round the ends.
func (p *planPane) findMatch(tasks []event.Task, from, by int) (row int, found bool) {
	if p.query == "" {
		return 0, false
	}
	query := strings.ToLower(p.query)
	for step := 1; step <= len(tasks); step++ {
		row := wrapIndex(from+step*by, len(tasks))
		text := tasks[row].ID + " " + taskName(&tasks[row])
		if strings.Contains(strings.ToLower(text), query) {
			return row, true
		}
	}
	return 0, false
}

func (p *planPane) draw(cv *canvas, area image.Rectangle, run *runState, sel selection, onSelect func(row int)) []string {
	return p.list.draw(cv, area, listContent{
		rows:     len(run.Tasks),
		selected: sel.taskRow(run),
		focused:  sel.focus == panePlan,
		drawRow:  func(row, width int) string { return drawTaskRow(cv.theme, run, &run.Tasks[row], width) },
		onSelect: onSelect,
	})
}

func drawTaskRow(theme *look.Theme, run *runState, task *event.Task, width int) string {
	mark, markInk := theme.Status(task.Status)
	if isUnverified(task) {
		markInk = theme.Warn
	}
	title := task.Title
	switch task.Status {
	case event.Running:
		title = theme.Bold.On(title)
	case event.Skipped:
		title = theme.Dim.On(title)
	default:
	}
	number := theme.Dim.On(" " + paddedNumber(task.Number, len(run.Tasks)) + " ")
	stepMark := textIf(!task.IsInPlan(), theme.Dim.On("↳ "))
	return look.Spread(markInk.On(mark)+number+stepMark+title, taskRowNote(theme, run, task, width), width)
}

// taskRowNote is the one thing that is most worth saying at the end of a task's row.
func taskRowNote(theme *look.Theme, run *runState, task *event.Task, width int) string {
	switch {
	case isUnverified(task):
		return theme.Warn.On("unverified")
	case awaitsApproval(task), waitsForYes(task):
		return theme.Warn.On("approve?")
	case run.Leader(task) != nil:
		return theme.Info.On(run.aheadOf(task))
	case task.Status == event.Running:
		return textIf(task.Phase != event.PhaseWorking, theme.Accent.On(string(task.Phase)))
	case task.Status == event.Pending:
		return theme.Dim.On(look.Cut(whyPending(run, task), width/2))
	case task.Status == event.Skipped:
		return ""
	case task.Status == event.Done && len(task.ForPerson()) > 0:
		return theme.Warn.On("to judge")
	case task.Status == event.Done && task.Proof.WasTried():
		return proofWord(theme, task.Proof)
	}
	return textIf(width >= 40 && task.Took > 0, theme.Dim.On(roughSpan(task.Took)))
}

// whyPending says what keeps a task from starting, where that is more than its place in the plan.
func whyPending(run *runState, task *event.Task) string {
	if task == run.heldBefore() {
		return "next"
	}
	if task.Ending.Reason == event.ErrSetBack.Error() {
		return "set back"
	}
	if run.Run.Parallel <= 1 || len(run.running) == 0 {
		return ""
	}
	var unfinished []string
	for _, id := range task.DependsOn {
		if needed := run.Task(id); needed != nil && needed.Status != event.Done {
			unfinished = append(unfinished, strconv.Itoa(needed.Number))
		}
	}
	switch {
	case len(unfinished) > 0:
		return "after " + strings.Join(unfinished, ",")
	case len(run.running) >= run.Run.Parallel:
		return "in line"
	}
	return textIf(task.Wave > run.running[0].Wave, fmt.Sprintf("wave %d", task.Wave))
}
