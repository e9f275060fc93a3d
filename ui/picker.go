package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"ralph/loop/event"
	"ralph/ui/look"
)

// picker is the dialog that changes the model. A name that is not listed can be typed, for providers that list none.
type picker struct {
	c      *cockpit
	models []string
	status string
	field  *field
	menu   menu
}

func (c *cockpit) pickModel(string) tea.Cmd {
	p := &picker{c: c, status: "Asking Copilot for its models…", field: newField("", "Type to filter")}
	c.dialog = p
	return background(func() ([]string, error) { return c.run.Models(c.ctx) }, func(models []string, err error) {
		if p.status = when(len(models) == 0, "No models are listed; type a name."); err != nil {
			p.status = sentence(err)
		}
		for _, model := range models {
			p.models = append(p.models, event.Printable(model))
		}
		p.filter()
	})
}

func (p *picker) filter() {
	typed, names := p.field.text(), p.models
	p.menu = menu{cursor: max(slices.Index(names, p.c.state.Run.Model), 0)}
	if typed != "" {
		names, p.menu.cursor = nil, 0
		for _, match := range fuzzy.Find(typed, p.models) {
			names = append(names, match.Str)
		}
	}
	for _, name := range names {
		p.menu.options = append(p.menu.options, Option{Title: name})
	}
	if typed != "" && !slices.Contains(names, typed) {
		p.menu.options = append(p.menu.options, Option{Title: typed, Detail: "as typed"})
	}
}

func (p *picker) press(k tea.KeyMsg) bool {
	switch name := k.String(); name {
	case "esc":
		return true
	case "enter":
		if p.menu.choosable(p.menu.cursor) {
			p.c.run.Send(event.SetModel{Model: p.menu.options[p.menu.cursor].Title})
			return true
		}
	case "up", "down", "pgup", "pgdown":
		p.menu.move(name)
	default:
		p.field.press(k)
		p.filter()
	}
	return false
}

func (p *picker) draw(width, height int) sheet {
	t := p.c.t
	lines := look.Indent(" ", p.field.draw(t, width-2, 1))
	if p.status != "" {
		lines = append(lines, look.Hang(" ", t.Dim, p.status, width-1)...)
	}
	if height > 8 && len(p.menu.options) > 0 {
		lines = append(lines, "")
	}
	names, click := p.menu.draw(t, width, min(height-len(lines), 12), len(lines))
	return sheet{
		title: "Model for the next iterations", note: t.Dim.On(when(p.c.state.Run.Model != "", "now "+p.c.state.Run.Model)),
		lines: append(lines, names...), click: click,
		hints: []hint{{"enter", "use it"}, {"↑↓", "select"}, {"esc", "cancel"}},
	}
}
