package look

import (
	"math"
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
func (t *Theme) Box(box Box, lines []string, width, height int) []string {
	if width < 2 || height < 2 {
		return Fill(nil, width, height)
	}
	style := t.frameStyle(box.Focused)
	edge, ink := style.edge, style.ink
	title, topRule := edgeLabel(box.Title, edge.Top, width)
	note, bottomRule := edgeLabel(box.Note, edge.Bottom, width)
	thumbRow := int(math.Round(box.Position * float64(height-3)))

	framed := make([]string, 0, height)
	framed = append(framed, ink.On(edge.TopLeft)+title+ink.On(topRule+edge.TopRight))
	side := ink.On(edge.Left)
	for row, line := range Fill(lines, width-2, height-2) {
		right := side
		if box.Scrolls && row == thumbRow {
			right = style.scrollThumb
		}
		framed = append(framed, side+line+right)
	}
	return append(framed, ink.On(edge.BottomLeft+bottomRule)+note+ink.On(edge.BottomRight))
}

type frameStyle struct {
	edge        lipgloss.Border
	ink         Ink
	scrollThumb string
}

func (t *Theme) frameStyle(focused bool) frameStyle {
	switch {
	case !focused:
		return frameStyle{edge: lipgloss.RoundedBorder(), ink: t.Faint, scrollThumb: t.Dim.On("┃")}
	case t.Plain():
		// Without colour, the focus shows in the weight of the frame.
		return frameStyle{edge: lipgloss.ThickBorder(), scrollThumb: "█"}
	default:
		return frameStyle{edge: lipgloss.RoundedBorder(), ink: t.Accent, scrollThumb: t.Accent.On("┃")}
	}
}

// edgeLabel fits a text into the edge of a box, and returns it with the rule that fills the rest of that edge.
func edgeLabel(text, ruleCell string, boxWidth int) (label, rule string) {
	label = Cut(text, boxWidth-5)
	if label != "" {
		label = " " + label + " "
	}
	return label, strings.Repeat(ruleCell, max(boxWidth-2-Width(label), 0))
}

// Fill cuts and pads lines to exactly width by height cells.
func Fill(lines []string, width, height int) []string {
	out := make([]string, max(height, 0))
	blank := Space(width)
	for i := range out {
		if i < len(lines) {
			out[i] = Fit(lines[i], width)
		} else {
			out[i] = blank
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
	line = Fit(line, width-2) + " "
	switch {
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
		before := Fit(ansi.Truncate(line, max(left-1, 0), ""), left)
		after := ansi.TruncateLeft(line, width-right+1, "")
		behind[i] = t.Faint.On(before) + front + Space(right-Width(after)) + t.Faint.On(after)
	}
	return behind
}
