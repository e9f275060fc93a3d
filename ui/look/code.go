package look

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const tabWidth = 4

// Code is a line of source that is ready to paint. Language.Read makes it.
type Code struct {
	Text string // without tabs
	// Changed is nil, or says of each byte whether it is in a word that is to be marked.
	Changed []bool

	kinds []tokenKind // for each byte
}

// Tint is how a changed line stands out, and within it a changed word. The zero value is for any other line.
type Tint struct {
	line, word  Ink
	hidesSyntax bool // line is a colour of the text, and not of its background
}

// On tints a row that WrapCode has made, with whatever has been put around it.
func (t Tint) On(row string) string { return t.line.On(row) }

// WrapCode paints a line of code in rows of at most width cells. It breaks between words, and the rows hang under the line's indent.
func (t *Theme) WrapCode(code Code, tint Tint, width int) []string {
	width = max(width, 2)
	indent := len(code.Text) - len(strings.TrimLeft(code.Text, " "))
	hang := Space(min(indent, width/3))

	end := rowLength(code.Text, width)
	rows := []string{t.paint(code, tint, 0, end)}
	for end < len(code.Text) {
		start := end
		end += rowLength(code.Text[start:], width-len(hang))
		rows = append(rows, hang+t.paint(code, tint, start, end))
	}
	return rows
}

// rowLength is how many bytes of the text go on a row. It prefers to break after a space, then
// beside punctuation or a wide character, and parts a word only if that is longer than a row.
func rowLength(text string, width int) int {
	var at, cells, afterSpace, betweenWords int
	previous, pastIndent := ' ', false
	for at < len(text) {
		cluster, clusterWidth := ansi.FirstGraphemeCluster(text[at:], ansi.GraphemeWidth)
		current, _ := utf8.DecodeRuneInString(cluster)
		if pastIndent && previous == ' ' && cells >= width/2 {
			afterSpace = at
		}
		if pastIndent && (!IsWordRune(previous) || !IsWordRune(current)) {
			betweenWords = at
		}
		cells += clusterWidth
		if cells > width && at > 0 {
			return cmp.Or(afterSpace, betweenWords, at)
		}
		previous = current
		pastIndent = pastIndent || current != ' '
		at += len(cluster)
	}
	return at
}

// IsWordRune reports whether a character forms one word with others like it.
// Chinese and Japanese put no space between words, so there each character stands alone.
func IsWordRune(r rune) bool {
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return false
	}
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func (t *Theme) paint(code Code, tint Tint, from, to int) string {
	var painted strings.Builder
	for from < to {
		ink := t.inkAt(code, tint, from)
		end := from
		// Paint inside a character that is made of several, such as a family emoji, would split it.
		for end < to && t.inkAt(code, tint, end) == ink {
			cluster, _ := ansi.FirstGraphemeCluster(code.Text[end:to], ansi.GraphemeWidth)
			end += len(cluster)
		}
		painted.WriteString((ink.syntax + ink.mark).On(code.Text[from:end]))
		from = end
	}
	return painted.String()
}

type codeInk struct{ syntax, mark Ink }

func (t *Theme) inkAt(code Code, tint Tint, at int) codeInk {
	var ink codeInk
	if !tint.hidesSyntax {
		ink.syntax = t.syntax[code.kinds[at]]
	}
	if code.Changed != nil && code.Changed[at] {
		ink.mark = tint.word
		// The mark is the strongest tint, on which a comment's grey would be lost.
		if code.kinds[at] == commentToken {
			ink.syntax = ""
		}
	}
	return ink
}

// expandToTabStops keeps columns that tabs have lined up.
func expandToTabStops(line string) string {
	if !strings.Contains(line, "\t") {
		return line
	}
	var expanded strings.Builder
	for {
		cell, rest, found := strings.Cut(line, "\t")
		expanded.WriteString(cell)
		if !found {
			return expanded.String()
		}
		expanded.WriteString(Space(tabWidth - Width(cell)%tabWidth))
		line = rest
	}
}
