// Package pager scrolls and searches a long document that is made of blocks. Only
// blocks in view are drawn, so a frame costs the same however long the document is.
// Of Ralph it imports only ui/look.
package pager

import (
	"regexp"
	"slices"

	"ralph/ui/look"
)

// Block is a piece of a document. What it draws is kept until the width changes or Redraw is called.
type Block struct {
	Draw  func(width int) []string
	Text  string // what a search looks through before it draws the block; "" has it drawn regardless
	Gap   bool   // a blank line comes first, unless the block is the first
	Stop  bool   // the cursor stops here
	Opens bool   // it has more to show when Open
	Open  bool
	Link  *Block // where activating it leads

	lines []string
	width int
}

// Redraw says that the block has changed.
func (b *Block) Redraw() { b.lines, b.width = nil, 0 }

// place is a line of a block.
type place struct{ block, line int }

func (a place) before(b place) bool {
	return a.block < b.block || a.block == b.block && a.line < b.line
}

// Pager is a window on blocks.
type Pager struct {
	theme         *look.Theme
	blocks        []*Block
	width, height int
	top           place
	tails, follow bool
	cursor        *Block
	query         string
	pattern       *regexp.Regexp
	match         place
}

// New makes an empty pager. One that tails stays at the end as blocks arrive, until the user scrolls away.
func New(t *look.Theme, tails bool) *Pager {
	return &Pager{theme: t, tails: tails, follow: tails, width: 78, height: 1}
}

// Blocks is the document.
func (p *Pager) Blocks() []*Block { return p.blocks }

// Set replaces the document and keeps the scroll position.
func (p *Pager) Set(blocks []*Block) { p.blocks = blocks }

// Append adds a block at the end.
func (p *Pager) Append(b *Block) { p.blocks = append(p.blocks, b) }

// Splice replaces the first n blocks, while the view stays on what it showed.
func (p *Pager) Splice(n int, blocks []*Block) {
	p.blocks = slices.Concat(blocks, p.blocks[n:])
	for _, at := range []*place{&p.top, &p.match} {
		if at.block < n {
			*at = place{}
		} else {
			at.block += len(blocks) - n
		}
	}
}

// Resize sets the window's size, of which a column at each side is margin.
func (p *Pager) Resize(width, height int) { p.width, p.height = max(width-2, 2), max(height, 1) }

func (p *Pager) lines(i int) []string {
	b := p.blocks[i]
	if b.width != p.width {
		b.lines, b.width = append([]string{""}, b.Draw(p.width)...), p.width
	}
	if b.Gap && i > 0 && len(b.lines) > 1 {
		return b.lines
	}
	return b.lines[1:]
}

// head is the block's first line that is not its gap.
func (p *Pager) head(i int) place { return place{i, len(p.lines(i)) - len(p.blocks[i].lines) + 1} }

// move goes n lines on or back. Past the last line it gives a block that does not exist.
func (p *Pager) move(at place, n int) place {
	for at.line += n; at.line < 0; at.line += len(p.lines(at.block)) {
		if at.block--; at.block < 0 {
			return place{}
		}
	}
	for at.block < len(p.blocks) && at.line >= len(p.lines(at.block)) {
		at = place{at.block + 1, at.line - len(p.lines(at.block))}
	}
	return at
}

// settle keeps the window inside the document, and reports whether it shows the end.
func (p *Pager) settle() (atEnd bool) {
	if !p.follow && p.top.block < len(p.blocks) {
		p.top.line = min(p.top.line, max(len(p.lines(p.top.block))-1, 0))
		if p.move(p.top, p.height).block < len(p.blocks) {
			return false
		}
	}
	p.top = p.move(place{block: len(p.blocks)}, -p.height)
	return true
}

// View draws the window.
func (p *Pager) View() []string {
	p.settle()
	out := make([]string, 0, p.height)
	for at := p.move(p.top, 0); at.block < len(p.blocks) && len(out) < p.height; at = p.move(at, 1) {
		line := p.highlight(p.lines(at.block)[at.line], at == p.match)
		if p.blocks[at.block] == p.cursor && at == p.head(at.block) {
			out = append(out, p.theme.Row(line, true, true, p.width+2))
		} else {
			out = append(out, " "+line)
		}
	}
	return out
}

// Scroll moves the window by n lines.
func (p *Pager) Scroll(n int) {
	p.settle()
	p.scrollTo(p.move(p.top, n))
}

func (p *Pager) scrollTo(at place) {
	p.top, p.follow = at, false
	p.follow = p.settle() && p.tails
}

// Home goes to the start.
func (p *Pager) Home() { p.scrollTo(place{}) }

// End goes to the end, and follows it again.
func (p *Pager) End() {
	p.cursor = nil
	p.scrollTo(place{block: len(p.blocks)})
}

// Following reports whether the window stays at the end.
func (p *Pager) Following() bool { return p.follow }

// Height is the number of lines in the window.
func (p *Pager) Height() int { return p.height }

// AtStart reports whether the window shows the first line.
func (p *Pager) AtStart() bool {
	p.settle()
	return p.top == place{}
}

// Position is roughly how far down the window is, from 0 to 1, and whether there is more than it shows.
func (p *Pager) Position() (fraction float64, scrolls bool) {
	if p.settle() {
		return 1, !p.AtStart()
	}
	within := float64(p.top.line) / float64(max(len(p.lines(p.top.block)), 1))
	return (float64(p.top.block) + within) / float64(len(p.blocks)), true
}

// Show puts the first block that is wanted at the top.
func (p *Pager) Show(wanted func(*Block) bool) bool {
	i := slices.IndexFunc(p.blocks, wanted)
	if i >= 0 {
		p.scrollTo(p.head(i))
	}
	return i >= 0
}
