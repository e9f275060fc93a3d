package ui

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/look"
)

const (
	fieldPrompt = "❯ "
	// caretPaint is how Bubbles begins to draw its cursor.
	caretPaint = "\x1b[7m"
	// fillerMark marks the rows with which Bubbles pads a text area. It cannot be typed, since Bubbles drops it from input.
	fillerMark = utf8.RuneError
)

// textArea is Bubbles' text area, made to grow with its text. Enter is left to the dialog around it.
type textArea struct {
	input textarea.Model
	width int
	rows  []string // as last drawn, so that a long text is not wrapped for every frame; nil after a change
}

func newTextArea(theme *look.Theme, text, placeholder string) *textArea {
	a := &textArea{input: textarea.New()}
	input := &a.input
	input.Placeholder = placeholder
	input.ShowLineNumbers = false
	input.EndOfBufferCharacter = fillerMark
	input.MaxHeight = 0 // Any other value also limits the number of lines.
	input.SetPromptFunc(look.Width(fieldPrompt), func(row int) string { return textIf(row == 0, fieldPrompt) })

	styles := theme.FieldStyles()
	input.FocusedStyle = textarea.Style{Prompt: styles.Prompt, Placeholder: styles.Placeholder}
	input.Cursor.Style = styles.Cursor
	input.Cursor.SetMode(cursor.CursorStatic)

	input.KeyMap.InsertNewline.SetKeys("ctrl+j", "alt+enter")
	input.KeyMap.WordBackward.SetKeys("alt+left", "ctrl+left", "alt+b")
	input.KeyMap.WordForward.SetKeys("alt+right", "ctrl+right", "alt+f")
	input.KeyMap.Paste.SetEnabled(false) // The terminal pastes.

	input.Focus()
	input.SetValue(cleanTypedText(text))
	return a
}

// cleanTypedText gives text one kind of line break, and nothing that a terminal would act on.
func cleanTypedText(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return event.Printable(text)
}

func cleanKey(msg tea.KeyMsg) tea.KeyMsg {
	if msg.Type == tea.KeyRunes {
		msg.Runes = []rune(cleanTypedText(string(msg.Runes)))
	}
	return msg
}

// text is what was typed, without the space around it.
func (a *textArea) text() string { return strings.TrimSpace(a.rawText()) }

func (a *textArea) rawText() string { return a.input.Value() }

func (a *textArea) press(msg tea.KeyMsg) {
	a.rows = nil
	// Bubbles must never scroll, because draw picks the rows in view from the whole text.
	a.input.SetHeight(math.MaxInt32)
	// Its only commands blink and paste, and both are off.
	a.input, _ = a.input.Update(a.avoidBubblesFaults(cleanKey(msg)))
}

// avoidBubblesFaults swaps a key that Bubbles 1.0.0 gets wrong at this place in the text for one that does what was meant.
func (a *textArea) avoidBubblesFaults(msg tea.KeyMsg) tea.KeyMsg {
	switch {
	case key.Matches(msg, a.input.KeyMap.WordBackward):
		// With no word before the cursor, Bubbles looks for one for ever.
		if before, _ := a.splitAtCursor(); strings.TrimSpace(before) == "" {
			return tea.KeyMsg{Type: tea.KeyCtrlHome}
		}
	case key.Matches(msg, a.input.KeyMap.DeleteCharacterForward):
		// With the last character of a line, Bubbles also deletes the line break.
		if _, restOfLine := a.splitAtCursor(); utf8.RuneCountInString(restOfLine) == 1 {
			return tea.KeyMsg{Type: tea.KeyCtrlK}
		}
	}
	return msg
}

func (a *textArea) splitAtCursor() (before, restOfLine string) {
	lines := strings.Split(a.rawText(), "\n")
	line := []rune(lines[a.input.Line()])
	info := a.input.LineInfo()
	column := info.StartColumn + info.ColumnOffset
	earlierLines := strings.Join(lines[:a.input.Line()], "\n")
	return earlierLines + string(line[:column]), string(line[column:])
}

// draw gives at most height lines, among them the one with the caret.
func (a *textArea) draw(width, height int) []string {
	if a.rows == nil || a.width != width {
		a.width = width
		a.rows = a.drawAllRows()
	}
	caretRow := slices.IndexFunc(a.rows, func(row string) bool { return strings.Contains(row, caretPaint) })
	from, to := rangeAround(caretRow, len(a.rows), max(height, 1))
	return a.rows[from:to]
}

// caretOverhangsRow reports whether the caret ends a row that is wider than the area, as one
// that ends in an emoji can be. Bubbles 1.0.0 panics when it draws that, so the text has to wrap elsewhere.
func (a *textArea) caretOverhangsRow() bool {
	row := a.input.LineInfo()
	return row.CharWidth > a.input.Width() && row.ColumnOffset == row.Width-1
}

// drawAllRows has Bubbles draw more rows than the text can need, and drops the padding,
// because Bubbles does not say how many rows its text wraps to.
func (a *textArea) drawAllRows() []string {
	a.input.SetWidth(a.width)
	for width := a.width - 1; width > 0 && a.caretOverhangsRow(); width-- {
		a.input.SetWidth(width)
	}
	// Any two rows of a wrapped line hold more than one row's width between them.
	cells := a.input.Length() + look.Width(a.input.Placeholder)
	a.input.SetHeight(2*cells/a.input.Width() + 3*a.input.LineCount())
	rows := strings.Split(a.input.View(), "\n")
	filler := slices.IndexFunc(rows, func(row string) bool { return strings.ContainsRune(row, fillerMark) })
	if filler >= 0 {
		rows = rows[:filler]
	}
	return look.Fill(rows, a.width, len(rows))
}
