package pager

import "slices"

func (p *Pager) visible(at place) bool {
	return !at.before(p.top) && at.before(p.move(p.top, p.height))
}

// reveal scrolls, if it must, to bring a line into view with some of what follows it.
func (p *Pager) reveal(at place) {
	if p.settle(); !p.visible(at) {
		p.top = p.move(at, -p.height/4)
	}
	p.follow = false
}

// cursorInView is the cursor's block, or -1 when there is none in the window.
func (p *Pager) cursorInView() int {
	p.settle()
	if i := slices.Index(p.blocks, p.cursor); i >= 0 && p.visible(p.head(i)) {
		return i
	}
	return -1
}

// Step moves the cursor to the next stop (1) or the one before (-1). Without a cursor
// in view it enters the window from the edge. It reports whether there was a stop.
func (p *Pager) Step(by int) bool {
	i := p.cursorInView()
	switch {
	case i >= 0:
		i += by
	case by > 0:
		i = p.top.block
	default:
		i = min(p.move(p.top, p.height-1).block, len(p.blocks)-1)
	}
	for ; i >= 0 && i < len(p.blocks); i += by {
		if p.blocks[i].Stop {
			p.cursor = p.blocks[i]
			p.reveal(p.head(i))
			return true
		}
	}
	return false
}

// Activate opens, closes or follows the block at the cursor, or else at the last stop in view.
func (p *Pager) Activate() {
	if p.cursorInView() >= 0 || p.Step(-1) {
		p.activate(p.cursor)
	}
}

// Click activates the block on a row of the window.
func (p *Pager) Click(row int) {
	p.settle()
	if at := p.move(p.top, row); at.block < len(p.blocks) && p.blocks[at.block].Stop {
		p.activate(p.blocks[at.block])
	}
}

func (p *Pager) activate(b *Block) {
	if b.Link != nil {
		p.cursor = b.Link
		p.Show(func(other *Block) bool { return other == b.Link })
		return
	}
	p.cursor = b
	if !b.Opens {
		return
	}
	b.Open = !b.Open
	b.Redraw()
	// Show as much of it as fits, without losing its first line.
	i := slices.Index(p.blocks, b)
	head, whole := p.head(i), p.move(place{block: i + 1}, -p.height)
	if p.top.before(whole) {
		p.top = whole
	}
	if head.before(p.top) {
		p.top = head
	}
	p.follow = false
	if !b.Open {
		p.scrollTo(p.top)
	}
}
