package look

import (
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/glamour"
	style "github.com/charmbracelet/glamour/ansi"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"
)

var (
	// lead is what a line's continuation lines up after: its indent, and a bullet, number, box or bar.
	lead      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *(?:(?:[•│]|\d+\.|\[[ ✓]\]) )*`) })
	tableRule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ :|-]*(?:-[ :]*\||\|[ :]*-)[ :|-]*$`) })
)

// Markdown renders text to lines of at most width cells.
func (t *Theme) Markdown(text string, width int) []string {
	// Glamour's own wrapping pads each line cell by cell, which is slow, and gives
	// lists no hanging indent. Only tables need it to know the width.
	layout := 0
	if strings.Contains(text, "|") && tableRule().MatchString(text) {
		layout = width
	}
	out, err := t.render(literalTags(untab(text)), layout)
	if err != nil {
		return Hang("", "", text, width)
	}
	var lines []string
	for line := range strings.Lines(out) {
		// Rendering decodes entities, so "&#27;" has just become a real escape.
		line = inert(strings.TrimRight(line, " \n"))
		plain := ansi.Strip(line)
		switch {
		case strings.TrimSpace(plain) == "":
			if len(lines) > 0 && lines[len(lines)-1] != "" {
				lines = append(lines, "")
			}
		case Width(plain) <= width:
			lines = append(lines, line)
		default:
			indent := min(Width(lead().FindString(plain)), width/2)
			rest := cellbuf.Wrap(ansi.TruncateLeft(line, indent, ""), max(width-indent, 2), "")
			lines = append(lines, hang(ansi.Truncate(line, indent, ""), "", rest)...)
		}
	}
	if n := len(lines); n > 0 && lines[n-1] == "" {
		return lines[:n-1]
	}
	return lines
}

func (t *Theme) render(text string, width int) (string, error) {
	r := t.markdown[width]
	if r == nil {
		var err error
		r, err = glamour.NewTermRenderer(glamour.WithStyles(t.styles()), glamour.WithWordWrap(width), glamour.WithColorProfile(t.profile))
		if err != nil {
			return "", err
		}
		// Dragging a window's edge passes through many widths; only the last is worth keeping.
		t.markdown = map[int]*glamour.TermRenderer{0: t.markdown[0]}
		t.markdown[width] = r
	}
	return r.Render(text)
}

func (t *Theme) styles() style.StyleConfig {
	type (
		text  = style.StylePrimitive
		block = style.StyleBlock
	)
	colour := func(c lipgloss.AdaptiveColor) *string {
		if t.renderer.HasDarkBackground() {
			return &c.Dark
		}
		return &c.Light
	}
	yes, tick, hash := new(true), "", ""
	if t.Plain() {
		tick, hash = "`", "# "
	}
	return style.StyleConfig{
		BlockQuote:     block{StylePrimitive: text{Color: colour(dim)}, Indent: new(uint(1)), IndentToken: new("│ ")},
		List:           style.StyleList{LevelIndent: 2},
		Heading:        block{StylePrimitive: text{BlockSuffix: "\n", Prefix: hash, Color: colour(accent), Bold: yes}},
		H1:             block{StylePrimitive: text{Underline: yes}},
		H3:             block{StylePrimitive: text{Color: colour(info)}},
		Strikethrough:  text{CrossedOut: yes},
		Emph:           text{Italic: yes},
		Strong:         text{Bold: yes},
		HorizontalRule: text{Color: colour(dim), Format: "\n────────\n"},
		Item:           text{BlockPrefix: "• "},
		Enumeration:    text{BlockPrefix: ". "},
		Task:           style.StyleTask{Ticked: "[✓] ", Unticked: "[ ] "},
		Link:           text{Color: colour(dim), Underline: yes},
		LinkText:       text{Color: colour(info)},
		Image:          text{Color: colour(dim), Underline: yes},
		Code:           block{StylePrimitive: text{Color: colour(info), BlockPrefix: tick, BlockSuffix: tick}},
		CodeBlock:      style.StyleCodeBlock{StyleBlock: block{StylePrimitive: text{Color: colour(info)}, Margin: new(uint(2))}},
	}
}
