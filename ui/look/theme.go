// Package look owns how the screen draws: colours, text cut to size, boxes, gauges
// and Markdown. It holds no state of a run, and of Ralph imports only loop/event and loop/phrase.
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
	// Added and Removed are for the changed lines of a diff.
	Added, Removed Tint

	syntax            [tokenKinds]Ink
	palette           palette
	renderer          *lipgloss.Renderer
	profile           termenv.Profile
	markdownRenderers map[int]*glamour.TermRenderer // by the width at which they wrap
}

// New makes the default theme for a terminal's depth of colour and its background.
func New(profile termenv.Profile, dark bool) *Theme { return Named("", profile, dark) }

// Named makes the theme with a palette, or the default one if there is no palette of that name.
// Without colour it keeps weight, underline and reverse, as NO_COLOR allows.
func Named(name string, profile termenv.Profile, dark bool) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	renderer.SetHasDarkBackground(dark)
	t := &Theme{renderer: renderer, profile: profile, palette: paletteFor(name, profile, dark)}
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
	t.Added = Tint{word: inkOf(base.Bold(true).Underline(true))}
	t.Removed = t.Added
}

func (t *Theme) setColourInks(base lipgloss.Style) {
	p := t.palette
	t.Accent = inkOf(base.Foreground(p.accent))
	t.Good = inkOf(base.Foreground(p.good))
	t.Bad = inkOf(base.Foreground(p.bad))
	t.Warn = inkOf(base.Foreground(p.warn))
	t.Info = inkOf(base.Foreground(p.info))
	t.Dim = inkOf(base.Foreground(p.dim))
	t.Bold = inkOf(base.Bold(true))
	t.Title = inkOf(base.Foreground(p.accent).Bold(true))
	t.Tab = inkOf(base.Foreground(p.accent).Bold(true).Underline(true))
	t.Thought = inkOf(base.Foreground(p.dim).Italic(true))
	t.Badge = inkOf(base.Foreground(p.paper).Background(p.accent).Bold(true))
	t.Alert = inkOf(base.Foreground(p.paper).Background(p.warn))
	t.Match = t.Alert
	for kind, colour := range p.syntax {
		t.syntax[kind] = inkOf(base.Foreground(colour))
	}
	if p.hasTints() {
		t.Faint = inkOf(base.Foreground(p.faint()))
		t.Selected = inkOf(base.Background(p.selected()))
		t.Added = p.tint(base, p.good, addedIn256)
		t.Removed = p.tint(base, p.bad, removedIn256)
		return
	}
	t.adaptToSixteenColours(base)
}

// adaptToSixteenColours does without pale and grey colours. Only the terminal knows which of its own shows on which.
func (t *Theme) adaptToSixteenColours(base lipgloss.Style) {
	p := t.palette
	t.Dim = inkOf(base.Faint(true))
	t.Faint = t.Dim
	t.Thought = inkOf(base.Faint(true).Italic(true))
	t.syntax[commentToken] = t.Dim
	t.Added = Tint{line: t.Good, word: inkOf(base.Reverse(true)), hidesSyntax: true}
	t.Removed = Tint{line: t.Bad, word: t.Added.word, hidesSyntax: true}
	t.Badge = inkOf(base.Foreground(p.accent).Reverse(true).Bold(true))
	t.Alert = inkOf(base.Foreground(p.warn).Reverse(true))
	t.Match = t.Alert
	t.Selected = t.Bold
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
	return FieldStyles{Prompt: base.Foreground(t.palette.accent), Placeholder: base.Foreground(t.palette.dim), Cursor: base}
}
