package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// binding is one row of a key table. The footer, the help and docs/keys.md all come from these.
type binding[S any] struct {
	keys string // separated by spaces, as Bubble Tea names them
	help string
	hint func(S) string // its label in the footer just now; nil or "" keeps it out
	off  func(S) string // why it does nothing just now; nil or "" when it works
	do   func(s S, key string) tea.Cmd
}

// group is the bindings under one heading.
type group[S any] struct {
	name     string
	off      func(S) string // a reason that holds for them all
	bindings []binding[S]
}

type keyTable[S any] []group[S]

func (g group[S]) why(b binding[S], s S) string {
	for _, off := range []func(S) string{g.off, b.off} {
		if off != nil && off(s) != "" {
			return off(s)
		}
	}
	return ""
}

// press does what a key is bound to, or says why not.
func (table keyTable[S]) press(s S, key string) (cmd tea.Cmd, whyNot string) {
	for _, g := range table {
		for _, b := range g.bindings {
			if !slices.Contains(strings.Fields(b.keys), key) {
				continue
			}
			if why := g.why(b, s); why != "" || b.do == nil {
				return nil, why
			}
			return b.do(s, key), ""
		}
	}
	return nil, ""
}

// hints are the keys that work just now and are worth a place in the footer.
func (table keyTable[S]) hints(s S) (hints []hint) {
	for _, g := range table {
		for _, b := range g.bindings {
			if b.hint != nil && g.why(b, s) == "" && b.hint(s) != "" {
				hints = append(hints, hint{b.shown()[0], b.hint(s)})
			}
		}
	}
	return hints
}

// shown is the keys as they are printed on a keyboard.
func (b binding[S]) shown() []string {
	return strings.Fields(strings.NewReplacer("pgup", "pgup", "pgdown", "pgdn", "up", "↑", "down", "↓", "left", "←", "right", "→").Replace(b.keys))
}

func label[S any](text string) func(S) string { return func(S) string { return text } }

// act binds a method that needs neither the key nor a command.
func act[S any](do func(S)) func(S, string) tea.Cmd {
	return func(s S, _ string) tea.Cmd {
		do(s)
		return nil
	}
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// far is further than any list or document goes.
const far = 1 << 30

// stride is how many rows a key moves, given those of a page; 0 for a key that does not move.
func stride(key string, page int) int {
	page = max(page, 2)
	return map[string]int{
		"j": 1, "down": 1, "k": -1, "up": -1,
		"pgdown": page - 1, "pgup": 1 - page, "ctrl+d": page / 2, "ctrl+u": -page / 2,
		"G": far, "end": far, "g": -far, "home": -far,
	}[key]
}
