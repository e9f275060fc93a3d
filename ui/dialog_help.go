package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// helpDialog lists a key table. A key that does nothing just now says so, and why if there is room.
type helpDialog struct {
	text *pager.Pager
}

func newHelpDialog(theme *look.Theme, table keyTable) *helpDialog {
	p := page{theme: theme}
	for _, group := range table {
		p.heading(group.name)
		rows := make([]helpRow, len(group.bindings))
		column := 0
		for i, b := range group.bindings {
			rows[i] = helpRow{keys: strings.Join(b.keyCaps(), " "), help: b.help, whyNot: group.whyDisabled(b)}
			column = max(column, look.Width(rows[i].keys))
		}
		for _, row := range rows {
			p.add(func(width int) []string { return row.draw(theme, column, width) })
		}
	}
	text := pager.New(theme, false)
	text.Set(p.blocks)
	return &helpDialog{text: text}
}

type helpRow struct{ keys, help, whyNot string }

func (r helpRow) draw(theme *look.Theme, keysColumn, width int) []string {
	gap := look.Space(min(keysColumn, width/4)-look.Width(r.keys)) + "  "
	if r.whyNot == "" {
		return look.Hang(theme.Title.On(r.keys)+gap, "", r.help, width)
	}
	text := r.help + " · " + r.whyNot
	if look.Width(r.keys+gap+text) > width {
		text = r.help + " · not now"
	}
	return look.Hang(theme.Dim.On(r.keys)+gap, theme.Dim, text, width)
}

func (d *helpDialog) press(key tea.KeyMsg) (closed bool) {
	switch name := key.String(); name {
	case "esc", "?", "q", "enter":
		return true
	default:
		scrollPager(d.text, name)
		return false
	}
}

func (d *helpDialog) draw(space dialogSpace) dialogView {
	d.text.Resize(space.width, space.height)
	return dialogView{
		title: "Keys",
		note:  moreBelowNote(space.theme, d.text),
		lines: d.text.View(),
		hints: []hint{{"↑↓", "scroll"}, {"esc", "close"}},
	}
}
