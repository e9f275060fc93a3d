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

// breakLinks keeps GitHub from turning any of the text into a mention or a link.
func breakLinks(text string) string { return linkStart.ReplaceAllString(text, "${0}"+joiner) }

// oneLine is text on a single line, of at most so many characters.
func oneLine(text string, maxChars int) string {
	return shorten(strings.Join(strings.Fields(event.Printable(text)), " "), maxChars)
}

func shorten(text string, maxChars int) string {
	runes := []rune(text)
	if len(runes) > maxChars {
		runes = append(runes[:maxChars-1], '…')
	}
	return string(runes)
}

// escapeMarkdown is text from a model or a plan as Markdown that mentions nobody, refers to no issue
// and loads nothing. Only its code spans remain markup. It must not start a line.
func escapeMarkdown(text string, maxChars int) string {
	text = breakLinks(oneLine(text, maxChars))
	var out strings.Builder
	copied := 0
	for _, span := range codeSpan.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		// The backticks of two spans that touch would be read as one delimiter.
		if start == copied && copied > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(markup.Replace(text[copied:start]))
		out.WriteString(text[start:end])
		copied = end
	}
	out.WriteString(markup.Replace(text[copied:]))
	return out.String()
}

// asCode is a name as a code span.
func asCode(name string) string {
	const maxNameSize = 200
	text := oneLine(strings.ReplaceAll(name, "`", "'"), maxNameSize)
	return "`" + breakLinks(text) + "`"
}
