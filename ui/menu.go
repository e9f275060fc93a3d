package ui

import (
	"fmt"
	"strconv"

	"ralph/ui/look"
)

// Option is one of the things that Choose offers.
type Option struct {
	Title, Detail string
	Done, Total   int    // progress, drawn when Total is above zero
	Problem       string // why it cannot be chosen
}

// rowsPerDialogPage is how far PgUp and PgDn move through a list in a dialog.
const rowsPerDialogPage = 10

// menu is a dialog's options, with a cursor.
type menu struct {
	options  []Option
	cursor   int
	numbered bool
	window   scrollWindow
}

func optionsTitled(titles []string) []Option {
	options := make([]Option, len(titles))
	for i, title := range titles {
		options[i].Title = title
	}
	return options
}

func (m *menu) canChoose(i int) bool {
	return i >= 0 && i < len(m.options) && m.options[i].Problem == ""
}

// move handles a key that moves the cursor. A number only selects: choosing takes Enter.
func (m *menu) move(key string) {
	number, err := strconv.Atoi(key)
	if err == nil && m.numbered && number >= 1 && number <= len(m.options) {
		m.cursor = number - 1
		return
	}
	m.cursor = clamp(m.cursor+rowsMoved(key, rowsPerDialogPage), 0, len(m.options)-1)
}

// appendTo adds at most height lines to a view, and has clicks on them move the cursor.
func (m *menu) appendTo(view *dialogView, space dialogSpace, height int) {
	var lines []string
	var optionOfLine []int
	cursorFirst, cursorLast := -1, -1
	for i := range m.options {
		drawn := m.drawOption(space.theme, i, space.width-2)
		if i == m.cursor {
			cursorFirst = len(lines)
			cursorLast = cursorFirst + len(drawn) - 1
		}
		for _, line := range drawn {
			lines = append(lines, space.theme.Row(line, len(lines) == cursorFirst, true, space.width))
			optionOfLine = append(optionOfLine, i)
		}
	}

	// The option's first line is revealed last, so that it wins when they do not all fit.
	height = max(height, 1)
	m.window.reveal(cursorLast, len(lines), height)
	from, to := m.window.reveal(cursorFirst, len(lines), height)

	linesAbove := len(view.lines)
	view.lines = append(view.lines, lines[from:to]...)
	view.click = func(viewLine int) bool {
		line := from + viewLine - linesAbove
		if line < from || line >= to {
			return false
		}
		again := m.cursor == optionOfLine[line]
		m.cursor = optionOfLine[line]
		return again
	}
}

func (m *menu) drawOption(theme *look.Theme, i, width int) []string {
	option := m.options[i]
	number := textIf(m.numbered, theme.Dim.On(paddedNumber(i+1, len(m.options))+" "))
	indent := look.Space(look.Width(number))

	var ink look.Ink
	if option.Problem != "" {
		ink = theme.Dim
	} else if i == m.cursor {
		ink = theme.Bold
	}
	var progress string
	if option.Total > 0 {
		bar := theme.Bar(theme.Good, float64(option.Done)/float64(option.Total), width/6)
		count := fmt.Sprintf("%d/%d", option.Done, option.Total)
		progress = bar + theme.Dim.On(fmt.Sprintf(" %7s", count))
	}

	lines := look.Hang(number, ink, option.Title, width-look.Width(progress)-1)
	lines[0] = look.Spread(lines[0], progress, width)
	if option.Detail != "" {
		lines = append(lines, look.Hang(indent, theme.Dim, option.Detail, width)...)
	}
	if option.Problem != "" {
		lines = append(lines, look.Hang(indent+theme.Bad.On("✗ "), theme.Bad, option.Problem, width)...)
	}
	return lines
}
