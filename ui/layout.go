package ui

import "image"

// This file decides where everything goes. Panes and dialogs draw into the area that they
// are given. Every scene has a header on its first line and a footer on its last.

const (
	minWidth  = 24
	minHeight = 7
	// sideBySideWidth is the least width at which two panes fit next to each other.
	sideBySideWidth = 76
	// fileListFromWidth is the least width at which a list of files leaves a diff room for its lines.
	fileListFromWidth = 110
	maxDialogWidth    = 84
	// borderSize is what a box's two edges take of its width, and of its height.
	borderSize = 2
)

// size is the terminal's size in cells.
type size struct{ width, height int }

func (s size) tooSmall() bool { return s.width < minWidth || s.height < minHeight }

func (s size) narrow() bool { return s.width < sideBySideWidth }

// body is the area between the header and the footer, less some lines above the footer.
func (s size) body(linesBelow int) image.Rectangle {
	return rect(0, 1, s.width, s.height-2-linesBelow)
}

// maxBannerLines is how much the banners may take from the panes.
func (s size) maxBannerLines() int { return clamp(s.height/8, 2, 5) }

// maxStatusLines is how much banners and gauges together may take, so that a pane keeps a line inside its box.
func (s size) maxStatusLines() int { return s.height - 5 }

func rect(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }

// splitColumns cuts an area into a left part of the given width, and the rest.
func splitColumns(area image.Rectangle, width int) (left, right image.Rectangle) {
	left, right = area, area
	left.Max.X = area.Min.X + width
	right.Min.X = left.Max.X
	return left, right
}

// splitRows cuts an area into an upper part of the given height, and the rest.
func splitRows(area image.Rectangle, height int) (upper, lower image.Rectangle) {
	upper, lower = area, area
	upper.Max.Y = area.Min.Y + height
	lower.Min.Y = upper.Max.Y
	return upper, lower
}

// paneAreas is where the cockpit's panes go. A pane that has no room has an empty area.
type paneAreas struct {
	panes [paneCount]image.Rectangle
	files image.Rectangle // the list beside a diff that has the whole screen
}

func layOutPanes(screen size, statusLines, tasks int, sel selection) paneAreas {
	var areas paneAreas
	body := screen.body(statusLines)
	if sel.wholeScreen && screen.width >= fileListFromWidth {
		areas.files, areas.panes[paneMain] = splitColumns(body, clamp(screen.width/5, 30, 48))
		return areas
	}
	if sel.wholeScreen || screen.narrow() {
		areas.panes[sel.focus] = body
		return areas
	}
	side, main := splitColumns(body, clamp(screen.width*9/25, 32, 56))
	areas.panes[paneMain] = main
	switch {
	case side.Dy() >= 10:
		// The plan takes what it needs, but leaves the timeline a share that does not shift as checkpoints come.
		planHeight := clamp(tasks+borderSize, 5, side.Dy()*3/5)
		areas.panes[panePlan], areas.panes[paneTimeline] = splitRows(side, planHeight)
	case sel.byCheckpoint:
		areas.panes[paneTimeline] = side
	default:
		areas.panes[panePlan] = side
	}
	return areas
}

// layOutDraft places a proposed plan's list of tasks, and the selected task's text.
func layOutDraft(screen size, problemLines, tasks int) (list, text image.Rectangle) {
	body := screen.body(problemLines)
	if screen.narrow() {
		return splitRows(body, min(tasks+borderSize, max(body.Dy()/2, 3)))
	}
	return splitColumns(body, min(screen.width*2/5, 60))
}

// dialogLayout is the size of a dialog's box, which is centred in the body.
type dialogLayout struct {
	width   int // of the box
	padding int // between its edge and its content, on every side
	content size
}

func layOutDialog(screen size) dialogLayout {
	layout := dialogLayout{width: min(screen.width-10, maxDialogWidth), padding: 1}
	if screen.narrow() {
		layout.width = screen.width
	}
	height := screen.body(0).Dy()
	if height < 14 {
		layout.padding = 0
	}
	frame := borderSize + 2*layout.padding
	layout.content = size{width: layout.width - frame, height: height - frame}
	return layout
}

// boxHeight is the height of the box around so many lines of content.
func (l dialogLayout) boxHeight(lines int) int { return lines + 2*l.padding + borderSize }

// contentArea is where those lines are on the screen.
func (l dialogLayout) contentArea(screen size, lines int) image.Rectangle {
	body := screen.body(0)
	boxTop := body.Min.Y + (body.Dy()-l.boxHeight(lines))/2
	return rect((screen.width-l.width)/2, boxTop+1+l.padding, l.width, lines)
}

// clamp keeps n from low to high. If they cross, low wins.
func clamp(n, low, high int) int { return max(min(n, high), low) }

// wrapIndex brings an index that has run past either end of n items round to the other end.
func wrapIndex(i, n int) int { return (i%n + n) % n }
