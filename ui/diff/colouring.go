package diff

import (
	"ralph/ui/look"
	"ralph/ui/pager"
)

// Colouring finds the syntax colours for rows that were drawn without them. To read a screenful
// of dense code takes longer than a frame, so a key is answered first and the colours follow.
type Colouring struct {
	passages []*passage
	code     [][]look.Code
}

// noteDrawn asks for the colours of a line if its block has had to do without.
func (v *View) noteDrawn(line *sourceLine, b *pager.Block) {
	if line.passage == nil || line.passage.coloured {
		return
	}
	p := line.passage
	if p.waiting == nil {
		v.uncoloured = append(v.uncoloured, p)
	}
	p.waiting = append(p.waiting, b)
}

// TakeColouring returns the work for what has been drawn since the last call, or nil if there is none.
func (v *View) TakeColouring() *Colouring {
	if v.uncoloured == nil {
		return nil
	}
	c := &Colouring{passages: v.uncoloured}
	v.uncoloured = nil
	return c
}

// Run does the slow part. It may run beside the goroutine that draws.
func (c *Colouring) Run() {
	for _, p := range c.passages {
		c.code = append(c.code, p.language.Read(p.texts))
	}
}

// Apply has the rows drawn again with what Run has found.
func (c *Colouring) Apply() {
	for i, p := range c.passages {
		p.setColours(c.code[i])
	}
}
