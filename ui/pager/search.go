package pager

import (
	"math"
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
	p.query = query
	if query == "" {
		p.pattern = nil
		return false
	}
	literal := regexp.QuoteMeta(strings.ToValidUTF8(query, ""))
	p.pattern = regexp.MustCompile("(?i)" + literal)

	p.clampWindow()
	if p.following {
		p.match = position{len(p.blocks) - 1, math.MaxInt32}
		return p.Next(-1)
	}
	p.match = position{p.top.block, p.top.line - 1}
	return p.Next(1)
}

// Next goes to the next match (1) or the one before (-1), round the ends, and opens the block that hides it.
func (p *Pager) Next(by int) (found bool) {
	count := len(p.blocks)
	if p.pattern == nil || count == 0 {
		return false
	}
	from := position{min(p.match.block, count-1), p.match.line}
	// The first block is visited again at the end, for its matches that lie behind the start.
	for step := range count + 1 {
		block := ((from.block+step*by)%count + count) % count
		lines := p.matchingLines(block)
		if by < 0 {
			slices.Reverse(lines)
		}
		for _, line := range lines {
			pastStart := (line-from.line)*by > 0
			if step > 0 || pastStart {
				p.match = position{block, line}
				p.reveal(p.match)
				p.selectBlock(p.blocks[block])
				return true
			}
		}
	}
	return false
}

// matchingLines opens the block if the match is in the part that it hides.
func (p *Pager) matchingLines(block int) []int {
	b := p.blocks[block]
	if b.Text != "" && !containsFold(b.Text, p.query) {
		return nil
	}
	if b.Text != "" && b.isHidden() {
		b.Parent.SetOpen(true)
	}
	var lines []int
	for n, line := range p.lines(block) {
		if p.pattern.MatchString(ansi.Strip(line)) {
			lines = append(lines, n)
		}
	}
	if lines != nil || b.Text == "" {
		return lines
	}
	if b.Opens && !b.Open {
		b.SetOpen(true)
		return p.matchingLines(block)
	}
	// The words are there, but wrapping has parted them.
	return []int{p.firstLine(block).line}
}

// containsFold is a search in any letter case that copies nothing, since it may go through megabytes at a key.
func containsFold(text, query string) bool {
	first, _ := utf8.DecodeRuneInString(query)
	lower, upper := unicode.ToLower(first), unicode.ToUpper(first)
	if containsFoldFrom(text, query, lower) {
		return true
	}
	return upper != lower && containsFoldFrom(text, query, upper)
}

// containsFoldFrom looks only at the places where the text has one character.
func containsFoldFrom(text, query string, first rune) bool {
	for {
		i := strings.IndexRune(text, first)
		if i < 0 {
			return false
		}
		text = text[i:]
		candidate := text[:min(len(query), len(text))]
		if strings.EqualFold(candidate, query) {
			return true
		}
		text = text[1:]
	}
}

func (p *Pager) highlight(line string, current bool) string {
	if p.pattern == nil {
		return line
	}
	plain := ansi.Strip(line)
	if !p.pattern.MatchString(plain) {
		return line
	}
	ink := p.theme.Match
	if current {
		ink = p.theme.Bold + p.theme.Badge
	}
	// The rest of the line keeps its paint, which in a diff says whether it was added or removed.
	var marked strings.Builder
	copied := 0
	for _, match := range p.pattern.FindAllStringIndex(plain, -1) {
		marked.WriteString(ansi.Cut(line, copied, ansi.StringWidth(plain[:match[0]])))
		marked.WriteString(ink.On(plain[match[0]:match[1]]))
		copied = ansi.StringWidth(plain[:match[1]])
	}
	return marked.String() + ansi.TruncateLeft(line, copied, "")
}
