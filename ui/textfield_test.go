package ui

import (
	"reflect"
	"strings"
	"testing"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"ralph/ui/look"
)

// plainTheme has no colour, which is where a caret is most easily lost.
var plainTheme = look.New(termenv.Ascii, true)

type textField interface {
	press(tea.KeyMsg)
	text() string
}

func typeInto(field textField, keys ...string) string {
	for _, name := range keys {
		field.press(keyNamed(name))
	}
	return field.text()
}

func TestEditingKeysWorkAtTheEndsOfTheText(t *testing.T) {
	for _, c := range []struct {
		keys []string
		want string
	}{
		{[]string{"ab", "left", "alt+d"}, "a"},
		{[]string{"a", "home", "alt+delete"}, ""},
		{[]string{"a 限", "left", "alt+d", "b"}, "a b"},
		{[]string{"ab", "alt+d"}, "ab"},
		{[]string{"alt+b", "a"}, "a"},
		{[]string{"  b", "left", "alt+left", "a"}, "a  b"},
		{[]string{"one two", "ctrl+left", "ctrl+k"}, "one"},
	} {
		t.Run(strings.Join(c.keys, " "), func(t *testing.T) {
			assertEqual(t, typeInto(newTextArea(plainTheme, "", ""), c.keys...), c.want)
			assertEqual(t, typeInto(newTextLine(plainTheme, ""), c.keys...), c.want)
		})
	}
}

func TestDeletingTheLastCharacterOfALineKeepsTheLineBreak(t *testing.T) {
	assertEqual(t, typeInto(newTextArea(plainTheme, "ab\ncd", ""), "ctrl+home", "right", "delete"), "a\ncd")
}

func TestALongPasteIsKeptWholeWithItsLineBreaks(t *testing.T) {
	area := newTextArea(plainTheme, "", "")
	area.press(paste(strings.Repeat("a line\r\n", 200)))
	assertEqual(t, typeInto(area, "ctrl+j", "end."), strings.Repeat("a line\n", 200)+"\nend.")
}

func TestATextAreaGrowsWithItsTextAndThenScrollsWithTheCaret(t *testing.T) {
	area := newTextArea(plainTheme, "one", "")
	shown := func() []string { return strings.Fields(look.Bare(strings.Join(area.draw(10, 2), " | "))) }
	assertEqual(t, shown(), []string{"❯", "one"})
	typeInto(area, " thirty")
	assertEqual(t, shown(), []string{"❯", "one", "|", "thirty"})
	typeInto(area, "ctrl+j", "four")
	assertEqual(t, shown(), []string{"thirty", "|", "four"})
	typeInto(area, "up", "up")
	assertEqual(t, shown(), []string{"❯", "one", "|", "thirty"})
}

// boundKeys lists every key of one of Bubbles' key maps, so that a key which it gains is tried too.
func boundKeys(keyMap reflect.Value) []string {
	var names []string
	for i := range keyMap.NumField() {
		names = append(names, keyMap.Field(i).Interface().(key.Binding).Keys()...)
	}
	return names
}

// editAtRandom presses keys, types, pastes and resizes. The caret must stay in view, inside the field's width.
func editAtRandom(t *rapid.T, field textField, keys []string, draw func(width int) []string) {
	width := 20
	press := func(t *rapid.T) { field.press(keyNamed(rapid.SampledFrom(keys).Draw(t, "key"))) }
	t.Repeat(map[string]func(*rapid.T){
		"press":      press,
		"press more": press,
		"type":       func(t *rapid.T) { typeInto(field, rapid.SampledFrom([]string{"a", "bc", " ", "限"}).Draw(t, "typed")) },
		"paste":      func(t *rapid.T) { field.press(paste(rapid.SampledFrom(scraps).Draw(t, "pasted"))) },
		"resize":     func(t *rapid.T) { width = rapid.IntRange(minWidth-6, 50).Draw(t, "width") },
		"": func(t *rapid.T) {
			lines := draw(width)
			assertCaretShows(t, lines)
			for _, line := range lines {
				if look.Width(line) > width {
					t.Fatalf("%q is wider than %d", line, width)
				}
			}
		},
	})
}

func TestNoEditingKeyBreaksATextArea(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		area := newTextArea(plainTheme, "", "A placeholder that has to wrap")
		keys := boundKeys(reflect.ValueOf(area.input.KeyMap))
		editAtRandom(t, area, keys, func(width int) []string { return area.draw(width, 3) })
	})
}

func TestNoEditingKeyBreaksATextLine(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		line := newTextLine(plainTheme, "A placeholder that has to be cut")
		keys := boundKeys(reflect.ValueOf(line.input.KeyMap))
		editAtRandom(t, line, keys, func(width int) []string { return []string{line.draw(width)} })
	})
}

func TestTheCaretCanVisitEveryPlaceOfAWordThatFillsItsRow(t *testing.T) {
	const width = 12
	for _, ending := range []string{"b", "限", "⚠️", "🇳🇿", "e\u0301", "👩\u200d👩\u200d👧"} {
		for length := width - 6; length <= width; length++ {
			text := "x " + strings.Repeat("a", length) + ending + " z"
			area := newTextArea(plainTheme, text, "")
			for range []rune(text) {
				area.press(keyNamed("left"))
				assertCaretShows(t, area.draw(width, 3))
			}
		}
	}
}

func assertCaretShows(t testingT, lines []string) {
	t.Helper()
	if !strings.Contains(strings.Join(lines, ""), caretPaint) {
		t.Fatalf("no caret in %q", lines)
	}
}
