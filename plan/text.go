package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// slug is text in lower case, with a hyphen for each run of anything but letters and digits.
func slug(text string) string { return joinWords(text, "-") }

// fold is a key or a word, whatever its case style: userStories, user_stories, "User Stories".
func fold(text string) string { return joinWords(text, "") }

func joinWords(text, gap string) string {
	var b strings.Builder
	b.Grow(len(text))
	apart := false
	for _, r := range norm.NFC.String(text) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && !isVowelSign(r) {
			apart = b.Len() > 0
			continue
		}
		if apart {
			b.WriteString(gap)
			apart = false
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// isVowelSign is true of the marks that are part of a word in scripts such as Devanagari and Thai.
func isVowelSign(r rune) bool { return r >= 0x300 && r < 0x2000 && unicode.IsMark(r) }

// shortSlug is a slug cut at a word's end to fit an id or a file name.
func shortSlug(text string) (short string, cut bool) {
	const most = 32
	s := slug(text)
	if len(s) <= most {
		return s, false
	}
	s = prefix(s, most+1)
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

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// normalizeText is text as it reads, however it was saved.
func normalizeText(text string) string {
	return strings.TrimSpace(lineEndings.Replace(strings.TrimPrefix(text, "\uFEFF")))
}

// digest identifies a text, whatever its line endings.
func digest(text string) string {
	sum := sha256.Sum256([]byte(normalizeText(text)))
	return hex.EncodeToString(sum[:])
}

// prefix is the start of text, at most size bytes, and whole characters only.
func prefix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// clip keeps text within a budget, and says so when it cuts.
func clip(text string, budget int) string {
	const note = "\n[cut here: the file has the rest]"
	if len(text) <= budget {
		return text
	}
	return prefix(text, budget-len(note)) + note
}

// oneLine is text on a single line of at most budget bytes, without control characters.
func oneLine(text string, budget int) string {
	unprintable := func(r rune) bool { return r != ' ' && (unicode.IsSpace(r) || unicode.IsControl(r)) }
	text = strings.TrimSpace(text)
	if strings.ContainsFunc(text, unprintable) || strings.Contains(text, "  ") {
		text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || unprintable(r) }), " ")
	}
	if len(text) > budget {
		return strings.TrimSpace(prefix(text, budget-len("…"))) + "…"
	}
	return text
}

// firstLine makes a title of the start of a text.
func firstLine(text string) string {
	const budget = 100
	for line := range strings.Lines(text) {
		if fold(line) != "" {
			return oneLine(strings.TrimLeft(line, "# \t"), budget)
		}
	}
	return oneLine(text, budget)
}

// paragraphs joins the parts that are not empty.
func paragraphs(parts ...string) string {
	kept := parts[:0]
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n\n")
}

// stem is a file's name without its folder and extension.
func stem(path string) string {
	if path == "" {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
