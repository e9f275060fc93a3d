package ui

import (
	"image"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// canvas is what one frame is drawn with. It is made anew for each, and collects the
// parts of that frame that answer the mouse.
type canvas struct {
	theme    *look.Theme
	size     size
	now      time.Time
	scripted bool // the model is a script, which every frame has to say
	zones    mouseZones
}

// badge opens the header. It says when the model is scripted, however narrow the window.
func (cv *canvas) badge() string {
	name := cv.theme.Badge.On(" ralph ")
	if !cv.scripted {
		return name
	}
	label := " scripted " + textIf(cv.size.width >= 50, "model ")
	return name + " " + cv.theme.Alert.On(label)
}

// header is the first line of a frame.
func (cv *canvas) header(left, right string) string {
	return look.Spread(cv.badge()+" "+left, right, cv.size.width-1) + " "
}

// hint is a key in the footer.
type hint struct{ key, label string }

// width includes the spaces around the hint.
func (h hint) width() int { return look.Width(h.key) + look.Width(h.label) + 3 }

// footer is the last line of a frame. It shows as many hints as fit, and the last few,
// which say how to leave, in any case. A click on a hint presses its key.
func (cv *canvas) footer(hints []hint, alwaysShown int, press func(tea.KeyMsg) tea.Cmd) string {
	total := 0
	for _, h := range hints {
		total += h.width()
	}
	for i := len(hints) - alwaysShown - 1; i >= 0 && total > cv.size.width+1; i-- {
		total -= hints[i].width()
		hints = slices.Delete(hints, i, i+1)
	}

	var parts []string
	x := 1
	for _, h := range hints {
		click := func(int) tea.Cmd {
			if key, ok := keyForHint(h.key); ok {
				return press(key)
			}
			return nil
		}
		cv.zones.add(mouseZone{area: rect(x, cv.size.height-1, h.width()-2, 1), click: click})
		parts = append(parts, cv.theme.Title.On(h.key)+" "+cv.theme.Dim.On(h.label))
		x += h.width()
	}
	return look.Fit(" "+look.Join("  ", parts...), cv.size.width)
}

// pagerLines draws a document into an area, where it answers the mouse. onClick may be nil.
func (cv *canvas) pagerLines(p *pager.Pager, area image.Rectangle, onClick func()) []string {
	p.Resize(area.Dx(), area.Dy())
	cv.zones.add(mouseZone{
		area:  area,
		wheel: func(by int) { p.Scroll(by * linesPerWheelStep) },
		click: func(row int) tea.Cmd {
			if onClick != nil {
				onClick()
			}
			p.Click(row)
			return nil
		},
	})
	return p.View()
}

// pagerBox draws a document inside a box with a scroll bar.
func (cv *canvas) pagerBox(box look.Box, p *pager.Pager, area image.Rectangle) []string {
	lines := cv.pagerLines(p, area.Inset(1), nil)
	box.Position, box.Scrolls = p.Position()
	return cv.theme.Box(box, lines, area.Dx(), area.Dy())
}
