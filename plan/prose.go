package plan

import (
	"fmt"
	"io"

	"ralph/config/textfile"
)

// prose is a text that is one task as a whole.
type prose struct {
	reading
	root string
}

func readProse(in input) *prose {
	text := tidy(in.Body)
	p := &prose{root: in.Root}
	p.Format = Prose
	// The id is the text's digest, so a changed text is never "already done".
	e := entry{Task: Task{ID: "task-" + digest(text)[:12], Title: firstLine(text), Body: text}}
	if in.Mask != nil {
		e.Title = firstLine(in.Mask.Clean(text))
	}
	md := parseMarkdown(text)
	md.describe(&e, span{0, len(md.lines)})
	e.mentions = nil
	p.Name, p.entries = e.Title, []entry{e}
	return p
}

func (p *prose) mark(i int, done bool) error { return setCompleted(p.root, p.entries[i].Task, done) }

// ReadText reads a task or a prompt, however it was saved.
func ReadText(r io.Reader) (string, error) {
	text, err := textfile.Decode(r)
	if err != nil {
		return "", fmt.Errorf("cannot read the text: %w", err)
	}
	return tidy(text.Body), nil
}
