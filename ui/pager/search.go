package pager

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Query is what is being searched for, or "".
func (p *Pager) Query() string { return p.query }

// Search marks the query in any letter case, and goes to its nearest match: the latest while
// following the end, and otherwise the first from the top of the window. "" ends the search.
func (p *Pager) Search(query string) (found bool) {
	if p.query, p.pattern = query, nil; query == "" {
		return false
	}
	p.pattern = regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(query, "")))
	if p.settle(); p.follow {
		p.match = place{len(p.blocks) - 1, 1 << 30}
		return p.Next(-1)
	}
	p.match = place{p.top.block, p.top.line - 1}
	return p.Next(1)
}

// Next goes to the next match (1) or the one before (-1), round the ends, and opens the block that hides it.
func (p *Pager) Next(by int) (found bool) {
	n := len(p.blocks)
	if p.pattern == nil || n == 0 {
		return false
	}
	from := place{min(p.match.block, n-1), p.match.line}
	for step := range n + 1 {
		i := ((from.block+step*by)%n + n) % n
		lines := p.matches(i)
		for k := range lines {
			if by < 0 {
				k = len(lines) - 1 - k
			}
			if at := (place{i, lines[k]}); step > 0 || (at.line-from.line)*by > 0 {
				p.match = at
				p.reveal(at)
				return true
			}
		}
	}
	return false
}

// mentions is a search in any letter case that copies nothing, since it may go through megabytes at a key.
func mentions(text, query string) bool {
	first, _ := utf8.DecodeRuneInString(query)
	for _, start := range slices.Compact([]rune{unicode.ToLower(first), unicode.ToUpper(first)}) {
		for rest := text; ; rest = rest[1:] {
			i := strings.IndexRune(rest, start)
			if i < 0 {
				break
			}
			if rest = rest[i:]; strings.EqualFold(rest[:min(len(query), len(rest))], query) {
				return true
			}
		}
	}
	return false
}

func (p *Pager) matches(i int) (lines []int) {
	b := p.blocks[i]
	if b.Text != "" && !mentions(b.Text, p.query) {
		return nil
	}
	for n, line := range p.lines(i) {
		if p.pattern.MatchString(ansi.Strip(line)) {
			lines = append(lines, n)
		}
	}
	switch {
	case lines != nil || b.Text == "":
		return lines
	case b.Opens && !b.Open:
		b.Open = true
		b.Redraw()
		return p.matches(i)
	}
	// The words are there, but wrapping has parted them.
	return []int{p.head(i).line}
}

func (p *Pager) highlight(line string, current bool) string {
	if p.pattern == nil {
		return line
	}
	plain, ink := ansi.Strip(line), p.theme.Match
	if !p.pattern.MatchString(plain) {
		return line
	}
	if current {
		ink = p.theme.Bold + p.theme.Badge
	}
	return p.pattern.ReplaceAllStringFunc(plain, ink.On)
}
