package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"ralph/loop/event"
	"ralph/ui/look"
)

const maxModelsShown = 12

// modelDialog changes the model. A name that is not listed can be typed, for providers that list none.
type modelDialog struct {
	title      string
	current    string
	listModels func() ([]event.Model, error)
	onChoose   func(model string)

	requested bool
	models    []string
	prices    map[string]string
	status    string // why no models are listed
	filter    *textLine
	menu      menu
}

func newModelDialog(theme *look.Theme, current string, listModels func() ([]event.Model, error), onChoose func(model string)) *modelDialog {
	return &modelDialog{
		title:      "Model for the next iterations",
		current:    current,
		listModels: listModels,
		onChoose:   onChoose,
		prices:     map[string]string{},
		status:     "Asking the agent for its models…",
		filter:     newTextLine(theme, "Type to filter"),
	}
}

func (d *modelDialog) fetch() tea.Cmd {
	if d.requested {
		return nil
	}
	d.requested = true
	return inBackground(d.listModels, d.setModels)
}

func (d *modelDialog) setModels(models []event.Model, err error) {
	switch {
	case err != nil:
		d.status = errorSentence(err)
	case len(models) == 0:
		d.status = "No models are listed; type a name."
	default:
		d.status = ""
	}
	for _, model := range models {
		name := event.Printable(model.Name)
		d.models = append(d.models, name)
		d.prices[name] = model.Price
	}
	d.applyFilter()
}

func (d *modelDialog) applyFilter() {
	typed := d.filter.text()
	if typed == "" {
		d.menu = menu{options: d.priced(d.models), cursor: max(slices.Index(d.models, d.current), 0)}
		return
	}
	var names []string
	for _, match := range fuzzy.Find(typed, d.models) {
		names = append(names, match.Str)
	}
	d.menu = menu{options: d.priced(names)}
	if !slices.Contains(names, typed) {
		d.menu.options = append(d.menu.options, Option{Title: typed, Detail: "as typed"})
	}
}

func (d *modelDialog) priced(names []string) []Option {
	options := optionsTitled(names)
	for i, name := range names {
		options[i].Detail = d.prices[name]
	}
	return options
}

func (d *modelDialog) press(key tea.KeyMsg) (closed bool) {
	switch name := key.String(); name {
	case "esc":
		return true
	case "enter":
		if d.menu.canChoose(d.menu.cursor) {
			d.onChoose(d.menu.options[d.menu.cursor].Title)
			return true
		}
	case "up", "down", "pgup", "pgdown":
		d.menu.move(name)
	default:
		d.filter.press(key)
		d.applyFilter()
	}
	return false
}

func (d *modelDialog) draw(space dialogSpace) dialogView {
	view := dialogView{
		title: d.title,
		note:  textIf(d.current != "", space.theme.Dim.On("now "+d.current)),
		lines: []string{" " + d.filter.draw(space.width-2)},
		hints: []hint{{"enter", "use it"}, {"↑↓", "select"}, {"esc", "cancel"}},
	}
	if d.status != "" {
		view.lines = append(view.lines, look.Hang(" ", space.theme.Dim, d.status, space.width-1)...)
	}
	if space.height > 8 && len(d.menu.options) > 0 {
		view.lines = append(view.lines, "")
	}
	d.menu.appendTo(&view, space, min(space.height-len(view.lines), maxModelsShown))
	return view
}
