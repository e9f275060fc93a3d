package ui

import (
	"slices"
	"strings"

	"ralph/config"

	tea "github.com/charmbracelet/bubbletea"
)

// binding is one row of a key table. The footer, the help and docs/keys.md all come from these.
type binding struct {
	actions string // their names in the keys setting, separated by spaces
	fixed   string // a key that does the same, and that no setting changes
	help    string
	hint    func() string // its label in the footer just now; nil or "" keeps it out
	whyNot  func() string // why it does nothing just now; nil or "" when it works
	do      keyHandler    // nil for a key that the model handles before any scene

	keys []boundKey // bindKeys fills them in
}

// boundKey is a key as the settings name it, and the action that it has.
type boundKey struct{ name, action string }

// keyHandler is told which of its binding's actions is meant by that action's first default
// key, whatever was pressed. So it can share code with dialogs, whose keys are fixed.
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

// bindKeys gives each binding the keys that its actions have.
func bindKeys(keymap config.Keymap, groups []keyGroup) keyTable {
	for _, group := range groups {
		for i := range group.bindings {
			group.bindings[i].bind(keymap)
		}
	}
	return groups
}

// bind lists the first key of each action before the others, as in "j k ↓ ↑".
func (b *binding) bind(keymap config.Keymap) {
	var others []boundKey
	action := ""
	for action = range strings.FieldsSeq(b.actions) {
		keys := keymap.Keys(action)
		b.keys = append(b.keys, boundKey{keys[0], action})
		for _, key := range keys[1:] {
			others = append(others, boundKey{key, action})
		}
	}
	b.keys = append(b.keys, others...)
	if b.fixed != "" {
		b.keys = append(b.keys, boundKey{b.fixed, action})
	}
}

// press does what a key is bound to, or says why not.
func (table keyTable) press(key tea.KeyMsg) (cmd tea.Cmd, whyNot string) {
	name := keyName(key)
	return table.doFirst(func(bound boundKey) bool { return bound.name == name })
}

// perform does an action as if its key were pressed.
func (table keyTable) perform(action string) (cmd tea.Cmd, whyNot string) {
	return table.doFirst(func(bound boundKey) bool { return bound.action == action })
}

func (table keyTable) doFirst(wanted func(boundKey) bool) (cmd tea.Cmd, whyNot string) {
	for _, group := range table {
		for _, b := range group.bindings {
			i := slices.IndexFunc(b.keys, wanted)
			if b.do == nil || i < 0 {
				continue
			}
			if reason := group.whyDisabled(b); reason != "" {
				return nil, reason
			}
			var defaults config.Keymap
			return b.do(defaults.Keys(b.keys[i].action)[0]), ""
		}
	}
	return nil, ""
}

// withGroupFirst is the table with one of its groups moved to the front.
func (table keyTable) withGroupFirst(name string) keyTable {
	i := slices.IndexFunc(table, func(g keyGroup) bool { return g.name == name })
	return slices.Concat(table[i:i+1], table[:i], table[i+1:])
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

// keyCaps is the binding's keys as they are printed on a keyboard.
func (b binding) keyCaps() []string {
	caps := make([]string, len(b.keys))
	for i, key := range b.keys {
		caps[i] = keyCap(key.name)
	}
	return caps
}

// direction is -1 if the key is one of those that go backwards, and otherwise 1.
func direction(key string, backwards ...string) int {
	if slices.Contains(backwards, key) {
		return -1
	}
	return 1
}
