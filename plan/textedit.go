package plan

import (
	"slices"
	"strings"
)

// edit replaces the bytes of a text from start up to end.
type edit struct {
	start, end int
	text       string
}

func insertion(offset int, text string) edit { return edit{offset, offset, text} }

// applyEdits makes the edits. Insertions at one place keep their order, and an
// edit that starts inside an earlier one is left out.
func applyEdits(body string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	copied := 0
	for _, e := range edits {
		if e.start < copied {
			continue
		}
		out.WriteString(body[copied:e.start])
		out.WriteString(e.text)
		copied = e.end
	}
	out.WriteString(body[copied:])
	return out.String()
}
