package pager

// Block is a piece of a document. What it draws is kept until the width changes or Redraw is called.
type Block struct {
	Draw  func(width int) []string
	Text  string // what a search looks through before it draws the block; "" has it drawn regardless
	Gap   bool   // a blank line comes first, unless the block is the first
	Stop  bool   // the cursor stops here
	Opens bool   // it has more to show when Open
	Open  bool
	Link  *Block // where activating it leads

	Selectable bool   // it can be the current line
	Place      Place  // by which the current line is found again in a new document
	Parent     *Block // it has no lines while this block is closed; those of one parent stand together

	drawn      []string
	drawnWidth int
}

func (b *Block) isHidden() bool { return b.Parent != nil && !b.Parent.Open }

// Redraw says that the block has changed.
func (b *Block) Redraw() {
	b.drawn = nil
	b.drawnWidth = 0
}

// linesAfterBlank is a blank line and then the block's lines, so that the pager can show
// the block with its gap or without, and need not copy it.
func (b *Block) linesAfterBlank(width int) []string {
	if b.drawnWidth != width {
		b.drawn = append([]string{""}, b.Draw(width)...)
		b.drawnWidth = width
	}
	return b.drawn
}

// SetOpen opens or closes the block, and so shows or hides those whose parent it is.
func (b *Block) SetOpen(open bool) {
	b.Open = open
	b.Redraw()
}
