package ui

import (
	"fmt"
	"image"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// listing is a list in a box. Only the rows in view are drawn.
type listing struct {
	title, empty   string
	rows, selected int // -1 selects none
	focused        bool
	window         *window
	row            func(i, width int) string
	choose         func(i int) // by the mouse; i may lie outside the list
}

func (s *stage) listBox(l listing, area image.Rectangle) []string {
	t, width := s.t, area.Dx()-2
	from, to := l.window.over(l.rows, l.selected, area.Dy()-2)
	lines := make([]string, 0, area.Dy())
	for i := from; i < to; i++ {
		lines = append(lines, t.Row(l.row(i, width-2), i == l.selected, l.focused, width))
	}
	box := look.Box{Title: t.Dim.On(l.title), Focused: l.focused}
	if l.focused {
		box.Title = t.Title.On(l.title)
	}
	if l.rows == 0 {
		lines = append(lines, " "+t.Dim.On(l.empty))
	} else if hidden := l.rows - (to - from); hidden > 0 {
		box.Scrolls, box.Position = true, float64(from)/float64(hidden)
		box.Note = t.Dim.On(when(l.selected >= 0, fmt.Sprintf("%d of %d", l.selected+1, l.rows)))
	}
	s.zones = append(s.zones, zone{
		area:  area,
		wheel: func(by int) { l.choose(l.selected + by) },
		click: func(row int) tea.Cmd {
			if i := from + row - 1; i >= from && i < to {
				l.choose(i)
			} else {
				l.choose(l.selected)
			}
			return nil
		},
	})
	return t.Box(box, lines, area.Dx(), area.Dy())
}

// pagerLines draws a document into an area, where it answers the mouse.
func (s *stage) pagerLines(p *pager.Pager, area image.Rectangle, clicked func()) []string {
	p.Resize(area.Dx(), area.Dy())
	s.zones = append(s.zones, zone{
		area:  area,
		wheel: func(by int) { p.Scroll(by * wheelLines) },
		click: func(row int) tea.Cmd {
			clicked()
			p.Click(row)
			return nil
		},
	})
	return p.View()
}

func (s *stage) pagerBox(box look.Box, p *pager.Pager, area image.Rectangle, clicked func()) []string {
	lines := s.pagerLines(p, area.Inset(1), clicked)
	box.Position, box.Scrolls = p.Position()
	return s.t.Box(box, lines, area.Dx(), area.Dy())
}

func scroll(p *pager.Pager, by int) {
	switch by {
	case 0:
	case far:
		p.End()
	case -far:
		p.Home()
	default:
		p.Scroll(by)
	}
}
