package plan

import (
	"fmt"
	"regexp"
	"strings"
)

// What is pasted from a chat or a web page comes wrapped in a fence, or with no-break spaces.
// The repairs here keep the length of a text, so that an offset in it still holds in the file.

var (
	wrappingFence = regexp.MustCompile("^\\s*(```+|~~~+) *((?i:markdown|md|json[cl]?|ya?ml)?)[ \t]*\r?\n")
	spaceAfterKey = regexp.MustCompile(`(?m)(?:^[ \t\x{a0}-]*[\w-]+|"):\x{a0}`)
	indentation   = regexp.MustCompile(`(?m)^[ \x{a0}]+`)
)

// unwrapFence blanks out the fence around a text that is one code block as a whole.
func unwrapFence(body string) string {
	opening := wrappingFence.FindStringSubmatch(prefix(body, sniffSize))
	if opening == nil {
		return body
	}
	signs, language := opening[1], opening[2]
	inside, isClosed := strings.CutSuffix(strings.TrimRight(body[len(opening[0]):], " \t\r\n"), "\n"+signs)
	// Without a language, the first and the last line may belong to two blocks of code.
	if !isClosed || language == "" && strings.Contains(inside, signs) {
		return body
	}
	return blankOutside(body, len(opening[0]), len(opening[0])+len(inside))
}

// blankOutside turns all but body[start:end] into spaces, and keeps the line breaks.
func blankOutside(body string, start, end int) string {
	blanked := []byte(body)
	for i, b := range blanked {
		if (i < start || i >= end) && b != '\n' && b != '\r' {
			blanked[i] = ' '
		}
	}
	return string(blanked)
}

// repairKeySpaces replaces the no-break space after a key of JSON or YAML, where it would hide the value.
func repairKeySpaces(body string) string {
	if !strings.Contains(body, noBreakSpace) {
		return body
	}
	return spaceAfterKey.ReplaceAllStringFunc(body, func(key string) string {
		return strings.TrimSuffix(key, noBreakSpace) + "  "
	})
}

// hasNoBreakIndent says that a line is indented with no-break spaces. Those take two
// bytes each, so they cannot be replaced without moving the text or changing its depth.
func hasNoBreakIndent(body string) bool {
	if !strings.Contains(body, noBreakSpace) {
		return false
	}
	return strings.Contains(strings.Join(indentation.FindAllString(body, -1), ""), noBreakSpace)
}

// withPasteHint adds to a parser's error what pasting from a chat or a web page may have left in the text.
func withPasteHint(err error, body string) error {
	switch {
	case strings.HasPrefix(strings.TrimSpace(body), "```"):
		return fmt.Errorf("%w; the file starts with a Markdown fence, so remove the ``` lines", err)
	case strings.Contains(body, noBreakSpace):
		return fmt.Errorf("%w; the file has no-break spaces, so type plain spaces in their place", err)
	default:
		return err
	}
}
