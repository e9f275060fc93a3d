// Package look is how the screen draws: colours, text cut to size, boxes, gauges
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

// Theme is the inks for one terminal. It is not safe for concurrent drawing.
type Theme struct {
	Accent, Good, Bad, Warn, Info, Dim, Faint Ink
	Bold, Title, Tab, Thought                 Ink
	Badge, Alert, Selected, Match             Ink

	renderer *lipgloss.Renderer
	profile  termenv.Profile
	markdown map[int]*glamour.TermRenderer
}

var (
	accent   = lipgloss.AdaptiveColor{Light: "#6D3FD6", Dark: "#B49BFF"}
	good     = lipgloss.AdaptiveColor{Light: "#15803D", Dark: "#6BD79B"}
	bad      = lipgloss.AdaptiveColor{Light: "#C62B3C", Dark: "#FF7F8A"}
	warn     = lipgloss.AdaptiveColor{Light: "#9A6700", Dark: "#F2C56B"}
	info     = lipgloss.AdaptiveColor{Light: "#0B7285", Dark: "#74C7E3"}
	dim      = lipgloss.AdaptiveColor{Light: "#6C6C6C", Dark: "#949494"}
	paper    = lipgloss.AdaptiveColor{Light: "#FFFFFF", Dark: "#17171F"}
	faint    = grey("#BCBCC8", "250", "7", "#4E4E5E", "239", "8")
	selected = grey("#EBE6FB", "254", "", "#2F2B48", "236", "")
)

// grey names a near-grey for each depth of colour, because rounding would turn it blue or black.
func grey(light, light256, light16, dark, dark256, dark16 string) lipgloss.TerminalColor {
	return lipgloss.CompleteAdaptiveColor{
		Light: lipgloss.CompleteColor{TrueColor: light, ANSI256: light256, ANSI: light16},
		Dark:  lipgloss.CompleteColor{TrueColor: dark, ANSI256: dark256, ANSI: dark16},
	}
}

// New makes the theme for a terminal's depth of colour and its background.
// Without colour it keeps weight, underline and reverse, as NO_COLOR allows.
func New(profile termenv.Profile, dark bool) *Theme {
	r := lipgloss.NewRenderer(io.Discard)
	r.SetColorProfile(min(profile, termenv.ANSI))
	r.SetHasDarkBackground(dark)
	t := &Theme{renderer: r, profile: profile}
	s := r.NewStyle()
	t.Bold = ink(s.Bold(true))
	if t.Plain() {
		t.Title, t.Tab = t.Bold, ink(s.Bold(true).Underline(true))
		t.Dim, t.Faint, t.Thought = ink(s.Faint(true)), ink(s.Faint(true)), ink(s.Faint(true).Italic(true))
		t.Badge, t.Alert, t.Match = ink(s.Reverse(true)), ink(s.Reverse(true)), ink(s.Reverse(true))
		return t
	}
	t.Accent, t.Good, t.Bad = ink(s.Foreground(accent)), ink(s.Foreground(good)), ink(s.Foreground(bad))
	t.Warn, t.Info = ink(s.Foreground(warn)), ink(s.Foreground(info))
	t.Dim, t.Faint, t.Thought = ink(s.Foreground(dim)), ink(s.Foreground(faint)), ink(s.Foreground(dim).Italic(true))
	t.Title, t.Tab = ink(s.Foreground(accent).Bold(true)), ink(s.Foreground(accent).Bold(true).Underline(true))
	t.Badge, t.Alert = ink(s.Foreground(paper).Background(accent).Bold(true)), ink(s.Foreground(paper).Background(warn))
	t.Selected, t.Match = ink(s.Background(selected)), t.Alert
	return t
}

func ink(s lipgloss.Style) Ink {
	opening, _, _ := strings.Cut(s.Render("x"), "x")
	return Ink(opening)
}

// Plain reports whether the terminal takes no colour.
func (t *Theme) Plain() bool { return t.profile == termenv.Ascii }
