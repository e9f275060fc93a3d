// Package look owns how the screen draws: colours, text cut to size, boxes, gauges
// and Markdown. It holds no state of a run, and of Ralph imports only loop/event.
package look

import (
	"io"
	"strings"

	"github.com/charmbracelet/glamour"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

const reset = "\x1b[0m"

// Ink is a style worked out once, since a frame paints with it hundreds of times.
// The zero value leaves text as it is.
type Ink string

// On paints one line, which may have painted parts of its own.
func (i Ink) On(line string) string {
	if i == "" || line == "" {
		return line
	}
	return string(i) + strings.ReplaceAll(line, reset, reset+string(i)) + reset
}

// inkOf is the escape sequence with which a style begins.
func inkOf(style lipgloss.Style) Ink {
	opening, _, _ := strings.Cut(style.Render("x"), "x")
	return Ink(opening)
}

// Theme is the inks for one terminal. It is not safe for concurrent drawing.
type Theme struct {
	Accent, Good, Bad, Warn, Info, Dim, Faint Ink
	Bold, Title, Tab, Thought                 Ink
	Badge, Alert, Selected, Match             Ink

	renderer          *lipgloss.Renderer
	profile           termenv.Profile
	markdownRenderers map[int]*glamour.TermRenderer // by the width at which they wrap
}

var (
	accent = lipgloss.AdaptiveColor{Light: "#6D3FD6", Dark: "#B49BFF"}
	good   = lipgloss.AdaptiveColor{Light: "#15803D", Dark: "#6BD79B"}
	bad    = lipgloss.AdaptiveColor{Light: "#C62B3C", Dark: "#FF7F8A"}
	warn   = lipgloss.AdaptiveColor{Light: "#9A6700", Dark: "#F2C56B"}
	info   = lipgloss.AdaptiveColor{Light: "#0B7285", Dark: "#74C7E3"}
	dim    = lipgloss.AdaptiveColor{Light: "#6C6C6C", Dark: "#949494"}
	paper  = lipgloss.AdaptiveColor{Light: "#FFFFFF", Dark: "#17171F"}

	// The near-greys are named for each depth of colour, because rounding would turn them blue or black.
	faint = lipgloss.CompleteAdaptiveColor{
		Light: lipgloss.CompleteColor{TrueColor: "#BCBCC8", ANSI256: "250", ANSI: "7"},
		Dark:  lipgloss.CompleteColor{TrueColor: "#4E4E5E", ANSI256: "239", ANSI: "8"},
	}
	selected = lipgloss.CompleteAdaptiveColor{
		Light: lipgloss.CompleteColor{TrueColor: "#EBE6FB", ANSI256: "254"},
		Dark:  lipgloss.CompleteColor{TrueColor: "#2F2B48", ANSI256: "236"},
	}
)

// New makes the theme for a terminal's depth of colour and its background.
// Without colour it keeps weight, underline and reverse, as NO_COLOR allows.
func New(profile termenv.Profile, dark bool) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	renderer.SetHasDarkBackground(dark)
	t := &Theme{renderer: renderer, profile: profile}
	if t.Plain() {
		// With the profile for no colour, Lip Gloss would drop bold and reverse too.
		renderer.SetColorProfile(termenv.ANSI)
		t.setPlainInks(renderer.NewStyle())
	} else {
		t.setColourInks(renderer.NewStyle())
	}
	return t
}

func (t *Theme) setPlainInks(base lipgloss.Style) {
	t.Bold = inkOf(base.Bold(true))
	t.Title = t.Bold
	t.Tab = inkOf(base.Bold(true).Underline(true))
	t.Dim = inkOf(base.Faint(true))
	t.Faint = t.Dim
	t.Thought = inkOf(base.Faint(true).Italic(true))
	t.Badge = inkOf(base.Reverse(true))
	t.Alert = t.Badge
	t.Match = t.Badge
}

func (t *Theme) setColourInks(base lipgloss.Style) {
	t.Accent = inkOf(base.Foreground(accent))
	t.Good = inkOf(base.Foreground(good))
	t.Bad = inkOf(base.Foreground(bad))
	t.Warn = inkOf(base.Foreground(warn))
	t.Info = inkOf(base.Foreground(info))
	t.Dim = inkOf(base.Foreground(dim))
	t.Faint = inkOf(base.Foreground(faint))
	t.Bold = inkOf(base.Bold(true))
	t.Title = inkOf(base.Foreground(accent).Bold(true))
	t.Tab = inkOf(base.Foreground(accent).Bold(true).Underline(true))
	t.Thought = inkOf(base.Foreground(dim).Italic(true))
	t.Badge = inkOf(base.Foreground(paper).Background(accent).Bold(true))
	t.Alert = inkOf(base.Foreground(paper).Background(warn))
	t.Selected = inkOf(base.Background(selected))
	t.Match = t.Alert
}

// Plain reports whether the terminal takes no colour.
func (t *Theme) Plain() bool { return t.profile == termenv.Ascii }

// FieldStyles are the theme as Bubbles' text fields take it.
type FieldStyles struct {
	Prompt, Placeholder, Cursor lipgloss.Style
}

// FieldStyles returns styles for this theme's terminal. Bubbles' own would go by standard
// output, and would draw no cursor under NO_COLOR.
func (t *Theme) FieldStyles() FieldStyles {
	base := t.renderer.NewStyle()
	if t.Plain() {
		return FieldStyles{Prompt: base, Placeholder: base.Faint(true), Cursor: base}
	}
	return FieldStyles{Prompt: base.Foreground(accent), Placeholder: base.Foreground(dim), Cursor: base}
}
