package ui

import (
	"image"
	"slices"

	"ralph/ui/look"
)

// layout is where everything goes. A pane that has no room has an empty area.
type layout struct {
	plan, timeline, main image.Rectangle
	below                []string // banners and gauges, between the panes and the footer
}

func (c *cockpit) layout() layout {
	l := layout{below: append(c.banners(), c.gauges()...)}
	l.below = look.Fill(l.below, c.width, clamp(len(l.below), 0, c.height-5))
	body := rect(0, 1, c.width, c.height-2-len(l.below))
	if c.narrow() {
		*[]*image.Rectangle{&l.plan, &l.timeline, &l.main}[c.focus] = body
		return l
	}
	side, height := clamp(c.width*9/25, 32, 56), body.Dy()
	l.main = image.Rect(side, 1, c.width, body.Max.Y)
	switch {
	case height >= 10:
		// The plan takes what it needs, but leaves the timeline a share that does not shift as checkpoints come.
		plan := clamp(len(c.state.Tasks)+2, 5, height*3/5)
		l.plan, l.timeline = rect(0, 1, side, plan), rect(0, 1+plan, side, height-plan)
	case c.byCheckpoint:
		l.timeline = rect(0, 1, side, height)
	default:
		l.plan = rect(0, 1, side, height)
	}
	return l
}

func (c *cockpit) view() []string {
	l := c.layout()
	var body []string
	if !l.plan.Empty() {
		body = c.planBox(l.plan)
	}
	if !l.timeline.Empty() {
		body = append(body, c.timelineBox(l.timeline)...)
	}
	if body == nil {
		body = c.mainBox(l.main)
	} else if !l.main.Empty() {
		body = look.Beside(body, c.mainBox(l.main))
	}
	head, body := []string{c.header()}, append(body, l.below...)
	switch {
	case c.dialog != nil:
		return append(head, c.overlay(c.dialog, body, c.press)...)
	case c.search != nil:
		return slices.Concat(head, body, []string{c.searchLine()})
	}
	return slices.Concat(head, body, []string{c.footer(c.keys.hints(c), 2, c.press)})
}
