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
			out = append(out, t.Dim.On(number)+part)
			number = look.Space(gutter-2) + "↳ "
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
	var list, contents []*pager.Block
	for _, file := range files {
		title := titleBlock(t, file)
		drawRow := func(width int) []string { return []string{Row(t, file, width)} }
		list = append(list, &pager.Block{Text: file.Path, Stop: true, Link: title, Draw: drawRow})
		contents = append(contents, title)
		for lines := range slices.Chunk(file.Lines, linesInBlock) {
			contents = append(contents, linesBlock(t, lines))
		}
	}
	return slices.Concat([]*pager.Block{headingBlock(t, heading, files)}, list, contents)
}

func headingBlock(t *look.Theme, heading string, files []File) *pager.Block {
	var added, removed int
	for _, file := range files {
		added += file.Added
		removed += file.Removed
	}
	summary := t.Dim.On("no changes")
	if len(files) > 0 {
		summary = t.Dim.On(look.Plural(len(files), "file")) + " " + t.Lines(added, removed)
	}
	return &pager.Block{Gap: true, Draw: func(width int) []string {
		title := look.Cut(t.Title.On(heading), width-look.Width(summary)-2)
		return []string{title + "  " + summary}
	}}
}

func titleBlock(t *look.Theme, file File) *pager.Block {
	return &pager.Block{Text: file.Path, Gap: true, Stop: true, Draw: func(width int) []string {
		title := t.Bold.On(file.Path) + " " + t.Dim.On(file.Status)
		return []string{t.Rule(title, width)}
	}}
}

func linesBlock(t *look.Theme, lines []Line) *pager.Block {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	return &pager.Block{Text: text.String(), Draw: func(width int) []string { return Draw(t, lines, width) }}
}
