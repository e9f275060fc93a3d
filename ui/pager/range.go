package pager

import "slices"

// A range runs from the line at which it was begun to the current line.

// BeginRange begins a range at the current line.
func (p *Pager) BeginRange() { p.anchor = p.Current() }

// EndRange leaves only the current line selected.
func (p *Pager) EndRange() { p.anchor = nil }

// HasRange reports whether a range has been begun.
func (p *Pager) HasRange() bool { return p.anchor != nil }

// Range is the first and the last block of the range, or without one the current line twice. They are nil if there is no current line.
func (p *Pager) Range() (first, last *Block) {
	current := p.Current()
	from, to := p.rangeBounds()
	if current == nil || from > to {
		return current, current
	}
	return p.blocks[from], p.blocks[to]
}

// rangeBounds are the indexes of the range's ends. Without a range no index lies between them.
func (p *Pager) rangeBounds() (from, to int) {
	if p.anchor == nil {
		return 0, -1
	}
	anchor, cursor := slices.Index(p.blocks, p.anchor), slices.Index(p.blocks, p.cursor)
	if anchor < 0 || cursor < 0 {
		return 0, -1
	}
	return min(anchor, cursor), max(anchor, cursor)
}

// keepAnchor finds the start of the range again in a new document.
func (p *Pager) keepAnchor() {
	if p.anchor == nil || slices.Contains(p.blocks, p.anchor) {
		return
	}
	found := nearest(p.blocks, p.anchor.Place)
	p.anchor = nil
	if found >= 0 {
		p.anchor = p.blocks[found]
	}
}
