package config

import (
	"strings"
)

// action is something that a key does on the screen. The keys setting knows it by its name.
type action struct {
	name    string
	keys    string // the defaults, separated by spaces
	screens screens
}

// screens says where an action's keys work. Two actions may share a key only if they share no screen.
type screens int

const (
	onRun screens = 1 << iota
	onDraft
)

// actions has every action. A row of ui/keys.go says what each does.
var actions = []action{
	{"approve", "a", onRun},
	{"reject", "x", onRun},
	{"retry", "R", onRun},
	{"pause", "p", onRun},
	{"answer", "o", onRun},
	{"cutShort", "c", onRun},
	{"steer", "i", onRun},
	{"skip", "s", onRun},
	{"undo", "u", onRun},
	{"rollBack", "r", onRun},
	{"takeBack", "T", onRun},
	{"moreIterations", "+ =", onRun},
	{"fewerIterations", "-", onRun},
	{"model", "m", onRun},
	{"comment", "C", onRun},
	{"range", "V", onRun},
	{"secondLook", "S", onRun},
	{"back", "esc", onRun},
	{"nextMatch", "n", onRun},
	{"previousMatch", "N", onRun},
	{"needs", "w", onRun},
	{"diff", "d", onRun},
	{"runDiff", "D", onRun},
	{"progress", "v", onRun},
	{"runOutput", "0", onRun},
	{"zoom", "z", onRun},
	{"nextPane", "tab", onRun},
	{"previousPane", "shift+tab", onRun},
	{"planPane", "1", onRun},
	{"checkpointsPane", "2", onRun},
	{"mainPane", "3", onRun},
	{"previousTab", "left h", onRun},
	{"nextTab", "right l", onRun},
	{"search", "/", onRun},
	{"down", "j down", onRun | onDraft},
	{"up", "k up", onRun | onDraft},
	{"pageDown", "pgdown", onRun | onDraft},
	{"pageUp", "pgup", onRun | onDraft},
	{"halfPageDown", "ctrl+d", onRun},
	{"halfPageUp", "ctrl+u", onRun},
	{"top", "g home", onRun | onDraft},
	{"bottom", "G end", onRun | onDraft},
	{"nextItem", "J", onRun},
	{"previousItem", "K", onRun},
	{"open", "enter", onRun},
	{"wholeScreen", "f", onRun},
	{"seen", "space", onRun},
	{"nextNote", "}", onRun},
	{"previousNote", "{", onRun},
	{"moreContext", "]", onRun},
	{"lessContext", "[", onRun},
	{"whitespace", "W", onRun},
	{"columns", "|", onRun},
	{"drop", "X", onRun},
	{"editLine", "E", onRun},
	{"editPlan", "e", onRun},
	{"shell", "!", onRun},
	{"background", "b", onRun},
	{"stop", "Q", onRun},
	{"help", "?", onRun | onDraft},
	{"quit", "q", onRun},
	{"acceptDraft", "y a enter", onDraft},
	{"changeDraft", "c", onDraft},
	{"editDraft", "e", onDraft},
	{"dropTask", "x d", onDraft},
	{"undoChange", "u", onDraft},
	{"moveEarlier", "K shift+up", onDraft},
	{"moveLater", "J shift+down", onDraft},
	{"leaveDraft", "q esc", onDraft},
}

// Actions returns the name of every action.
func Actions() []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = a.name
	}
	return names
}

// Keymap is the keys that the user has given to actions, in place of their defaults. It may be nil.
type Keymap map[string][]string

// Keys are an action's keys, of which the first is the one to show. There is one at least, if there is such an action.
func (m Keymap) Keys(name string) []string {
	if keys, isSet := m[name]; isSet {
		return keys
	}
	return strings.Fields(findAction(name).keys)
}

// findAction returns the zero action for a name that is none.
func findAction(name string) action {
	for _, a := range actions {
		if a.name == name {
			return a
		}
	}
	return action{}
}
