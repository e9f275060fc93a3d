package look

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Width is the number of cells that a line takes.
func Width(line string) int { return ansi.StringWidth(line) }

// Bare is a line without its paint.
func Bare(line string) string { return ansi.Strip(line) }

// Space is n blanks, or none if n is negative.
func Space(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Cut shortens a line to at most width cells.
func Cut(line string, width int) string {
	if width <= 0 {
		return ""
	}
	line = stripControls(line)
	// Truncate takes an emoji that begins with an ASCII character, such as a keycap, for one
	// cell where Width counts two, so it may have to be asked for less.
	for limit := width; limit > 0; limit-- {
		if cut := ansi.Truncate(line, limit, "…"); Width(cut) <= width {
			return cut
		}
	}
	return ""
}

// Fit makes a line exactly width cells. Every line of a frame passes through it,
// so it is also where anything but paint is kept from the terminal.
func Fit(line string, width int) string {
	line = stripControls(line)
	w := Width(line)
	if w > width {
		line = Cut(line, width)
		w = Width(line)
	}
	return line + Space(width-w)
}

// Spread puts left and right at the two ends of width cells; left gives way.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	left = Fit(left, width-Width(right)-1)
	return Fit(left+" "+right, width)
}

// Join joins the parts that are not empty.
func Join(sep string, parts ...string) string {
	var b strings.Builder
	for _, p := range parts {
		if p != "" && b.Len() > 0 {
			b.WriteString(sep)
		}
		b.WriteString(p)
	}
	return b.String()
}

// Within joins as many of the leading parts as fit into width cells, and always the first.
func Within(width int, sep string, parts ...string) string {
	for len(parts) > 1 && Width(Join(sep, parts...)) > width {
		parts = parts[:len(parts)-1]
	}
	return Join(sep, parts...)
}

// Hang wraps text at words, with prefix before its first line and as much space before the others.
func Hang(prefix string, ink Ink, text string, width int) []string {
	text = expandTabs(strings.TrimSpace(text))
	wrapped := ansi.Wrap(text, widthAfter(prefix, width), "")
	return hangWrapped(prefix, ink, wrapped)
}

// Verbatim breaks a program's output at the edge, with its spacing kept and prefix before every line.
func Verbatim(prefix string, ink Ink, text string, width int) []string {
	text = expandTabs(strings.TrimRight(text, "\n"))
	wrapped := ansi.Hardwrap(text, widthAfter(prefix, width), true)
	lines := strings.Split(wrapped, "\n")
	for i, line := range lines {
		lines[i] = prefix + ink.On(line)
	}
	return lines
}

// widthAfter is the room that a prefix leaves, which is always enough for a wide character.
func widthAfter(prefix string, width int) int { return max(width-Width(prefix), 2) }

func hangWrapped(prefix string, ink Ink, wrapped string) []string {
	lines := strings.Split(wrapped, "\n")
	indent := Space(Width(prefix))
	for i, line := range lines {
		lines[i] = prefix + ink.On(line)
		prefix = indent
	}
	return lines
}

func expandTabs(text string) string { return strings.ReplaceAll(text, "\t", "    ") }
