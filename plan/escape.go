package plan

import (
	"regexp"
	"strings"
)

var (
	// These would be found by a search for the marker, even inside a code span.
	markerEscapes = strings.NewReplacer("<!--", "&lt;!--", "<promise>", "&lt;promise>")
	// directionControls make a line read otherwise than it is stored.
	directionControls = regexp.MustCompile(`[\x{202A}-\x{202E}\x{2066}-\x{2069}\x{FEFF}]`)

	// spanOrWord takes a simple code span whole, with the punctuation around it.
	spanOrWord = regexp.MustCompile("[(\"']*`[^` ](?:[^`]*[^` ])?`[.,;:!?)\"']*(?: |$)|[^ ]+ ?")
	isSpan     = regexp.MustCompile("^[(\"']*`[^`]+`[.,;:!?)\"']*$")
	// markup is what means something to Markdown or to one of its usual extensions. An underscore between two letters does not.
	markup = regexp.MustCompile("[*`<\\[\\]\\\\|~${}]|(^|[^\\pL\\pN])_|_([^\\pL\\pN]|$)|#$|&.*;|://|@.*\\.|(?i:www\\.|mailto:|xmpp:)")
	// opensBlock is what means something only at the start of a line.
	opensBlock = regexp.MustCompile(`^([#>+=:-]|\d+[.)]$)`)
)

// escapeListItem makes anyone's text safe behind a bullet: one line that opens no heading, box, code block or comment,
// and holds no completion marker. A word with markup in it becomes a code span. That is the one form which reads
// as it was written, and which formatters and linters of Markdown leave alone.
func escapeListItem(text string, budget int) string {
	text = directionControls.ReplaceAllString(text, " ")
	text = markerEscapes.Replace(oneLine(text, budget))
	words := spanOrWord.FindAllString(text, -1)
	for i, word := range words {
		word = strings.TrimSuffix(word, " ")
		switch {
		case i == 0 && opensBlock.MatchString(word):
			word = codeSpan(word)
		case !isSpan.MatchString(word) && markup.MatchString(word):
			// What ends the sentence is no part of the code.
			code := strings.TrimRight(word, ".,")
			word = codeSpan(code) + word[len(code):]
		}
		words[i] = word
	}
	return strings.Join(words, " ")
}

// codeSpan quotes a word. A backtick in it becomes an apostrophe, since tools disagree on how to quote one.
func codeSpan(word string) string { return "`" + strings.ReplaceAll(word, "`", "'") + "`" }
