package ui

import (
	"fmt"
	"slices"

	"ralph/ui/look"
)

// dialogText is a dialog's title and the text under it. The text scrolls when there is too
// little room, so that nobody has to agree to what they cannot read.
type dialogText struct {
	title string
	// shortTitle goes on the box's edge if title is too long for it, and title then opens the text.
	shortTitle string
	detail     string

	top      int
	pageRows int
}

func (t *dialogText) scroll(key string) {
	t.top = max(t.top+rowsMoved(key, t.pageRows+1), 0)
}

// draw begins a dialog's view with at most height lines, of which the last is blank if there is room.
func (t *dialogText) draw(space dialogSpace, height int) dialogView {
	view := dialogView{title: t.title}
	text := t.detail
	if look.Width(t.title) > space.width-3 {
		view.title = t.shortTitle
		text = look.Join("\n", t.title, t.detail)
	}
	if text == "" {
		return view
	}
	lines := look.Hang(" ", "", text, space.width-1)
	if len(lines) < height {
		view.lines = slices.Concat(lines, []string{""})
		return view
	}
	t.pageRows = max(height, 1)
	t.top = clamp(t.top, 0, len(lines)-t.pageRows)
	bottom := t.top + t.pageRows
	view.lines = lines[t.top:bottom]
	if len(lines) > t.pageRows {
		view.note = space.theme.Warn.On(fmt.Sprintf("%d/%d pgdn", bottom, len(lines)))
	}
	return view
}
