package plan

import (
	"cmp"
	"fmt"
	"io"

	"ralph/config/textfile"
)

// readProse reads a text that is one task as a whole.
func readProse(in input, md *markdown) *unmarkable {
	text := normalizeText(in.Body)
	criteria, _ := md.criteriaAndMentions(md.whole())
	opening := cmp.Or(md.front.scalar(keys{"title"}), normalizeText(in.Body[md.front.size:]), text)
	if in.Mask != nil {
		opening = in.Mask.Clean(opening)
	}
	title := firstLine(opening)
	// The id is the text's digest, so a changed text is never "already done".
	task := Task{ID: "task-" + digest(text)[:12], Title: title, Body: text, Criteria: criteria}
	return &unmarkable{advice: adviceOnProgress, parsedPlan: parsedPlan{
		Plan:             Plan{Format: Prose, Name: title, Commands: md.commandsOutside(nil)},
		entries:          []entry{{Task: task}},
		usesProgressFile: true,
	}}
}

// CriteriaIn returns the acceptance criteria of a task that is written in Markdown.
// A text that is past the limits of a plan has none.
func CriteriaIn(text string) []string {
	md, err := parseMarkdown("the text", normalizeText(text))
	if err != nil {
		return nil
	}
	criteria, _ := md.criteriaAndMentions(md.whole())
	return criteria
}

// ReadText reads a task or a prompt, however it was saved.
func ReadText(r io.Reader) (string, error) {
	text, err := textfile.Decode(r)
	if err != nil {
		return "", fmt.Errorf("cannot read the text: %w", err)
	}
	return normalizeText(text.Body), nil
}
