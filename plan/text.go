package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// normalizeText is text as it reads, however it was saved.
func normalizeText(text string) string {
	// The replacer copies even a text in which it finds nothing.
	if strings.Contains(text, "\r") {
		text = lineEndings.Replace(text)
	}
	return strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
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
	text = strings.TrimSpace(text)
	// Most texts are one clean line already, and need no copy.
	if strings.ContainsFunc(text, isUnprintable) || strings.Contains(text, "  ") {
		words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || isUnprintable(r) })
		text = strings.Join(words, " ")
	}
	if len(text) > budget {
		return strings.TrimSpace(prefix(text, budget-len("…"))) + "…"
	}
	return text
}

func isUnprintable(r rune) bool { return r != ' ' && (unicode.IsSpace(r) || unicode.IsControl(r)) }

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
	kept := slices.DeleteFunc(parts, func(part string) bool { return part == "" })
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
