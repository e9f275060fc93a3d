package diff

import (
	"fmt"
	"slices"
	"strings"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// linesInBlock keeps the cost of drawing one block well inside a frame.
const linesInBlock = 100

// Draw colours lines and numbers them. Long lines wrap, so that nothing under review is hidden.
func Draw(t *look.Theme, lines []Line, width int) (out []string) {
	for _, l := range lines {
		var ink look.Ink
		switch l.Sign {
		case '@':
			out = append(out, t.Dim.On("   ⋯   "+l.Text))
			continue
		case '+':
			ink = t.Good
		case '-':
			ink = t.Bad
		}
		number := fmt.Sprintf("%4d ", l.Number)
		gutter := len(number)
		for _, part := range look.Verbatim(ink.On(string(l.Sign)+" "), ink, l.Text, width-gutter) {
			out, number = append(out, t.Dim.On(number)+part), look.Space(gutter-2)+"↳ "
		}
	}
	return out
}

// Row is a file's line in a list of changes.
func Row(t *look.Theme, f File, width int) string {
	letter := t.Warn.On("M")
	switch f.Status {
	case "added":
		letter = t.Good.On("A")
	case "deleted":
		letter = t.Bad.On("D")
	case "renamed":
		letter = t.Info.On("R")
	}
	return look.Spread("  "+letter+" "+f.Path, t.Lines(f.Added, f.Removed), min(width, 80))
}

// Blocks is the document for a diff: a heading, a list of files that leads to each, then the files.
func Blocks(t *look.Theme, heading string, files []File) []*pager.Block {
	var list, body []*pager.Block
	var added, removed int
	for _, f := range files {
		added, removed = added+f.Added, removed+f.Removed
		title := &pager.Block{Text: f.Path, Gap: true, Stop: true, Draw: func(w int) []string {
			return []string{t.Rule(t.Bold.On(f.Path)+" "+t.Dim.On(f.Status), w)}
		}}
		list = append(list, &pager.Block{Text: f.Path, Stop: true, Link: title, Draw: func(w int) []string { return []string{Row(t, f, w)} }})
		body = append(body, title)
		for lines := range slices.Chunk(f.Lines, linesInBlock) {
			var text strings.Builder
			for _, l := range lines {
				text.WriteString(l.Text + "\n")
			}
			body = append(body, &pager.Block{Text: text.String(), Draw: func(w int) []string { return Draw(t, lines, w) }})
		}
	}
	summary := t.Dim.On("no changes")
	if len(files) > 0 {
		summary = t.Dim.On(look.Plural(len(files), "file")) + " " + t.Lines(added, removed)
	}
	head := &pager.Block{Gap: true, Draw: func(w int) []string {
		return []string{look.Cut(t.Title.On(heading), w-look.Width(summary)-2) + "  " + summary}
	}}
	return slices.Concat([]*pager.Block{head}, list, body)
}
