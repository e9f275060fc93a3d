package ui

import (
	"fmt"
	"image"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

// listBox is a scrolling list in a box. Only the rows in view are drawn.
type listBox struct {
	title     string
	emptyText string
	window    scrollWindow
	pageRows  int // how many rows the last frame had room for
}

// listContent is what a listBox shows in one frame.
type listContent struct {
	rows     int
	selected int // -1 selects none
	focused  bool
	drawRow  func(row, width int) string
	onSelect func(row int) // called by the mouse, with a row that may lie outside the list
}

func (l *listBox) draw(cv *canvas, area image.Rectangle, content listContent) []string {
	theme := cv.theme
	width := area.Dx() - borderSize
	l.pageRows = area.Dy() - borderSize
	from, to := l.window.reveal(content.selected, content.rows, l.pageRows)

	var lines []string
	for row := from; row < to; row++ {
		text := content.drawRow(row, width-2)
		lines = append(lines, theme.Row(text, row == content.selected, content.focused, width))
	}
	if content.rows == 0 {
		lines = []string{" " + theme.Dim.On(l.emptyText)}
	}

	box := look.Box{Title: theme.Dim.On(l.title), Focused: content.focused}
	if content.focused {
		box.Title = theme.Title.On(l.title)
	}
	if hidden := content.rows - (to - from); hidden > 0 {
		box.Scrolls = true
		box.Position = float64(from) / float64(hidden)
		if content.selected >= 0 {
			box.Note = theme.Dim.On(fmt.Sprintf("%d of %d", content.selected+1, content.rows))
		}
	}
	cv.zones.add(content.mouseZone(area, from, to))
	return theme.Box(box, lines, area.Dx(), area.Dy())
}

func (content listContent) mouseZone(area image.Rectangle, from, to int) mouseZone {
	return mouseZone{
		area:  area,
		wheel: func(by int) { content.onSelect(content.selected + by) },
		click: func(line int) tea.Cmd {
			row := from + line - 1 // The first line is the box's edge.
			if row < from || row >= to {
				row = content.selected
			}
			content.onSelect(row)
			return nil
		},
	}
}
