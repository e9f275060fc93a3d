package look

import (
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"ralph/loop/event"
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
	return ansi.Truncate(inert(line), width, "…")
}

// Fit makes a line exactly width cells. Every line of a frame passes through it,
// so it is also where anything but paint is kept from the terminal.
func Fit(line string, width int) string {
	line = inert(line)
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
	return Fit(Fit(left, width-Width(right)-1)+" "+right, width)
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
	indent := Width(prefix)
	return hang(prefix, ink, ansi.Wrap(untab(strings.TrimSpace(text)), max(width-indent, 2), ""))
}

// Verbatim breaks a program's output at the edge, with its spacing kept and prefix before every line.
func Verbatim(prefix string, ink Ink, text string, width int) []string {
	lines := strings.Split(ansi.Hardwrap(untab(strings.TrimRight(text, "\n")), max(width-Width(prefix), 2), true), "\n")
	for i, line := range lines {
		lines[i] = prefix + ink.On(line)
	}
	return lines
}

func hang(prefix string, ink Ink, wrapped string) []string {
	lines, indent := strings.Split(wrapped, "\n"), Space(Width(prefix))
	for i, line := range lines {
		lines[i], prefix = prefix+ink.On(line), indent
	}
	return lines
}

func untab(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

var paint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*m`) })

// inert leaves a line nothing that a terminal acts on but its paint.
func inert(line string) string {
	if !active(line) {
		return line
	}
	var b strings.Builder
	paints := paint().FindAllString(line, -1)
	for i, text := range paint().Split(line, -1) {
		b.WriteString(strings.NewReplacer("\n", " ", "\t", " ").Replace(event.Printable(text)))
		if i < len(paints) {
			b.WriteString(paints[i])
		}
	}
	return b.String()
}

func active(line string) bool {
	for i, r := range line {
		if r >= ' ' && (r < 0x7f || r > 0x9f) {
			continue
		}
		rest, opens := strings.CutPrefix(line[i:], "\x1b[")
		end := strings.IndexFunc(rest, func(r rune) bool { return r != ';' && (r < '0' || r > '9') })
		if !opens || end < 0 || rest[end] != 'm' {
			return true
		}
	}
	return false
}
