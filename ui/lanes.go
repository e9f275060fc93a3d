package ui

import (
	"fmt"
	"image"
	"slices"

	"ralph/loop/event"
	"ralph/ui/look"
)

// laneHeight is the least that a running task needs: its name, its gauges and some output.
const laneHeight = 4

func (c *cockpit) whyNoZoom() string {
	return when(len(c.running) < 2, "This is for several tasks at once.")
}

func (c *cockpit) zoom() { c.zoomed, c.tab = !c.zoomed, outputTab }

// inLanes reports whether the running tasks share the main pane.
func (c *cockpit) inLanes(area image.Rectangle) bool {
	return c.tab == outputTab && !c.zoomed && len(c.running) > 1 && area.Dy() >= 2*laneHeight &&
		slices.Contains(c.running, c.selected())
}

// lanes gives each running task a part of the area, or as many as fit around the selected one.
func (c *cockpit) lanes(area image.Rectangle) (lines []string) {
	from, to := new(window).over(len(c.running), slices.Index(c.running, c.selected()), area.Dy()/laneHeight)
	for i := from; i < to; i++ {
		task := c.running[i]
		id, height := task.ID, (area.Dy()-len(lines))/(to-i)
		lines = append(lines, c.laneHead(task, area.Dx()-2)...)
		output := rect(area.Min.X, area.Min.Y+len(lines), area.Dx(), height-2)
		lane := c.pagerLines(c.log(id).Pager, output, func() { c.task, c.focus = id, mainPane })
		lines = append(append(lines, lane...), make([]string, output.Dy()-len(lane))...)
	}
	return lines
}

func (c *cockpit) laneHead(task *event.Task, width int) []string {
	t, mark, ink := c.t, "▷ ", c.t.Bold
	if task.ID == c.task {
		mark, ink = "▶ ", t.Title
	}
	phase := t.Dim.On(fmt.Sprintf("%s · %s", task.Phase, rough(c.now.Sub(task.Since))))
	room := width - look.Width(phase) - 1
	return []string{" " + look.Spread(t.Rule(ink.On(mark+named(task)), room), phase, width), "   " + c.taskGauges(task, width-2)}
}
