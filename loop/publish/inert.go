package publish

import (
	"regexp"
	"strings"

	"ralph/loop/event"
)

// joiner cannot be seen, and keeps GitHub from reading what surrounds it as one word.
// A backslash would not do: GitHub looks for mentions after it has read the Markdown.
const joiner = "\u2060"

var (
	// These start a mention, a reference to an issue, a link, or one of Ralph's own marks.
	linkStart = regexp.MustCompile(`(?i)[@#]|gh-|:/|www|<!`)
	codeSpan  = regexp.MustCompile("`[^`]+`")
	markup    = strings.NewReplacer(`\`, `\\`, "`", "'", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "<", "&lt;", "&", "&amp;", "$", `\$`)
)

func unlink(text string) string { return linkStart.ReplaceAllString(text, "${0}"+joiner) }

// oneLine is text on a single line, of at most so many characters.
func oneLine(text string, most int) string {
	runes := []rune(strings.Join(strings.Fields(event.Printable(text)), " "))
	if len(runes) > most {
		runes = append(runes[:most-1], '…')
	}
	return string(runes)
}

// inert is text from a model or a plan as Markdown that mentions nobody, refers to no issue
// and loads nothing. Only its code spans remain markup. It must not start a line.
func inert(text string, most int) string {
	text = unlink(oneLine(text, most))
	var b strings.Builder
	at := 0
	for _, span := range codeSpan.FindAllStringIndex(text, -1) {
		if span[0] == at && at > 0 {
			b.WriteByte(' ') // or the two backticks would be one delimiter
		}
		b.WriteString(markup.Replace(text[at:span[0]]) + text[span[0]:span[1]])
		at = span[1]
	}
	return b.String() + markup.Replace(text[at:])
}

// code is a name as a code span.
func code(name string) string {
	return "`" + unlink(oneLine(strings.ReplaceAll(name, "`", "'"), 200)) + "`"
}
