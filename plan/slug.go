package plan

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// slug is text in lower case, with a hyphen for each run of anything but letters and digits.
func slug(text string) string { return joinWords(text, "-") }

// fold is a key or a word, whatever its case style: userStories, user_stories, "User Stories".
func fold(text string) string { return joinWords(text, "") }

// joinWords puts gap between the words of text, in lower case and with their accents in one encoding.
func joinWords(text, gap string) string {
	// Most keys and status words are folded already.
	if !strings.ContainsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && !isDigit(r) }) {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	afterGap := false
	for _, r := range norm.NFC.String(text) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !isVowelSign(r) {
			afterGap = b.Len() > 0
			continue
		}
		if afterGap {
			b.WriteString(gap)
			afterGap = false
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// isVowelSign is true of the marks that are part of a word in scripts such as Devanagari and Thai.
func isVowelSign(r rune) bool { return r >= 0x300 && r < 0x2000 && unicode.IsMark(r) }

// shortSlug is a slug cut at a word's end to fit an id or a file name.
func shortSlug(text string) (short string, cut bool) {
	const maxSize = 32
	s := slug(text)
	if len(s) <= maxSize {
		return s, false
	}
	s = prefix(s, maxSize+1)
	if i := strings.LastIndexByte(s, '-'); i > 0 {
		s = s[:i]
	}
	return s, true
}

// titleID is the identity of a task that has only its title.
func titleID(title string) string {
	id, cut := shortSlug(title)
	switch {
	case id == "":
		return "task-" + digest(title)[:6]
	case cut:
		return id + "-" + digest(slug(title))[:6]
	}
	return id
}
