package pager

import (
	"math"
	"slices"
)

// Place is where in a file a block stands.
type Place struct {
	File string
	// Old and New are its line's numbers before and after a change, or 0 where it has none.
	Old, New int
}

// Distance is how many lines apart two places of one file are. It is large if they have no number in common.
func (a Place) Distance(b Place) int {
	switch {
	case a == b:
		return 0
	case a.New > 0 && b.New > 0:
		return max(a.New-b.New, b.New-a.New)
	case a.Old > 0 && b.Old > 0:
		return max(a.Old-b.Old, b.Old-a.Old)
	}
	return math.MaxInt32
}

// Current is the block of the current line, which is always in view. It is nil while the window has none to select.
func (p *Pager) Current() *Block {
	p.settleCurrent()
	if slices.Contains(p.selectableInView(), p.cursor) {
		return p.cursor
	}
	return nil
}

// Move takes the current line one down (1) or up (-1). Where there is none close by to go to, it scrolls.
func (p *Pager) Move(by int) {
	next := p.nextSelectable(by)
	if next < 0 {
		p.Scroll(by)
		return
	}
	// The window moves early, so that a little of what lies ahead shows.
	margin := min(2, p.height/4)
	latestTop := p.advance(p.firstLine(next), -margin)
	earliestTop := p.advance(position{block: next + 1}, margin-p.height)
	top := p.top
	if by > 0 && top.before(earliestTop) {
		top = earliestTop
	} else if by < 0 && latestTop.before(top) {
		top = latestTop
	}
	reach := p.height/2 + 1
	if p.advance(p.top, reach).before(top) || top.before(p.advance(p.top, -reach)) {
		p.Scroll(by)
		return
	}
	p.scrollTo(top)
	p.cursor = p.blocks[next]
}

// nextSelectable is the index of the block that the current line would move to, or -1.
func (p *Pager) nextSelectable(by int) int {
	current := p.Current()
	if current == nil {
		return -1
	}
	for i := p.neighbour(slices.Index(p.blocks, current), by); i >= 0 && i < len(p.blocks); i = p.neighbour(i, by) {
		if p.blocks[i].Selectable {
			return i
		}
	}
	return -1
}

// Select makes a block the current line, if the document has it, and brings it into view.
func (p *Pager) Select(b *Block) {
	if i := slices.Index(p.blocks, b); i >= 0 {
		p.reveal(p.firstLine(i))
		p.selectBlock(b)
	}
}

func (p *Pager) selectBlock(b *Block) {
	if b.Selectable {
		p.cursor = b
	}
}

func (p *Pager) selectableInView() []*Block {
	var blocks []*Block
	last := min(p.advance(p.top, p.height-1).block, len(p.blocks)-1)
	for i := p.top.block; i <= last; i = p.neighbour(i, 1) {
		if b := p.blocks[i]; b.Selectable && !b.isHidden() {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// selectInView selects the first line of the window (1) or its last (-1).
func (p *Pager) selectInView(from int) {
	switch blocks := p.selectableInView(); {
	case len(blocks) == 0:
	case from > 0:
		p.cursor = blocks[0]
	default:
		p.cursor = blocks[len(blocks)-1]
	}
}

// settleCurrent brings the current line back in at the edge by which it has left the window.
func (p *Pager) settleCurrent() {
	p.clampWindow()
	inView := p.selectableInView()
	switch {
	case len(inView) == 0 || slices.Contains(inView, p.cursor):
	case slices.Index(p.blocks, p.cursor) > p.top.block:
		p.selectInView(-1)
	default:
		p.selectInView(1)
	}
}

func (p *Pager) setKeepingCurrent(blocks []*Block) {
	index := slices.Index(p.blocks, p.cursor)
	row := p.rowOf(index)
	p.blocks = blocks
	found := slices.Index(blocks, p.cursor)
	if found < 0 {
		found = nearest(blocks, p.cursor.Place)
	}
	switch {
	case found >= 0 && row >= 0:
		p.cursor = blocks[found]
		p.top = p.advance(p.firstLine(found), -row)
	case index >= 0 && index < len(blocks):
		p.selectBlock(blocks[index])
	}
}

// rowOf is the row of the window on which a block starts, or -1.
func (p *Pager) rowOf(block int) int {
	if block < 0 {
		return -1
	}
	at := p.advance(p.top, 0)
	for row := range p.height {
		if at == p.firstLine(block) {
			return row
		}
		at = p.advance(at, 1)
	}
	return -1
}

// nearest is the index of the block that is closest to a place in its file, or -1.
func nearest(blocks []*Block, place Place) int {
	found, least := -1, math.MaxInt
	for i, b := range blocks {
		if place.File == "" || b.Place.File != place.File || b.isHidden() {
			continue
		}
		if distance := place.Distance(b.Place); distance < least {
			found, least = i, distance
		}
	}
	return found
}
