package diff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ralph/ui/look"
)

// minWidthForBothNumbers is the least width at which one column has room for a line's old number as well as its new.
const minWidthForBothNumbers = 70

// painter draws the lines of one file.
type painter struct {
	theme  *look.Theme
	digits int // of the file's largest line number
}

func newPainter(theme *look.Theme, file File) painter {
	largest := 0
	for _, line := range file.Lines {
		largest = max(largest, line.Old, line.New)
	}
	return painter{theme: theme, digits: max(len(strconv.Itoa(largest)), 3)}
}

// Draw is all of a file's lines in one column. Long lines wrap, so that nothing under review is hidden.
func Draw(theme *look.Theme, file File, width int) (rows []string) {
	p := newPainter(theme, file)
	for _, line := range prepare(file) {
		if passage := line.passage; passage != nil && !passage.coloured {
			passage.setColours(passage.language.Read(passage.texts))
		}
		rows = append(rows, p.oneColumn(line, width)...)
	}
	return rows
}

func (p painter) oneColumn(line *sourceLine, width int) []string {
	switch {
	case line.Sign == '@':
		return []string{p.remark(line.Text, width)}
	case width < minWidthForBothNumbers:
		return p.cell(line, p.number(cmp.Or(line.New, line.Old)), width)
	}
	return p.cell(line, p.number(line.Old)+p.number(line.New), width)
}

// remark has a dotted rule, so that the name of a hunk's function is not taken for a line of the file.
func (p painter) remark(text string, width int) string {
	label := look.Cut(look.Join(" ", look.Space(p.digits-1)+"⋯", text), width)
	rule := strings.Repeat("┄", max(width-look.Width(label)-1, 0))
	return p.theme.Thought.On(label) + " " + p.theme.Faint.On(rule)
}

func (p painter) twoColumns(r row, width int) []string {
	if r.left != nil && r.left.Sign == '@' {
		return p.oneColumn(r.left, width)
	}
	// The sides are equally wide, so that an unchanged line wraps alike in both.
	side := (width - 1) / 2
	var left, right []string
	if r.left != nil {
		left = p.cell(r.left, p.number(r.left.Old), side)
	}
	if r.right != nil {
		right = p.cell(r.right, p.number(r.right.New), side)
	}
	height := max(len(left), len(right))
	right = look.Indent(p.theme.Faint.On("│"), look.Fill(right, side, height))
	return look.Beside(look.Fill(left, side, height), right)
}

// number is blank for a line that is not in that file.
func (p painter) number(n int) string {
	if n == 0 {
		return look.Space(p.digits + 1)
	}
	return fmt.Sprintf("%*d ", p.digits, n)
}

// cell draws a line after its numbers. Each row repeats the sign, which is all that tells of a change without colour.
func (p painter) cell(line *sourceLine, numbers string, width int) []string {
	var tint look.Tint
	sign := "  "
	switch line.Sign {
	case '+':
		tint, sign = p.theme.Added, p.theme.Good.On("+ ")
	case '-':
		tint, sign = p.theme.Removed, p.theme.Bad.On("- ")
	}
	gutter := len(numbers)
	rows := p.theme.WrapCode(line.markedCode(), tint, width-gutter-2)
	for i, text := range rows {
		rows[i] = p.theme.Dim.On(numbers) + tint.On(look.Fit(sign+text, width-gutter))
		numbers = look.Space(gutter-2) + "↳ "
	}
	return rows
}

// Row is a file's line in a list of changes.
func Row(t *look.Theme, f File, width int) string { return listRow(t, "  ", f, width) }

func listRow(t *look.Theme, mark string, f File, width int) string {
	letter := t.Warn.On("M")
	switch f.Status {
	case "added":
		letter = t.Good.On("A")
	case "deleted":
		letter = t.Bad.On("D")
	case "renamed":
		letter = t.Info.On("R")
	}
	width = min(width, 80)
	prefix := mark + letter + " "
	counts := extent(t, f)
	return look.Spread(prefix+ShortPath(f.Path, width-look.Width(prefix+counts)-1), counts, width)
}

// extent is how much of a file has changed.
func extent(t *look.Theme, f File) string {
	if f.Binary {
		return t.Dim.On("binary")
	}
	return t.Lines(f.Added, f.Removed)
}

// ShortPath cuts a path at its start, since the file's name says most. It keeps no part of a folder's name.
func ShortPath(path string, width int) string {
	excess := look.Width(path) - width
	if excess <= 0 {
		return path
	}
	short := ansi.TruncateLeft(path, excess+1, "…")
	if halvesWideCharacter := look.Width(short) > width; halvesWideCharacter {
		short = ansi.TruncateLeft(path, excess+2, "…")
	}
	if _, rest, found := strings.Cut(short, "/"); found {
		return "…/" + rest
	}
	return short
}
