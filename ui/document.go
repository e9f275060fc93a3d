package ui

import (
	tea "github.com/charmbracelet/bubbletea"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// document is a tab's content that has to be read from git or the disk. One read is under
// way at a time, so running down a list asks only for where the cursor ends up.
type document struct {
	theme   *look.Theme
	pager   *pager.Pager
	version int  // counts the changes of its content
	loaded  bool // it shows what a read gave, and no longer "Reading…"
	failed  bool // what it shows is the error of a read
	stale   bool
	reading bool
}

func newDocument(theme *look.Theme) *document {
	d := &document{theme: theme}
	d.reset()
	return d
}

// reset empties the document for another subject.
func (d *document) reset() {
	d.pager = pager.New(d.theme, false)
	d.loaded = false
	d.stale = true
	d.show(messageBlocks(d.theme.Dim, "Reading…"))
}

// markStale has the document read again when it is next shown. Until then it keeps its content.
func (d *document) markStale() { d.stale = true }

// content is what a read has found. It is called inside Update, so it may use the state of its tab.
type content func() []*pager.Block

// fetch starts a read if one is needed and none is under way.
func (d *document) fetch(read func() (content, error)) tea.Cmd {
	if !d.stale || d.reading {
		return nil
	}
	d.stale = false
	d.reading = true
	readFor := d.pager
	return inBackground(read, func(found content, err error) {
		d.reading = false
		if d.pager != readFor {
			return // The subject has changed since the read began.
		}
		d.loaded = true
		d.failed = err != nil
		if err != nil {
			d.show(messageBlocks(d.theme.Bad, errorSentence(err)))
			return
		}
		d.show(found())
	})
}

func (d *document) show(blocks []*pager.Block) {
	d.pager.Set(blocks)
	d.version++
}
