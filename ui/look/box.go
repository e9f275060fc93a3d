package look

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
)

// Box is a pane's frame.
type Box struct {
	Title, Note string // on the top edge at the left, and on the bottom edge at the right
	Focused     bool
	Scrolls     bool
	Position    float64 // of the scroll bar, from 0 to 1
}

// Box draws lines in a frame of exactly width by height cells.
func (t *Theme) Box(b Box, lines []string, width, height int) []string {
	if width < 2 || height < 2 {
		return Fill(nil, width, height)
	}
	edge, ink, thumb := lipgloss.RoundedBorder(), t.Faint, t.Dim.On("┃")
	if b.Focused {
		ink, thumb = t.Accent, t.Accent.On("┃")
		if t.Plain() {
			edge, thumb = lipgloss.ThickBorder(), "█"
		}
	}
	label := func(text string) (string, string) {
		if text = Cut(text, width-5); text != "" {
			text = " " + text + " "
		}
		return text, strings.Repeat(edge.Top, max(width-2-Width(text), 0))
	}
	title, top := label(b.Title)
	note, bottom := label(b.Note)
	out := append(make([]string, 0, height), ink.On(edge.TopLeft)+title+ink.On(top+edge.TopRight))
	side := ink.On(edge.Left)
	for i, line := range Fill(lines, width-2, height-2) {
		right := side
		if b.Scrolls && i == int(b.Position*float64(height-3)+0.5) {
			right = thumb
		}
		out = append(out, side+line+right)
	}
	return append(out, ink.On(edge.BottomLeft+bottom)+note+ink.On(edge.BottomRight))
}

// Fill cuts and pads lines to exactly width by height cells.
func Fill(lines []string, width, height int) []string {
	out, blank := make([]string, max(height, 0)), Space(width)
	for i := range out {
		if out[i] = blank; i < len(lines) {
			out[i] = Fit(lines[i], width)
		}
	}
	return out
}

// Beside joins two columns of the same height.
func Beside(left, right []string) []string {
	for i := range left {
		left[i] += right[i]
	}
	return left
}

// Indent puts a prefix before each of the lines.
func Indent(prefix string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = prefix + line
	}
	return out
}

// Row is one line of a list, width cells wide with its margins. The selection has a mark, so that it shows without colour.
func (t *Theme) Row(line string, selected, focused bool, width int) string {
	switch line = Fit(line, width-2) + " "; {
	case selected && focused:
		return t.Selected.On(t.Accent.On("▌") + line)
	case selected:
		return t.Dim.On("›") + line
	}
	return " " + line
}

// Rule is a heading with a line to the edge.
func (t *Theme) Rule(heading string, width int) string {
	heading = Cut(heading, width)
	return heading + " " + t.Faint.On(strings.Repeat("─", max(width-Width(heading)-1, 0)))
}

// Overlay fades the lines behind, which are width cells wide, and lays a box over their middle.
func (t *Theme) Overlay(behind, box []string, width int) []string {
	top := max(len(behind)-len(box), 0) / 2
	for i, line := range behind {
		line = ansi.Strip(line)
		if i < top || i >= top+len(box) {
			behind[i] = t.Faint.On(line)
			continue
		}
		front := box[i-top]
		margin := max(width-Width(front), 0)
		left, right := margin/2, margin-margin/2
		// A wide character that the box would halve gives way to a blank.
		after := ansi.TruncateLeft(line, width-right+1, "")
		behind[i] = t.Faint.On(Fit(ansi.Truncate(line, max(left-1, 0), ""), left)) + front + Space(right-Width(after)) + t.Faint.On(after)
	}
	return behind
}
