package publish

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

const (
	summaryLabel = "The agent's summary"
	// summarySize is the most characters of a summary that a pull request shows.
	summarySize = 2000
)

var (
	listMarker    = regexp.MustCompile(`^ *(?:[-*+]|\d{1,3}[.)]) +`)
	headingMarker = regexp.MustCompile(`^#{1,6} +`)
	escapedBold   = regexp.MustCompile(`\\\*\\\*(\S(?:.*?\S)??)\\\*\\\*`)
	languageName  = regexp.MustCompile(`^[\w+-]*$`)
)

// summaryItem is the agent's summary as an item of a list. One of several lines becomes a quotation that
// keeps its paragraphs, lists, bold and code. Like any text of a model's, it can mention, link and load nothing.
func summaryItem(summary string) string {
	summary = shorten(strings.TrimSpace(event.Printable(summary)), summarySize)
	if summary == "" {
		return ""
	}
	if !strings.Contains(summary, "\n") {
		return "- **" + summaryLabel + ":** " + escapeKeepingBold(summary) + "\n"
	}
	var quoted strings.Builder
	for _, part := range phrase.SplitCode(summary) {
		for _, line := range safeLines(part) {
			quoted.WriteString(strings.TrimRight("  > "+line, " ") + "\n")
		}
	}
	return "- **" + summaryLabel + ":**\n" + quoted.String()
}

func safeLines(part phrase.Part) []string {
	lines := strings.Split(strings.TrimSuffix(part.Text, "\n"), "\n")
	for i, line := range lines {
		if part.IsCode {
			// No line may close the fence early.
			lines[i] = strings.ReplaceAll(breakLinks(line), "```", "`"+joiner+"`"+joiner+"`"+joiner)
		} else {
			lines[i] = safeProseLine(line)
		}
	}
	if !part.IsCode {
		return lines
	}
	// GitHub draws these instead of showing their text.
	language := languageName.FindString(part.Language)
	if slices.Contains([]string{"mermaid", "geojson", "topojson", "stl", "math"}, strings.ToLower(language)) {
		language = ""
	}
	return slices.Concat([]string{"```" + language}, lines, []string{"```"})
}

func safeProseLine(line string) string {
	// A heading of the agent's would rank with the receipt's own.
	if marker := headingMarker.FindString(line); marker != "" {
		return "**" + escapeMarkdown(line[len(marker):], summarySize) + "**"
	}
	marker := listMarker.FindString(line)
	text := escapeKeepingBold(line[len(marker):])
	// At the start of a line, much else would begin a block: a table, a rule, a quotation.
	if first, _ := utf8.DecodeRuneInString(text); text != "" && !unicode.IsLetter(first) && first != '`' && first != '*' {
		text = joiner + text
	}
	return marker + text
}

func escapeKeepingBold(text string) string {
	return escapedBold.ReplaceAllString(escapeMarkdown(text, summarySize), "**$1**")
}
