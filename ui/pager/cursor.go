package pager

import "slices"

func (p *Pager) visible(at position) bool {
	return !at.before(p.top) && at.before(p.advance(p.top, p.height))
}

// reveal scrolls, if it must, to bring a line into view with some of what follows it.
func (p *Pager) reveal(at position) {
	p.clampWindow()
	if !p.visible(at) {
		p.top = p.advance(at, -p.height/4)
	}
	p.following = false
}

// cursorInView is the cursor's block, or -1 when there is none in the window.
func (p *Pager) cursorInView() int {
	p.clampWindow()
	if i := slices.Index(p.blocks, p.cursor); i >= 0 && p.visible(p.firstLine(i)) {
		return i
	}
	return -1
}

// Step moves the cursor to the next stop (1) or the one before (-1). Without a cursor
// in view it enters the window from the edge. It reports whether there was a stop.
func (p *Pager) Step(by int) bool {
	i := p.cursorInView()
	if current := p.Current(); current != nil {
		i = slices.Index(p.blocks, current)
	}
	switch {
	case i >= 0:
		i += by
	case by > 0:
		i = p.top.block
	default:
		i = min(p.advance(p.top, p.height-1).block, len(p.blocks)-1)
	}
	for ; i >= 0 && i < len(p.blocks); i += by {
		b := p.blocks[i]
		if !b.Stop {
			continue
		}
		p.cursor = b
		// A stop among selectable lines is a title, and what there is to read lies below it.
		if b.Selectable {
			p.Show(b)
		} else {
			p.reveal(p.firstLine(i))
		}
		return true
	}
	return false
}

// Activate opens, closes or follows the block at the cursor, or else at the last stop in view.
func (p *Pager) Activate() {
	if p.Current() == nil && p.cursorInView() < 0 {
		if found := p.Step(-1); !found {
			return
		}
	}
	p.activate(p.cursor)
}

// Click activates the block on a row of the window.
func (p *Pager) Click(row int) {
	p.clampWindow()
	at := p.advance(p.top, row)
	if at.block >= len(p.blocks) {
		return
	}
	if b := p.blocks[at.block]; b.Stop || b.Selectable {
		p.activate(b)
	}
}

func (p *Pager) activate(b *Block) {
	if b.Link != nil {
		p.goTo(b.Link)
		return
	}
	p.cursor = b
	if b.Opens {
		p.toggle(b)
	}
}

// goTo makes a block the current line. One that belongs to another, as a note to its file, is shown with what comes before it.
func (p *Pager) goTo(b *Block) {
	if b.isHidden() {
		b.Parent.SetOpen(true)
	}
	p.cursor = b
	p.Show(b)
	if i := slices.Index(p.blocks, b); i >= 0 && b.Parent != nil {
		p.scrollTo(p.advance(p.firstLine(i), -p.height/2))
	}
}

// GoToPlace makes the nearest line to a place the current one, if the document has that file.
func (p *Pager) GoToPlace(place Place) {
	if found := nearest(p.blocks, place); found >= 0 {
		p.goTo(p.blocks[found])
	}
}

// StepAmong goes to the next wanted block (1) or the one before (-1), round the ends.
func (p *Pager) StepAmong(by int, wanted func(*Block) bool) {
	from := p.top.block
	if current := p.Current(); current != nil {
		from = slices.Index(p.blocks, current)
	}
	count := len(p.blocks)
	for step := 1; step <= count; step++ {
		if b := p.blocks[(from+step*by+count)%count]; wanted(b) {
			p.goTo(b)
			return
		}
	}
}

// toggle opens or closes a block, and shows as much of it as fits without losing its first line.
func (p *Pager) toggle(b *Block) {
	b.SetOpen(!b.Open)
	i := slices.Index(p.blocks, b)
	if endAtBottom := p.advance(position{block: i + 1}, -p.height); p.top.before(endAtBottom) {
		p.top = endAtBottom
	}
	if first := p.firstLine(i); first.before(p.top) {
		p.top = first
	}
	p.following = false
	if !b.Open {
		// If closing it has brought the end back into view, the end is followed again.
		p.scrollTo(p.top)
	}
}
