// Package pager owns scrolling and searching in a long document that is made of blocks.
// Only blocks in view are drawn, so a frame costs the same however long the document is.
// Of Ralph it imports only ui/look.
package pager

import (
	"regexp"
	"slices"
	"sort"

	"ralph/ui/look"
)

// position is a line of a block. The position after the last line has a block that does not exist.
type position struct{ block, line int }

func (a position) before(b position) bool {
	return a.block < b.block || a.block == b.block && a.line < b.line
}

// Pager is a window on blocks.
type Pager struct {
	theme         *look.Theme
	blocks        []*Block
	width, height int
	top           position
	cursor        *Block
	anchor        *Block // where a range was begun, or nil

	tails     bool // it follows the end whenever the user scrolls there
	following bool // it does so now

	query   string
	pattern *regexp.Regexp // nil while nothing is searched for
	match   position
}

// New makes an empty pager. One that tails stays at the end as blocks arrive, until the user scrolls away.
func New(theme *look.Theme, tails bool) *Pager {
	return &Pager{theme: theme, tails: tails, following: tails, width: 78, height: 1}
}

// Blocks is the document.
func (p *Pager) Blocks() []*Block { return p.blocks }

// Set replaces the document. It keeps the current line on its row of the window, or else the scroll position.
func (p *Pager) Set(blocks []*Block) {
	defer p.keepAnchor()
	if p.cursor == nil || !p.cursor.Selectable {
		p.blocks = blocks
		return
	}
	p.setKeepingCurrent(blocks)
}

// Append adds a block at the end.
func (p *Pager) Append(b *Block) { p.blocks = append(p.blocks, b) }

// Splice replaces the first n blocks, while the view stays on what it showed.
func (p *Pager) Splice(n int, blocks []*Block) {
	p.blocks = slices.Concat(blocks, p.blocks[n:])
	shift := func(at position) position {
		if at.block < n {
			return position{}
		}
		return position{at.block + len(blocks) - n, at.line}
	}
	p.top = shift(p.top)
	p.match = shift(p.match)
}

// Resize sets the window's size, of which a column at each side is margin.
func (p *Pager) Resize(width, height int) {
	p.width = max(width-2, 2)
	p.height = max(height, 1)
}

// lines are a block's lines, with the blank one before it if it has that.
func (p *Pager) lines(block int) []string {
	if p.blocks[block].isHidden() {
		return nil
	}
	lines := p.blocks[block].linesAfterBlank(p.width)
	if p.hasGap(block) {
		return lines
	}
	return lines[1:]
}

func (p *Pager) hasGap(block int) bool {
	b := p.blocks[block]
	return b.Gap && block > 0 && len(b.linesAfterBlank(p.width)) > 1
}

// firstLine is a block's first line that is not its gap.
func (p *Pager) firstLine(block int) position {
	if p.hasGap(block) {
		return position{block, 1}
	}
	return position{block, 0}
}

func (p *Pager) end() position { return position{block: len(p.blocks)} }

// neighbour is the index of the next block (1) or the one before (-1). It passes over the
// blocks that a closed parent hides in one step, since a lock file may have very many.
func (p *Pager) neighbour(block, by int) int {
	next := block + by
	if next < 0 || next >= len(p.blocks) || !p.blocks[next].isHidden() {
		return next
	}
	parent := p.blocks[next].Parent
	hidden := sort.Search(len(p.blocks), func(steps int) bool {
		i := next + steps*by
		return i < 0 || i >= len(p.blocks) || p.blocks[i].Parent != parent
	})
	return next + hidden*by
}

// advance goes n lines on, or back if n is negative. It stops at the first line, but may go past the last.
func (p *Pager) advance(at position, n int) position {
	at.line += n
	for at.line < 0 {
		if at.block == 0 {
			return position{}
		}
		at.block = p.neighbour(at.block, -1)
		at.line += len(p.lines(at.block))
	}
	for at.block < len(p.blocks) && at.line >= len(p.lines(at.block)) {
		at.line -= len(p.lines(at.block))
		at.block = p.neighbour(at.block, 1)
	}
	return at
}

// clampWindow keeps the window inside the document, which may have changed, and reports whether it shows the end.
func (p *Pager) clampWindow() (atEnd bool) {
	if !p.following && p.top.block < len(p.blocks) {
		lastLine := max(len(p.lines(p.top.block))-1, 0)
		p.top.line = min(p.top.line, lastLine)
		if p.advance(p.top, p.height).block < len(p.blocks) {
			return false
		}
	}
	p.top = p.advance(p.end(), -p.height)
	return true
}

// View draws the window.
func (p *Pager) View() []string {
	p.settleCurrent()
	view := make([]string, 0, p.height)
	// Advancing by nothing skips the blocks that have no lines.
	at := p.advance(p.top, 0)
	from, to := p.rangeBounds()
	for at.block < len(p.blocks) && len(view) < p.height {
		view = append(view, p.drawLine(at, from <= at.block && at.block <= to))
		at = p.advance(at, 1)
	}
	return view
}

func (p *Pager) drawLine(at position, inRange bool) string {
	line := p.highlight(p.lines(at.block)[at.line], at == p.match)
	if p.blocks[at.block] == p.cursor && at == p.firstLine(at.block) {
		return p.theme.Row(line, true, true, p.width+2)
	}
	if inRange {
		return p.theme.Accent.On("┃") + line
	}
	return " " + line
}

// Scroll moves the window by n lines.
func (p *Pager) Scroll(n int) {
	p.clampWindow()
	p.scrollTo(p.advance(p.top, n))
}

func (p *Pager) scrollTo(at position) {
	p.top = at
	p.following = false
	atEnd := p.clampWindow()
	p.following = atEnd && p.tails
}

// Home goes to the start.
func (p *Pager) Home() {
	p.scrollTo(position{})
	p.selectInView(1)
}

// End goes to the end, and follows it again.
func (p *Pager) End() {
	p.cursor = nil
	p.scrollTo(p.end())
	p.selectInView(-1)
}

// Following reports whether the window stays at the end.
func (p *Pager) Following() bool { return p.following }

// Height is the number of lines in the window.
func (p *Pager) Height() int { return p.height }

// AtStart reports whether the window shows the first line.
func (p *Pager) AtStart() bool {
	p.clampWindow()
	return p.top == position{}
}

// Position is roughly how far down the window is, from 0 to 1, and whether there is more than it shows.
func (p *Pager) Position() (fraction float64, scrolls bool) {
	if atEnd := p.clampWindow(); atEnd {
		return 1, !p.AtStart()
	}
	withinBlock := float64(p.top.line) / float64(max(len(p.lines(p.top.block)), 1))
	return (float64(p.top.block) + withinBlock) / float64(len(p.blocks)), true
}

// Show puts a block at the top of the window, if the document has it.
func (p *Pager) Show(b *Block) {
	if i := slices.Index(p.blocks, b); i >= 0 {
		p.scrollTo(p.firstLine(i))
		p.selectBlock(b)
	}
}
