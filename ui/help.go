package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// help lists a key table. A key that does nothing just now says so, and why if there is room.
type help struct {
	t    *look.Theme
	text *pager.Pager
}

func newHelp[S any](t *look.Theme, table keyTable[S], s S) *help {
	p := page{t: t}
	for _, g := range table {
		p.heading(g.name)
		column := 0
		for _, b := range g.bindings {
			column = max(column, look.Width(strings.Join(b.shown(), " ")))
		}
		for _, b := range g.bindings {
			keys, why := strings.Join(b.shown(), " "), g.why(b, s)
			p.add(func(width int) []string {
				gap := look.Space(min(column, width/4)-look.Width(keys)) + "  "
				if why == "" {
					return look.Hang(t.Title.On(keys)+gap, "", b.help, width)
				}
				text := b.help + " · " + why
				if look.Width(keys+gap+text) > width {
					text = b.help + " · not now"
				}
				return look.Hang(t.Dim.On(keys)+gap, t.Dim, text, width)
			})
		}
	}
	h := &help{t, pager.New(t, false)}
	h.text.Set(p.blocks)
	return h
}

func (h *help) press(k tea.KeyMsg) bool {
	name := k.String()
	scroll(h.text, stride(name, h.text.Height()))
	return name == "esc" || name == "?" || name == "q" || name == "enter"
}

func (h *help) draw(width, height int) sheet {
	h.text.Resize(width, height)
	at, scrolls := h.text.Position()
	return sheet{
		title: "Keys", note: h.t.Dim.On(when(scrolls && at < 1, "↓ more")), lines: h.text.View(),
		hints: []hint{{"↑↓", "scroll"}, {"esc", "close"}},
	}
}
