package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"
)

// keymapField is the screen's keys: for each action that is to change, a key or a list of them.
type keymapField struct{ to *Keymap }

func (keymapField) literal(typed string) string { return jsonOrString(typed) }
func (keymapField) accepts() string             { return "an object of keys by action" }

func (f keymapField) String() string {
	if len(*f.to) == 0 {
		return "{}"
	}
	return compactJSON(*f.to)
}

// keyPattern matches the keys that a terminal can tell apart. It sends ctrl+i as tab, and ctrl+m as enter.
var keyPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(alt\+)?([^\pC\pZ]|space|enter|esc|backspace|delete|insert|f([1-9]|1\d|20)|(shift\+)?tab|` +
		`(ctrl\+)?(pgup|pgdown)|(ctrl\+)?(shift\+)?(up|down|left|right|home|end)|ctrl\+[a-hj-ln-z])$`)
})

// fixedKeys always do the same, so that there is a way out whatever the settings say.
var fixedKeys = map[string]string{"ctrl+c": "quits", "ctrl+z": "suspends the screen"}

func (f keymapField) decode(v hujson.Value) error {
	keymap := Keymap{}
	err := eachMember(v, func(name, value hujson.Value) error {
		action := scalar(name)
		if !slices.Contains(Actions(), action) {
			return faultAt(name, "has no action %q: %s", action, suggestAction(action))
		}
		keys, err := decodeKeys(value)
		keymap[action] = keys
		return underKey(action, err)
	})
	if err != nil {
		return err
	}
	*f.to = keymap
	// Clashes are looked for once all is read, so that two actions can swap their keys.
	return eachMember(v, func(name, value hujson.Value) error {
		if key, other := keymap.clashOf(scalar(name)); other != "" {
			return faultAt(value, "gives %q to both %s and %s: give one of them another key", key, scalar(name), other)
		}
		return nil
	})
}

func suggestAction(name string) string {
	if closest := closestKey(name, Actions()); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	return "the actions are " + strings.Join(Actions(), ", ")
}

func decodeKeys(v hujson.Value) ([]string, error) {
	var keys []string
	if err := (listField{&keys}).decode(v); err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		return nil, faultAt(v, "needs a key")
	}
	for _, key := range keys {
		if does, isFixed := fixedKeys[key]; isFixed {
			return nil, faultAt(v, "cannot be %s, which always %s", key, does)
		}
		if !keyPattern().MatchString(key) {
			return nil, faultAt(v, `must be a key such as "y", "Y", "ctrl+y", "alt+y", "space", "enter" or "f2", not %.60q`, key)
		}
	}
	return keys, nil
}

// clashOf finds a key that an action shares with another on the same screen. other is "" if there is none.
func (m Keymap) clashOf(name string) (key, other string) {
	own := findAction(name)
	for _, a := range actions {
		if a.name == name || a.screens&own.screens == 0 {
			continue
		}
		for _, key := range m.Keys(name) {
			if slices.Contains(m.Keys(a.name), key) {
				return key, a.name
			}
		}
	}
	return "", ""
}
