package plan

import (
	"cmp"
	"strings"
)

// vocabulary is how a file itself spells "done" and "to do".
type vocabulary map[state]string

// learn keeps the first spelling of each state.
func (v vocabulary) learn(s state, spelling string) {
	if v[s] == "" {
		v[s] = spelling
	}
}

// opposites are the words that come in pairs, so that the file's other words do not matter.
var opposites = map[string]string{
	"false": "true", "no": "yes", "0": "1", "failing": "passing", "incomplete": "complete",
	"true": "false", "yes": "no", "1": "0", "passing": "failing",
}

// respellStatus returns what to write in place of a status so that it says done, or not.
func (v vocabulary) respellStatus(old string, done bool) string {
	if _, size := readBox(old); size > 0 {
		return bracketBox(done)
	}
	want, plainWord := todo, "todo"
	if done {
		want, plainWord = finished, "done"
	}
	spelling := v[want]
	if spelling == "" || opposites[fold(old)] != "" {
		spelling = spellLike(old, done)
	}
	// Not every spelling is a status: 1 is the opposite of 0 in a flag alone.
	if said, _ := readStatus(strings.TrimSpace(spelling)); said != want {
		return plainWord
	}
	return spelling
}

// spellLike spells "done" or "todo" in the style of old: in its letter case, with a
// glyph if it has one, and as its opposite if it has one.
func spellLike(old string, done bool) string {
	word, glyph := "todo", "⬜"
	if done {
		word, glyph = "done", "✅"
	}
	word = inCaseOf(old, cmp.Or(opposites[fold(old)], word))
	_, glyphSize := readGlyph(old)
	switch {
	case glyphSize == 0:
		return word
	case fold(old) == "":
		return glyph
	default:
		return glyph + " " + word
	}
}

// inCaseOf puts a lower-case word into the letter case of a model.
func inCaseOf(model, word string) string {
	switch model {
	case strings.ToLower(model):
		return word
	case strings.ToUpper(model):
		return strings.ToUpper(word)
	default:
		return strings.ToUpper(word[:1]) + word[1:]
	}
}

func bracketBox(done bool) string {
	if done {
		return "[x]"
	}
	return "[ ]"
}

func glyphBox(done bool) string {
	if done {
		return "☑"
	}
	return "☐"
}
