package ui

import (
	"fmt"
	"slices"
	"strconv"

	"ralph/ui/look"
)

// Option is one of the things that Choose offers.
type Option struct {
	Title, Detail string
	Done, Total   int    // progress, drawn when Total is above zero
	Problem       string // why it cannot be chosen
}

// menu is options with a cursor.
type menu struct {
	options  []Option
	cursor   int
	numbered bool
	window   window
}

func (m *menu) choosable(i int) bool {
	return i >= 0 && i < len(m.options) && m.options[i].Problem == ""
}

// move handles a key that moves the cursor. A number only selects: choosing takes Enter.
func (m *menu) move(key string) {
	to := clamp(m.cursor+stride(key, 10), 0, len(m.options)-1)
	if n, err := strconv.Atoi(key); err == nil && m.numbered && n >= 1 && n <= len(m.options) {
		to = n - 1
	}
	m.cursor = to
}

// draw gives at most height lines, and what a click on one of them does, given how many lines come before.
func (m *menu) draw(t *look.Theme, width, height, offset int) ([]string, func(line int) bool) {
	var lines []string
	var owners []int
	for i := range m.options {
		for n, line := range m.option(t, i, width-2) {
			lines, owners = append(lines, t.Row(line, i == m.cursor && n == 0, true, width)), append(owners, i)
		}
	}
	height = max(height, 1)
	// The option's last line first, so that its first wins when they do not both fit.
	first := slices.Index(owners, m.cursor)
	m.window.over(len(lines), slices.Index(append(owners, len(m.options)), m.cursor+1)-1, height)
	from, to := m.window.over(len(lines), first, height)
	return lines[from:to], func(line int) bool {
		if line += from - offset; line < from || line >= to {
			return false
		}
		again := m.cursor == owners[line]
		m.cursor = owners[line]
		return again
	}
}

func (m *menu) option(t *look.Theme, i, width int) []string {
	o, number, progress := m.options[i], "", ""
	if m.numbered {
		number = t.Dim.On(fmt.Sprintf("%*d ", len(strconv.Itoa(len(m.options))), i+1))
	}
	ink, indent := look.Ink(""), look.Space(look.Width(number))
	if o.Problem != "" {
		ink = t.Dim
	} else if i == m.cursor {
		ink = t.Bold
	}
	if o.Total > 0 {
		progress = t.Bar(t.Good, float64(o.Done)/float64(o.Total), width/6) + t.Dim.On(fmt.Sprintf(" %7s", fmt.Sprintf("%d/%d", o.Done, o.Total)))
	}
	lines := look.Hang(number, ink, o.Title, width-look.Width(progress)-1)
	lines[0] = look.Spread(lines[0], progress, width)
	if o.Detail != "" {
		lines = append(lines, look.Hang(indent, t.Dim, o.Detail, width)...)
	}
	if o.Problem != "" {
		lines = append(lines, look.Hang(indent+t.Bad.On("✗ "), t.Bad, o.Problem, width)...)
	}
	return lines
}
