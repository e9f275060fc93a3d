package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

// noteDialog asks for words.
type noteDialog struct {
	text       dialogText
	field      *textArea
	enterLabel string
	escLabel   string
	mayBeEmpty bool
	onSubmit   func(note string)
}

func (d *noteDialog) press(key tea.KeyMsg) (closed bool) {
	switch key.String() {
	case "esc":
		return true
	case "enter":
		note := d.field.text()
		if note == "" && !d.mayBeEmpty {
			return false
		}
		d.onSubmit(note)
		return true
	default:
		d.field.press(key)
		return false
	}
}

func (d *noteDialog) draw(space dialogSpace) dialogView {
	typed := look.Indent(" ", d.field.draw(space.width-2, space.height-1))
	view := d.text.draw(space, space.height-len(typed))
	view.note = "" // The keys that would scroll the text belong to the field.
	view.lines = append(view.lines, typed...)
	view.hints = []hint{{"enter", d.enterLabel}, {"ctrl+j", "new line"}, {"esc", d.escLabel}}
	return view
}
