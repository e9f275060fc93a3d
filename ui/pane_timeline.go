package ui

import (
	"fmt"
	"image"

	"ralph/loop/event"
	"ralph/ui/look"
)

// minSummaryWidth is the least room in which a checkpoint's summary still says something.
const minSummaryWidth = 14

// timelinePane lists the run's checkpoints, newest first.
type timelinePane struct {
	list listBox
}

func newTimelinePane() *timelinePane {
	return &timelinePane{list: listBox{title: "Checkpoints", emptyText: "None yet"}}
}

func (p *timelinePane) draw(cv *canvas, area image.Rectangle, run *runState, sel selection, onSelect func(row int)) []string {
	return p.list.draw(cv, area, listContent{
		rows:     len(run.timeline),
		selected: sel.checkpointRow(run),
		focused:  sel.focus == paneTimeline,
		drawRow:  func(row, width int) string { return drawCheckpointRow(cv.theme, run, row, width) },
		onSelect: onSelect,
	})
}

func drawCheckpointRow(theme *look.Theme, run *runState, row, width int) string {
	at := run.checkpointAtRow(row)
	left := checkpointMark(theme, run, row) + " " + theme.Dim.On(at.Short()) + " " + run.checkpointName(at)

	var facts []string
	if task := run.Task(at.Task); at.Kind == event.AtTask && task != nil && isUnverified(task) {
		facts = append(facts, theme.Warn.On("unverified"))
	} else if at.Checks != "" {
		left += " " + theme.Outcome(at.Checks)
	}
	if at.Added+at.Removed > 0 {
		facts = append(facts, theme.Lines(at.Added, at.Removed))
	}
	if width >= 40 {
		tokens := textIf(at.Tokens > 0, look.Count(at.Tokens))
		facts = append(facts, theme.Dim.On(fmt.Sprintf("%5s", tokens)))
	}

	room := width - look.Width(left) - 1
	right := look.Within(room, " ", facts...)
	if spare := room - look.Width(right) - 1; spare >= minSummaryWidth {
		left += " " + theme.Dim.On(look.Cut(checkpointSummary(at), spare))
	}
	if look.Width(right) > room {
		right = ""
	}
	line := look.Spread(left, right, width)
	if at.Undone {
		return theme.Dim.On(look.Bare(line))
	}
	return line
}

// checkpointMark hangs a task's iterations under its commit, which comes before them in the list.
func checkpointMark(theme *look.Theme, run *runState, row int) string {
	switch at := run.checkpointAtRow(row); {
	case at.N == run.Current:
		return theme.Title.On("◉")
	case at.Undone:
		return theme.Dim.On("↶")
	case at.Kind == event.AtTask:
		return theme.Good.On("●")
	case at.Task == "":
		return theme.Dim.On("○")
	case row+1 < len(run.timeline) && run.checkpointAtRow(row+1).Task == at.Task:
		return theme.Dim.On("├")
	default:
		return theme.Dim.On("╰")
	}
}
