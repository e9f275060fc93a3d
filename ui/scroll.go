package ui

import (
	"ralph/ui/look"
	"ralph/ui/pager"
)

// toTheEnd is further than any list or document goes.
const toTheEnd = 1 << 30

// rowsMoved is how many rows a key moves down, given the rows of a page. It is 0 for a key that does not move.
func rowsMoved(key string, page int) int {
	page = max(page, 2)
	switch key {
	case "j", "down":
		return 1
	case "k", "up":
		return -1
	case "pgdown":
		return page - 1
	case "pgup":
		return 1 - page
	case "ctrl+d":
		return page / 2
	case "ctrl+u":
		return -page / 2
	case "G", "end":
		return toTheEnd
	case "g", "home":
		return -toTheEnd
	}
	return 0
}

// scrollPager moves a pager as a key says. Other keys leave it alone.
func scrollPager(p *pager.Pager, key string) {
	switch by := rowsMoved(key, p.Height()); by {
	case 0:
	case 1, -1:
		p.Move(by)
	case toTheEnd:
		p.End()
	case -toTheEnd:
		p.Home()
	default:
		p.Scroll(by)
	}
}

// scrollWindow keeps a list's selected row in view, moving as little as it can.
type scrollWindow struct{ top int }

// reveal scrolls so that a row is in view with a little around it, and returns the range
// of the rows to draw. A negative row leaves the window where it is.
func (w *scrollWindow) reveal(row, rows, height int) (from, to int) {
	if row >= 0 {
		margin := min((height-1)/2, 2)
		w.top = clamp(w.top, row+margin-height+1, row-margin)
	}
	w.top = clamp(w.top, 0, rows-height)
	return w.top, min(w.top+max(height, 0), rows)
}

// rangeAround is the range of rows to draw for a list that does not remember its scrolling.
func rangeAround(row, rows, height int) (from, to int) {
	var window scrollWindow
	return window.reveal(row, rows, height)
}

// moreBelowNote is the note on a box's edge for a document that goes on below it.
func moreBelowNote(theme *look.Theme, p *pager.Pager) string {
	position, scrolls := p.Position()
	return textIf(scrolls && position < 1, theme.Dim.On("↓ more"))
}
