package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

// checksDialog puts the question about a project's checks: a list to untick, and a field for one more.
type checksDialog struct {
	theme    *look.Theme
	question event.Question
	text     dialogText
	rows     []event.OfferedCheck
	cursor   int
	window   scrollWindow
	field    *textLine // nil unless a command is being typed
	send     func(event.Command)
	onClose  func()
}

func newChecksDialog(theme *look.Theme, question event.Question, send func(event.Command), onClose func()) *checksDialog {
	rows := slices.Clone(question.Offer.Checks)
	return &checksDialog{
		theme:    theme,
		question: question,
		text:     dialogText{title: question.Title, shortTitle: "Checks", detail: question.Detail},
		rows:     rows,
		cursor:   firstRowToSee(question),
		send:     send,
		onClose:  onClose,
	}
}

// firstRowToSee is the newest check if the question is put again, which it is without a deadline.
// Otherwise it is one that the user has cut short or that has failed, which a long list would hide.
func firstRowToSee(question event.Question) int {
	rows := question.Offer.Checks
	if !hasDeadline(question) {
		return max(len(rows)-1, 0)
	}
	if cut := slices.IndexFunc(rows, func(row event.OfferedCheck) bool { return row.Result.CutShort }); cut >= 0 {
		return cut
	}
	return max(slices.IndexFunc(rows, func(row event.OfferedCheck) bool { return !row.Result.OK() }), 0)
}

func (d *checksDialog) questionID() int { return d.question.ID }

func (d *checksDialog) takesWords() bool { return d.field != nil }

func (d *checksDialog) press(key tea.KeyMsg) (closed bool) {
	if d.takesWords() {
		return d.pressInField(key)
	}
	switch name := key.String(); name {
	case "esc":
		d.onClose()
		return true
	case "enter":
		d.answer(event.UseChecks, "")
		return true
	case "s":
		d.answer(event.SaveChecks, "")
		return true
	case "a":
		d.field = newTextLine(d.theme, "A command, run at the repository's root")
	case " ":
		d.toggle()
	default:
		d.cursor = clamp(d.cursor+rowsMoved(name, rowsPerDialogPage), 0, max(len(d.rows)-1, 0))
	}
	d.liftDeadline()
	return false
}

func (d *checksDialog) pressInField(key tea.KeyMsg) (closed bool) {
	switch key.String() {
	case "esc":
		d.field = nil
	case "enter":
		if command := d.field.text(); command != "" {
			d.answer(event.AddCheck, command)
			return true
		}
	default:
		d.field.press(key)
	}
	return false
}

func (d *checksDialog) toggle() {
	if len(d.rows) > 0 {
		d.rows[d.cursor].Unticked = !d.rows[d.cursor].Unticked
	}
}

// liftDeadline keeps the run from going on while the user is still choosing.
func (d *checksDialog) liftDeadline() {
	if hasDeadline(d.question) {
		d.send(event.LiftDeadline{ID: d.question.ID})
		d.question.Deadline = time.Time{}
	}
}

func (d *checksDialog) answer(choice int, command string) {
	d.send(event.Answer{ID: d.question.ID, Choice: choice, Text: command, Unticked: d.unticked()})
	d.onClose()
}

func (d *checksDialog) unticked() (names []string) {
	for _, row := range d.rows {
		if row.Unticked {
			names = append(names, row.Result.Name)
		}
	}
	return names
}

func (d *checksDialog) draw(space dialogSpace) dialogView {
	below := d.drawBelowRows(space)
	view := d.text.draw(space, max(space.height-len(below)-len(d.rows), space.height/3))
	d.appendRows(&view, space, space.height-len(view.lines)-len(below))
	view.lines = append(view.lines, below...)

	ticked := fmt.Sprintf("%d of %d ticked", len(d.rows)-len(d.unticked()), len(d.rows))
	deadline := space.theme.Warn.On(countdown(d.question, space.now))
	view.note = look.Join(separator(space.theme), deadline, textIf(len(d.rows) > 0, space.theme.Dim.On(ticked)))
	view.hints = d.hints()
	return view
}

// drawBelowRows is the field for a command. Without that it is the selected check's whole name, if the rows
// have no room for some names. It then has the same height for each row, so that the list stays where it is.
func (d *checksDialog) drawBelowRows(space dialogSpace) []string {
	if d.takesWords() {
		return []string{" " + d.field.draw(space.width-2)}
	}
	isCut := func(row event.OfferedCheck) bool {
		return !strings.Contains(look.Bare(drawOfferedCheck(space.theme, row, space.width-2)), row.Result.Name)
	}
	if !slices.ContainsFunc(d.rows, isCut) {
		return nil
	}
	name := look.Hang(" ", space.theme.Dim, d.rows[d.cursor].Result.Name, space.width-1)
	return look.Fill(name, space.width, min(space.height/4, 2))
}

// appendRows adds at most height lines to a view. A click on one ticks or unticks it.
func (d *checksDialog) appendRows(view *dialogView, space dialogSpace, height int) {
	from, to := d.window.reveal(d.cursor, len(d.rows), max(height, 1))
	linesAbove := len(view.lines)
	for i := from; i < to; i++ {
		isSelected := i == d.cursor && !d.takesWords()
		view.lines = append(view.lines, space.theme.Row(drawOfferedCheck(space.theme, d.rows[i], space.width-2), isSelected, true, space.width))
	}
	view.click = func(line int) bool {
		if row := from + line - linesAbove; row >= from && row < to {
			d.cursor = row
			d.toggle()
			d.liftDeadline()
		}
		return false
	}
}

func drawOfferedCheck(theme *look.Theme, row event.OfferedCheck, width int) string {
	name, _, _ := strings.Cut(row.Result.Name, "\n")
	label := "[x] " + name
	if row.Unticked {
		label = theme.Dim.On("[ ] " + name)
	}
	result := drawCheckResult(theme, row.Result)
	return look.Fit(label, max(width-look.Width(result)-1, 0)) + " " + result
}

func drawCheckResult(theme *look.Theme, result event.CheckFinished) string {
	took := theme.Dim.On(fmt.Sprintf(" %7s", look.Span(result.Took)))
	switch {
	case result.Outcome == "":
		return theme.Dim.On("not run")
	case result.CutShort:
		return theme.Warn.On("! cut short") + took
	case result.OK():
		return theme.Good.On("✓ passed") + took
	}
	return theme.Bad.On("✗ failed") + took
}

func (d *checksDialog) hints() []hint {
	switch {
	case d.takesWords():
		return []hint{{"enter", "run it"}, {"esc", "cancel"}}
	case len(d.rows) == 0:
		return []hint{{"a", "add a check"}, {"enter", "go on without"}, {"esc", "later"}}
	}
	return []hint{{"enter", "go on"}, {"space", "tick"}, {"a", "add"}, {"s", "save and go on"}, {"↑↓", "select"}, {"esc", "later"}}
}
