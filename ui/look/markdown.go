package look

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/glamour"
	style "github.com/charmbracelet/glamour/ansi"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

var (
	// linePrefix is what a line's continuation lines up after: its indent, and a bullet, number, box or bar.
	linePrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *(?:(?:[•│]|\d+\.|\[[ ✓]\]) )*`) })
	// tableRule is the line under a table's heading.
	tableRule = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ :|-]*(?:-[ :]*\||\|[ :]*-)[ :|-]*$`) })
)

// noWrap is the width at which Glamour leaves lines as long as they are.
const noWrap = 0

// Markdown renders text to lines of at most width cells.
func (t *Theme) Markdown(text string, width int) []string {
	var lines []string
	for _, part := range phrase.SplitCode(text) {
		var drawn []string
		if part.IsCode {
			drawn = t.codeBlock(part, width)
		} else {
			drawn = t.prose(part.Text, width)
		}
		if lines != nil && drawn != nil {
			lines = append(lines, "")
		}
		lines = append(lines, drawn...)
	}
	return lines
}

// codeBlock is drawn without Glamour, so that it has the colours and the wrapping of a diff.
func (t *Theme) codeBlock(part phrase.Part, width int) []string {
	margin := Space(min(max(part.Indent, 2), width/4))
	source := strings.Split(strings.TrimRight(event.Printable(part.Text), "\n"), "\n")
	var lines []string
	for _, code := range LanguageNamed(part.Language).Read(source) {
		lines = append(lines, t.WrapCode(code, Tint{}, width-len(margin))...)
	}
	return Indent(margin, lines)
}

func (t *Theme) prose(text string, width int) []string {
	// Glamour's own wrapping pads each line cell by cell, which is slow, and gives
	// lists no hanging indent. Only tables need it to know the width.
	wrapAt := noWrap
	if strings.Contains(text, "|") && tableRule().MatchString(text) {
		wrapAt = width
	}
	rendered, err := t.renderMarkdown(escapeHTML(expandTabs(text)), wrapAt)
	if err != nil {
		return Hang("", "", text, width)
	}

	var lines []string
	gapPending := false
	for line := range strings.Lines(rendered) {
		// Rendering decodes entities, so "&#27;" has just become a real escape.
		line = stripControls(strings.TrimRight(line, " \n"))
		plain := ansi.Strip(line)
		if strings.TrimSpace(plain) == "" {
			gapPending = len(lines) > 0
			continue
		}
		if gapPending {
			lines = append(lines, "")
			gapPending = false
		}
		lines = append(lines, wrapRendered(line, plain, width)...)
	}
	return lines
}

// wrapRendered wraps a painted line so that it hangs under its bullet or number. plain is that line without paint.
func wrapRendered(line, plain string, width int) []string {
	if Width(plain) <= width {
		return []string{line}
	}
	indent := min(Width(linePrefix().FindString(plain)), width/2)
	prefix := ansi.Truncate(line, indent, "")
	rest := ansi.TruncateLeft(line, indent, "")
	return hangWrapped(prefix, "", cellbuf.Wrap(rest, max(width-indent, 2), ""))
}

func (t *Theme) renderMarkdown(text string, wrapAt int) (string, error) {
	if renderer := t.markdownRenderers[wrapAt]; renderer != nil {
		return renderer.Render(text)
	}
	renderer, err := glamour.NewTermRenderer(
		glamour.WithStyles(t.markdownStyles()),
		glamour.WithWordWrap(wrapAt),
		glamour.WithColorProfile(t.profile),
	)
	if err != nil {
		return "", fmt.Errorf("making a Markdown renderer: %w", err)
	}
	// Dragging a window's edge passes through many widths, and only the last is worth keeping.
	t.markdownRenderers = map[int]*glamour.TermRenderer{noWrap: t.markdownRenderers[noWrap]}
	t.markdownRenderers[wrapAt] = renderer
	return renderer.Render(text)
}

func (t *Theme) markdownStyles() style.StyleConfig {
	type (
		text  = style.StylePrimitive
		block = style.StyleBlock
	)
	accent, info, dim := new(string(t.palette.accent)), new(string(t.palette.info)), new(string(t.palette.dim))
	yes := new(true)
	// Without colour, code and headings keep their Markdown marks.
	var tick, hash string
	if t.Plain() {
		tick = "`"
		hash = "# "
	}
	return style.StyleConfig{
		BlockQuote:     block{StylePrimitive: text{Color: dim}, Indent: new(uint(1)), IndentToken: new("│ ")},
		List:           style.StyleList{LevelIndent: 2},
		Heading:        block{StylePrimitive: text{BlockSuffix: "\n", Prefix: hash, Color: accent, Bold: yes}},
		H1:             block{StylePrimitive: text{Underline: yes}},
		H3:             block{StylePrimitive: text{Color: info}},
		Strikethrough:  text{CrossedOut: yes},
		Emph:           text{Italic: yes},
		Strong:         text{Bold: yes},
		HorizontalRule: text{Color: dim, Format: "\n────────\n"},
		Item:           text{BlockPrefix: "• "},
		Enumeration:    text{BlockPrefix: ". "},
		Task:           style.StyleTask{Ticked: "[✓] ", Unticked: "[ ] "},
		Link:           text{Color: dim, Underline: yes},
		LinkText:       text{Color: info},
		Image:          text{Color: dim, Underline: yes},
		Code:           block{StylePrimitive: text{Color: info, BlockPrefix: tick, BlockSuffix: tick}},
		CodeBlock:      style.StyleCodeBlock{StyleBlock: block{StylePrimitive: text{Color: info}, Margin: new(uint(2))}},
	}
}
