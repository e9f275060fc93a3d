package ui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

// dialog is a box that takes the keys, over the cockpit or alone as a prompt.
type dialog interface {
	press(tea.KeyMsg) (closed bool)
	draw(width, height int) sheet
}

// sheet is a dialog as drawn.
type sheet struct {
	title, note string
	lines       []string // with a margin of one cell at each side, where the selection's mark goes
	hints       []hint
	// click selects what is on a line, and reports whether it was selected already.
	click func(line int) (again bool)
}

const dialogWidth = 84

// overlay lays a dialog over the lines between masthead and footer, and returns those with its footer.
func (s *stage) overlay(d dialog, behind []string, press func(tea.KeyMsg) tea.Cmd) []string {
	width, padding := min(s.width-10, dialogWidth), 1
	if s.narrow() {
		width = s.width
	}
	if len(behind) < 14 {
		padding = 0
	}
	room := len(behind) - 2 - 2*padding
	sh := d.draw(width-2-2*padding, room)
	lines := append(make([]string, padding), look.Indent(look.Space(padding), sh.lines[:min(len(sh.lines), room)])...)
	box := s.t.Box(look.Box{Title: s.t.Title.On(sh.title), Note: sh.note, Focused: true}, lines, width, len(lines)+padding+2)

	top := 1 + (len(behind)-len(box))/2 + 1 + padding
	s.zones = append(s.zones[:0], zone{
		area:  rect(0, 0, s.width, s.height),
		wheel: func(by int) { press(tea.KeyMsg{Type: map[int]tea.KeyType{-1: tea.KeyUp, 1: tea.KeyDown}[by]}) },
	}, zone{
		area: rect((s.width-width)/2, top, width, len(lines)-padding),
		click: func(row int) tea.Cmd {
			if sh.click != nil && sh.click(row) {
				return press(tea.KeyMsg{Type: tea.KeyEnter})
			}
			return nil
		},
	})
	return append(s.t.Overlay(behind, box, s.width), s.footer(sh.hints, 1, press))
}

// passage is a dialog's text, which scrolls when there is too little room, so that nobody agrees to what they cannot read.
type passage struct {
	text      string
	top, page int
}

func (p *passage) scroll(key string) { p.top = max(p.top+stride(key, p.page+1), 0) }

// draw gives at most height lines, with a blank one last if there is room, and says how much is out of view.
func (p *passage) draw(t *look.Theme, width, height int) (lines []string, note string) {
	if p.text == "" {
		return nil, ""
	}
	lines = look.Hang(" ", "", p.text, width-1)
	if len(lines) < height {
		return append(lines, ""), ""
	}
	p.page = max(height, 1)
	if p.top = clamp(p.top, 0, len(lines)-p.page); len(lines) > p.page {
		note = t.Warn.On(fmt.Sprintf("%d/%d pgdn", p.top+p.page, len(lines)))
	}
	return slices.Clone(lines[p.top : p.top+p.page]), note
}

// headed moves a title that is too long for a box's edge to the head of its text.
func headed(title, short, text string, width int) (string, string) {
	if look.Width(title) <= width-3 {
		return title, text
	}
	return short, look.Join("\n", title, text)
}

// confirm asks yes or no. Only y is a yes, so a stray Enter agrees to nothing.
type confirm struct {
	t             *look.Theme
	title, detail string
	yes           string // what y does
	then          func(yes bool)
	body          passage
}

func (c *confirm) press(k tea.KeyMsg) bool {
	switch name := k.String(); name {
	case "y", "Y":
		c.then(true)
	case "n", "N", "esc":
		c.then(false)
	default:
		c.body.scroll(name)
		return false
	}
	return true
}

func (c *confirm) draw(width, height int) sheet {
	sh := sheet{hints: []hint{{"y", c.yes}, {"n", "no"}}}
	sh.title, c.body.text = headed(c.title, "Confirm", c.detail, width)
	sh.lines, sh.note = c.body.draw(c.t, width, height-1)
	sh.lines = append(sh.lines, " "+c.t.Badge.On(" y ")+" "+c.yes+"   "+c.t.Title.On("n")+" "+c.t.Dim.On("no"))
	return sh
}

// note asks for words.
type note struct {
	t             *look.Theme
	title, detail string
	verb, leave   string // what Enter and Esc do
	field         *field
	then          func(text string)
}

func (n *note) press(k tea.KeyMsg) bool {
	switch k.String() {
	case "esc":
		return true
	case "enter":
		if n.field.text() != "" {
			n.then(n.field.text())
			return true
		}
	default:
		n.field.press(k)
	}
	return false
}

func (n *note) draw(width, height int) sheet {
	sh := sheet{hints: []hint{{"enter", n.verb}, {"ctrl+j", "new line"}, {"esc", n.leave}}}
	var body passage
	sh.title, body.text = headed(n.title, "", n.detail, width)
	typed := look.Indent(" ", n.field.draw(n.t, width-2, height-1))
	sh.lines, _ = body.draw(n.t, width, height-len(typed))
	sh.lines = append(sh.lines, typed...)
	return sh
}
