package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"ralph/loop/event"
	"ralph/ui/look"
)

const (
	// lineBreak stands for a newline inside the input, which would flatten a real one.
	lineBreak          = "\u2028"
	caret     look.Ink = "\x1b[7m"
)

// field is text being typed. Bubbles does the editing; it is drawn here so that it wraps and grows.
type field struct {
	input       textinput.Model
	placeholder string
}

func newField(text, placeholder string) *field {
	f := &field{input: textinput.New(), placeholder: placeholder}
	f.input.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	f.input.Cursor.SetMode(cursor.CursorStatic)
	f.input.Focus()
	f.input.SetValue(flatten(text))
	return f
}

func flatten(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return strings.ReplaceAll(event.Printable(text), "\n", lineBreak)
}

func (f *field) text() string {
	return strings.TrimSpace(strings.ReplaceAll(f.input.Value(), lineBreak, "\n"))
}

func (f *field) press(k tea.KeyMsg) {
	switch name := k.String(); {
	case k.Paste:
		k.Runes = []rune(flatten(string(k.Runes)))
	case name == "ctrl+j" || name == "alt+enter":
		k = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(lineBreak)}
	}
	f.input, _ = f.input.Update(k) // its only commands blink and paste, and both are off
}

// draw gives at most height lines, among them the one with the caret.
func (f *field) draw(t *look.Theme, width, height int) []string {
	prompt := t.Accent.On("❯ ")
	if f.input.Value() == "" {
		return []string{prompt + caret.On(" ") + t.Dim.On(f.placeholder)}
	}
	runes, at := []rune(f.input.Value()+" "), f.input.Position()
	under, rest := string(runes[at]), string(runes[at+1:])
	if under == lineBreak {
		rest = under + rest
	}
	if strings.TrimSpace(under) == "" {
		under = "\u00a0" // wrapping would drop a plain blank, and the caret with it
	}
	text := strings.ReplaceAll(string(runes[:at])+caret.On(under)+rest, lineBreak, "\n")
	lines := look.Indent("  ", strings.Split(ansi.Wrap(text, max(width-2, 2), ""), "\n"))
	lines[0] = prompt + lines[0][2:]
	row := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, string(caret)) })
	from, to := new(window).over(len(lines), row, max(height, 1))
	return lines[from:to]
}
