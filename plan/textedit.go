package plan

import (
	"slices"
	"strings"

	"ralph/config/textfile"
)

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// apply makes edits that do not overlap. Those at one place keep their order.
func apply(body string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var b strings.Builder
	at := 0
	for _, e := range edits {
		b.WriteString(body[at:e.start])
		b.WriteString(e.text)
		at = e.end
	}
	b.WriteString(body[at:])
	return b.String()
}

// rewrite saves the file with the edits, unless they change nothing.
func rewrite(path string, file textfile.Text, edits []edit) error {
	body := apply(file.Body, edits)
	if body == file.Body {
		return nil
	}
	file.Body = body
	return file.Write(path)
}
