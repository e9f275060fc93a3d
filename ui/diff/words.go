package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ralph/ui/look"
)

// maxComparedBytes is the longest line whose words are compared.
const maxComparedBytes = 2000

// markedCode is the line's code, with the words marked in which it differs from its partner.
func (l *sourceLine) markedCode() look.Code {
	code := l.code()
	switch {
	case l.partner == nil:
	case l.Sign == '-':
		code.Changed, _ = changedWords(code.Text, l.partner.code().Text)
	default:
		_, code.Changed = changedWords(l.partner.code().Text, code.Text)
	}
	return code
}

// changedWords says of each byte of two lines whether it is in a word that the other lacks.
// Lines that have little in common get no marks, which would only be noise.
func changedWords(before, after string) (inBefore, inAfter []bool) {
	if max(len(before), len(after)) > maxComparedBytes {
		return nil, nil
	}
	beforeWords, afterWords := splitWords(before), splitWords(after)
	beforeChanged, afterChanged := make([]bool, len(beforeWords)), make([]bool, len(afterWords))
	for _, edit := range lcs.DiffLines(beforeWords, afterWords) {
		for i := edit.Start; i < edit.End; i++ {
			beforeChanged[i] = true
		}
		for i := edit.ReplStart; i < edit.ReplEnd; i++ {
			afterChanged[i] = true
		}
	}
	inBefore, keptOfBefore := markBytes(beforeWords, beforeChanged)
	inAfter, keptOfAfter := markBytes(afterWords, afterChanged)
	if max(keptOfBefore, keptOfAfter) < 0.4 {
		return nil, nil
	}
	return inBefore, inAfter
}

// markBytes turns marks on words into marks on their bytes. kept is the share that has none, not counting spaces.
func markBytes(words []string, changed []bool) (marks []bool, kept float64) {
	var visible, marked int
	for i, word := range words {
		length := len(strings.TrimSpace(word))
		// A space between two changed words joins them into one mark.
		joins := length == 0 && i > 0 && i+1 < len(words) && changed[i-1] && changed[i+1]
		marks = append(marks, slices.Repeat([]bool{changed[i] || joins}, len(word))...)
		visible += length
		if changed[i] {
			marked += length
		}
	}
	return marks, float64(visible-marked) / float64(max(visible, 1))
}

// splitWords cuts a line into words, runs of spaces, and single other characters.
func splitWords(text string) []string {
	var words []string
	start := 0
	var previous rune
	for i, r := range text {
		goesOn := look.IsWordRune(previous) && look.IsWordRune(r) || previous == ' ' && r == ' '
		if i > 0 && !goesOn {
			words = append(words, text[start:i])
			start = i
		}
		previous = r
	}
	return append(words, text[start:])
}
