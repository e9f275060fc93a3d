package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
)

// textLine is Bubbles' input for one line, such as a search or a filter.
type textLine struct {
	input textinput.Model
}

func newTextLine(theme *look.Theme, placeholder string) *textLine {
	input := textinput.New()
	input.Prompt = fieldPrompt
	input.Placeholder = placeholder

	styles := theme.FieldStyles()
	input.PromptStyle = styles.Prompt
	input.PlaceholderStyle = styles.Placeholder
	input.Cursor.Style = styles.Cursor
	input.Cursor.SetMode(cursor.CursorStatic)

	input.KeyMap.Paste.SetEnabled(false) // The terminal pastes.
	input.Focus()
	return &textLine{input: input}
}

// text is what was typed, without the space around it.
func (l *textLine) text() string { return strings.TrimSpace(l.input.Value()) }

func (l *textLine) press(msg tea.KeyMsg) {
	// Asked to delete a word from the last character on, Bubbles 1.0.0 reads past the end and panics.
	onLastCharacter := l.input.Position() == utf8.RuneCountInString(l.input.Value())-1
	if onLastCharacter && key.Matches(msg, l.input.KeyMap.DeleteWordForward) {
		msg = tea.KeyMsg{Type: tea.KeyDelete}
	}
	// Its only commands blink and paste, and both are off.
	l.input, _ = l.input.Update(cleanKey(msg))
}

func (l *textLine) draw(width int) string {
	// The caret takes a cell of its own after the text.
	l.input.Width = max(width-look.Width(fieldPrompt)-1, 1)
	// Bubbles works out which part of a long text to show only when the cursor leaves that part.
	position := l.input.Position()
	l.input.CursorEnd()
	l.input.SetCursor(position)
	return look.Fit(l.input.View(), width)
}
