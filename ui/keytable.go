package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// binding is one row of a key table. The footer, the help and docs/keys.md all come from these.
type binding struct {
	keys   string // separated by spaces, as Bubble Tea names them
	help   string
	hint   func() string // its label in the footer just now; nil or "" keeps it out
	whyNot func() string // why it does nothing just now; nil or "" when it works
	do     keyHandler    // nil for a key that the model handles before any scene
}

// keyHandler is told which of its binding's keys was pressed.
type keyHandler func(key string) tea.Cmd

// handler adapts a method that needs no key and starts no command.
func handler(do func()) keyHandler {
	return handlerWithKey(func(string) { do() })
}

// handlerWithKey adapts a method that serves several keys and starts no command.
func handlerWithKey(do func(key string)) keyHandler {
	return func(key string) tea.Cmd {
		do(key)
		return nil
	}
}

// label is a hint that never changes.
func label(text string) func() string {
	return func() string { return text }
}

// keyGroup is the bindings under one heading.
type keyGroup struct {
	name     string
	whyNot   func() string // a reason that holds for them all
	bindings []binding
}

// whyDisabled says why one of the group's bindings does nothing just now, or is "" when it works.
func (g keyGroup) whyDisabled(b binding) string {
	for _, whyNot := range []func() string{g.whyNot, b.whyNot} {
		if whyNot == nil {
			continue
		}
		if reason := whyNot(); reason != "" {
			return reason
		}
	}
	return ""
}

type keyTable []keyGroup

// press does what a key is bound to, or says why not.
func (table keyTable) press(key string) (cmd tea.Cmd, whyNot string) {
	for _, group := range table {
		for _, b := range group.bindings {
			if b.do == nil || !slices.Contains(strings.Fields(b.keys), key) {
				continue
			}
			if reason := group.whyDisabled(b); reason != "" {
				return nil, reason
			}
			return b.do(key), ""
		}
	}
	return nil, ""
}

// hints are the keys that work just now and are worth a place in the footer.
func (table keyTable) hints() []hint {
	var hints []hint
	for _, group := range table {
		for _, b := range group.bindings {
			if b.hint == nil || group.whyDisabled(b) != "" {
				continue
			}
			if text := b.hint(); text != "" {
				hints = append(hints, hint{b.keyCaps()[0], text})
			}
		}
	}
	return hints
}

// The first pair keeps the "up" in "pgup" from becoming an arrow.
var keyCapNames = strings.NewReplacer("pgup", "pgup", "pgdown", "pgdn", "up", "↑", "down", "↓", "left", "←", "right", "→")

// keyCaps is the binding's keys as they are printed on a keyboard.
func (b binding) keyCaps() []string { return strings.Fields(keyCapNames.Replace(b.keys)) }

func runeKey(r rune) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}} }

// keyForHint is the key that a click on a hint presses. A hint for several keys presses none.
func keyForHint(name string) (key tea.KeyMsg, ok bool) {
	switch {
	case name == "enter":
		return tea.KeyMsg{Type: tea.KeyEnter}, true
	case name == "esc":
		return tea.KeyMsg{Type: tea.KeyEsc}, true
	case name == "tab":
		return tea.KeyMsg{Type: tea.KeyTab}, true
	case name == "space":
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}, true
	case len(name) == 1:
		return runeKey(rune(name[0])), true
	}
	return tea.KeyMsg{}, false
}

// direction is -1 if the key is one of those that go backwards, and otherwise 1.
func direction(key string, backwards ...string) int {
	if slices.Contains(backwards, key) {
		return -1
	}
	return 1
}
