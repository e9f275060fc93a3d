package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/config"
)

// keyName is a key as the settings name it.
func keyName(key tea.KeyMsg) string { return strings.Replace(key.String(), " ", "space", 1) }

// keyFor is the key that a sentence or a hint names for an action.
func keyFor(keymap config.Keymap, action string) string { return keyCap(keymap.Keys(action)[0]) }

// isKeyFor reports whether a key has an action.
func isKeyFor(keymap config.Keymap, action string, key tea.KeyMsg) bool {
	return slices.Contains(keymap.Keys(action), keyName(key))
}

// The first pair keeps the "up" in "pgup" from becoming an arrow.
var keyCapNames = strings.NewReplacer("pgup", "pgup", "pgdown", "pgdn", "up", "↑", "down", "↓", "left", "←", "right", "→")

func keyCap(name string) string { return keyCapNames.Replace(name) }

func runeKey(r rune) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}} }

// keyForHint is the key that a click on a hint presses. A hint for several keys presses none.
func keyForHint(name string) (key tea.KeyMsg, ok bool) {
	name, alt := strings.CutPrefix(name, "alt+")
	// Bubble Tea's named keys are numbered from the last function key up to backspace.
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		key = tea.KeyMsg{Type: kind}
		if kind == tea.KeySpace {
			key.Runes = []rune{' '}
		}
		if name != "" && keyCap(keyName(key)) == name {
			key.Alt = alt
			return key, true
		}
	}
	runes := []rune(name)
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: runes, Alt: alt}, len(runes) == 1
}
