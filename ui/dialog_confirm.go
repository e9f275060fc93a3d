package ui

import tea "github.com/charmbracelet/bubbletea"

// confirmDialog asks yes or no. Only y is a yes, so a stray Enter agrees to nothing.
type confirmDialog struct {
	text     dialogText
	yesLabel string // what y does
	onAnswer func(yes bool)
}

func newConfirmDialog(title, detail, yesLabel string, onAnswer func(yes bool)) *confirmDialog {
	return &confirmDialog{
		text:     dialogText{title: title, shortTitle: "Confirm", detail: detail},
		yesLabel: yesLabel,
		onAnswer: onAnswer,
	}
}

func (d *confirmDialog) press(key tea.KeyMsg) (closed bool) {
	switch name := key.String(); name {
	case "y", "Y":
		d.onAnswer(true)
		return true
	case "n", "N", "esc":
		d.onAnswer(false)
		return true
	default:
		d.text.scroll(name)
		return false
	}
}

func (d *confirmDialog) draw(space dialogSpace) dialogView {
	theme := space.theme
	yes := theme.Badge.On(" y ") + " " + d.yesLabel
	no := theme.Title.On("n") + " " + theme.Dim.On("no")

	view := d.text.draw(space, space.height-1)
	view.lines = append(view.lines, " "+yes+"   "+no)
	view.hints = []hint{{"y", d.yesLabel}, {"n", "no"}}
	return view
}
