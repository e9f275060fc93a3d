package look

import (
	"github.com/charmbracelet/lipgloss"
	"github.com/lucasb-eyer/go-colorful"
	"github.com/muesli/termenv"
)

// palette is the colours from which a theme's inks are mixed.
type palette struct {
	dark bool
	// paper is the background that the palette is made for. The terminal's own is never painted over.
	paper                              lipgloss.Color
	accent, good, bad, warn, info, dim lipgloss.Color
	syntax                             syntaxColours
}

// syntaxColours has a colour for each tokenKind. Plain code has none.
type syntaxColours [tokenKinds]lipgloss.Color

// HasPalette reports whether a theme's name fixes its colours, so that the terminal need not be asked for its background.
func HasPalette(name string) bool {
	_, found := palettes[name]
	return found
}

func paletteFor(name string, profile termenv.Profile, dark bool) palette {
	switch {
	case profile == termenv.ANSI:
		return palettes["terminal"]
	case HasPalette(name):
		return palettes[name]
	case dark:
		return palettes["dark"]
	}
	return palettes["light"]
}

// hasTints is false for the terminal's own colours, which cannot be mixed since they are not known.
func (p palette) hasTints() bool { return p.paper != "" }

// in256 names a pale colour among the 256, where rounding would turn it grey, blue or black.
type in256 struct{ dark, light string }

// tintIn256 is a Tint among the 256 colours.
type tintIn256 struct{ line, word in256 }

var (
	addedIn256   = tintIn256{line: in256{"22", "194"}, word: in256{"28", "157"}}
	removedIn256 = tintIn256{line: in256{"52", "224"}, word: in256{"88", "217"}}
)

// wash is the paper with a share of a colour mixed in.
func (p palette) wash(colour lipgloss.Color, share float64, rounded in256) lipgloss.TerminalColor {
	// A palette with tints has only hexadecimal colours, so neither can fail.
	paper, _ := colorful.Hex(string(p.paper))
	ink, _ := colorful.Hex(string(colour))
	mixed := lipgloss.CompleteColor{TrueColor: paper.BlendRgb(ink, share).Hex(), ANSI256: rounded.light}
	if p.dark {
		mixed.ANSI256 = rounded.dark
	}
	return mixed
}

func (p palette) faint() lipgloss.TerminalColor {
	return p.wash(p.dim, 0.45, in256{"239", "250"})
}

func (p palette) selected() lipgloss.TerminalColor {
	return p.wash(p.accent, 0.16, in256{"236", "254"})
}

func (p palette) tint(base lipgloss.Style, colour lipgloss.Color, rounded tintIn256) Tint {
	return Tint{
		line: inkOf(base.Background(p.wash(colour, 0.13, rounded.line))),
		word: inkOf(base.Background(p.wash(colour, 0.32, rounded.word))),
	}
}
