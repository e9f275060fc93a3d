package plan

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"
)

// state is what a mark says of a task.
type state uint8

const (
	unmarked state = iota
	todo
	started
	finished
	dropped
)

func (t *Task) setState(s state) { t.Done, t.Dropped = s == finished, s == dropped }

func statesOf(lists map[state]string) map[string]state {
	states := map[string]state{}
	for s, list := range lists {
		for word := range strings.FieldsSeq(list) {
			states[word] = s
		}
	}
	return states
}

// statusWords are folded.
var statusWords = statesOf(map[state]string{
	todo:     "todo pending open notstarted notdone notcomplete notcompleted notimplemented incomplete planned backlog ready new queued draft failing false no",
	started:  "inprogress doing wip started active ongoing blocked inreview review partial partiallycomplete partiallydone failed onhold",
	finished: "done complete completed finished passed passes passing pass closed resolved implemented shipped merged verified fixed true yes",
	dropped:  "dropped cancelled canceled skipped skip wontdo wontfix abandoned obsolete removed rejected deferred descoped superseded",
})

var glyphs = statesOf(map[state]string{
	todo:     "☐ ⬜ 🔲 ◻ □ ⚪",
	started:  "🚧 🔄 ⏳ 🟡 ❌ 🔴",
	finished: "✅ ☑ ✔ ✓ ☒",
	dropped:  "🚫",
})

var boxMarks = statesOf(map[state]string{started: "- / > ! ? .", finished: "x X", dropped: "~"})

// readGlyph reads a status emoji at the start of text, and returns its length.
func readGlyph(text string) (state, int) {
	_, n := utf8.DecodeRuneInString(text)
	if n < 3 || glyphs[text[:n]] == unmarked {
		return unmarked, 0
	}
	return glyphs[text[:n]], len(text) - len(strings.TrimPrefix(text[n:], "\uFE0F"))
}

// readBox reads a box such as "[x]" at the start of text, and returns its length.
func readBox(text string) (state, int) {
	if !strings.HasPrefix(text, "[") {
		return unmarked, 0
	}
	end := strings.IndexByte(prefix(text, 10), ']')
	if end < 0 {
		return unmarked, 0
	}
	inside := strings.TrimSpace(text[1:end])
	if inside == "" {
		return todo, end + 1
	}
	s, _ := readGlyph(inside)
	if s = cmp.Or(s, boxMarks[inside]); s == unmarked || strings.HasPrefix(text[end+1:], "(") {
		return unmarked, 0
	}
	return s, end + 1
}

var (
	phrase = regexp.MustCompile(`^[A-Za-z]+(?:[ _'-][A-Za-z]+)*`)
	dated  = regexp.MustCompile(` (?:on|in|at|by)\b.*`)
)

// readStatus reads a mark, a status word or both at the start of text, and returns their length.
func readStatus(text string) (state, int) {
	s, n := readGlyph(text)
	if s == unmarked {
		s, n = readBox(text)
	}
	rest := strings.TrimLeft(text[n:], " ")
	word := phrase.FindString(rest)
	if statusWords[fold(word)] == unmarked {
		word = dated.ReplaceAllString(word, "")
	}
	said := statusWords[fold(word)]
	if said == unmarked {
		return s, n
	}
	// In "[ ] Done" the word is the box's label.
	if strings.HasPrefix(text, "[") {
		return s, n
	}
	n = len(text) - len(rest) + len(word)
	rest = strings.TrimLeft(text[n:], " ")
	if _, size := readGlyph(rest); size > 0 {
		n = len(text) - len(rest) + size
	}
	return said, n
}

// vocabulary is how a file itself spells "done" and "to do".
type vocabulary map[state]string

func (v vocabulary) learn(s state, spelling string) {
	if v[s] == "" {
		v[s] = spelling
	}
}

var opposites = map[string]string{
	"false": "true", "no": "yes", "0": "1", "failing": "passing", "incomplete": "complete",
	"true": "false", "yes": "no", "1": "0", "passing": "failing",
}

// respell returns what to write in place of a status so that it says done, or not.
func (v vocabulary) respell(old string, done bool) string {
	s, word, glyph, box := todo, "todo", "⬜", "[ ]"
	if done {
		s, word, glyph, box = finished, "done", "✅", "[x]"
	}
	if _, n := readBox(old); n > 0 {
		return box
	}
	letters := fold(old)
	if opposites[letters] == "" && v[s] != "" {
		return v[s]
	}
	word = cmp.Or(opposites[letters], word)
	switch {
	case old == strings.ToLower(old):
	case old == strings.ToUpper(old):
		word = strings.ToUpper(word)
	default:
		word = strings.ToUpper(word[:1]) + word[1:]
	}
	switch _, n := readGlyph(old); {
	case n > 0 && letters == "":
		return glyph
	case n > 0:
		return glyph + " " + word
	}
	return word
}
