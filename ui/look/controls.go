package look

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"ralph/loop/event"
)

// paintSequence matches an escape sequence that sets colour or weight, and does nothing else.
var paintSequence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// stripControls leaves a line nothing that a terminal acts on but its paint.
func stripControls(line string) string {
	if !hasControls(line) {
		return line
	}
	oneLine := strings.NewReplacer("\n", " ", "\t", " ")
	paints := paintSequence().FindAllString(line, -1)
	var stripped strings.Builder
	for i, text := range paintSequence().Split(line, -1) {
		stripped.WriteString(oneLine.Replace(event.Printable(text)))
		if i < len(paints) {
			stripped.WriteString(paints[i])
		}
	}
	return stripped.String()
}

// hasControls reports whether a line has a control character that is not paint.
// Every line of every frame passes through it, so it uses no regular expression.
func hasControls(line string) bool {
	for i, r := range line {
		if unicode.IsControl(r) && !startsWithPaint(line[i:]) {
			return true
		}
	}
	return false
}

func startsWithPaint(text string) bool {
	rest, opens := strings.CutPrefix(text, "\x1b[")
	end := strings.IndexFunc(rest, func(r rune) bool { return r != ';' && (r < '0' || r > '9') })
	return opens && end >= 0 && rest[end] == 'm'
}
