package phrase

import "strings"

// Text from a model, a tool or a plan may or may not end in punctuation. Whatever
// puts more after such text goes through Clause or Sentence, so that it is never doubled.

const (
	stops  = ".!?…。！？"
	pauses = ",;:，；： \t\n"
)

// Clause is text without its closing punctuation, for the middle of a sentence.
// Dots that belong to its last word stay, as in "go test ./..." and "git add .".
func Clause(text string) string {
	text = strings.TrimRight(text, pauses)
	clause := strings.TrimRight(text, strings.ReplaceAll(stops, "…", ""))
	if strings.HasSuffix(clause, "/") || strings.HasSuffix(clause, " ") {
		return text
	}
	return clause
}

// Sentence is text that ends in one stop: its own, or else a full stop. Empty text stays empty.
func Sentence(text string) string {
	text = strings.TrimRight(text, pauses)
	unquoted := strings.TrimRight(text, `"”'’`)
	if text == "" || strings.TrimRight(unquoted, stops) != unquoted {
		return text
	}
	return text + "."
}
