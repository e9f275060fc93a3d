package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
)

// choiceDialog has the user pick one of a list of options.
type choiceDialog struct {
	text     dialogText
	menu     menu
	onChoose func(index int)
}

func newChoiceDialog(title string, options []Option, onChoose func(index int)) *choiceDialog {
	firstChoosable := slices.IndexFunc(options, func(o Option) bool { return o.Problem == "" })
	return &choiceDialog{
		text:     dialogText{title: title, shortTitle: "Choose"},
		menu:     menu{options: options, cursor: max(firstChoosable, 0), numbered: true},
		onChoose: onChoose,
	}
}

func (d *choiceDialog) press(key tea.KeyMsg) (closed bool) {
	switch name := key.String(); {
	case name == "esc" || name == "q":
		return true
	case name == "enter" && d.menu.canChoose(d.menu.cursor):
		d.onChoose(d.menu.cursor)
		return true
	default:
		d.menu.move(name)
		return false
	}
}

func (d *choiceDialog) draw(space dialogSpace) dialogView {
	view := d.text.draw(space, space.height/2)
	view.note = "" // The keys that would scroll the text belong to the menu.
	d.menu.appendTo(&view, space, space.height-len(view.lines))
	if d.menu.canChoose(d.menu.cursor) {
		view.hints = []hint{{"enter", "choose"}}
	}
	view.hints = append(view.hints, hint{"↑↓", "select"}, hint{"q", "quit"})
	return view
}
