package diff

import (
	"fmt"
	"slices"

	"ralph/loop/phrase"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// Layout is how a diff's lines are arranged.
type Layout int

// The layouts.
const (
	OneColumn Layout = iota
	TwoColumns
)

// Seen is the changes that the user has ticked off. A file that changes again is no longer among them.
type Seen map[change]bool

type change struct{ path, blobs string }

// View is a diff as a document: a heading, a list of files that leads to each, then the files.
// Each row of a file is a block of its own, which has its Place and is drawn when it comes into view.
type View struct {
	Sections []*Section

	theme      *look.Theme
	heading    *pager.Block
	seen       Seen
	notes      []placedNote
	uncoloured []*passage // those that have been drawn, and that no Colouring has taken yet
}

// NewView does the work that grows with the diff, for the layout that is likely to be asked for.
// It draws nothing, so it may run beside the goroutine that does. The note follows the heading.
func NewView(theme *look.Theme, title, note string, files []File, layout Layout) *View {
	v := &View{theme: theme}
	v.heading = &pager.Block{Gap: true, Draw: func(width int) []string { return v.drawHeading(title, note, width) }}
	for _, file := range files {
		section := newSection(v, file)
		section.blocks(layout)
		v.Sections = append(v.Sections, section)
	}
	return v
}

// Fold folds what is generated or seen. The files of an earlier view of the same diff, which
// may be nil, stay as the user left them, unless they have changed since they were folded.
func (v *View) Fold(seen Seen, earlier *View) {
	v.seen = seen
	before := map[string]*Section{}
	if earlier != nil {
		for _, s := range earlier.Sections {
			before[s.Path] = s
		}
	}
	for _, s := range v.Sections {
		s.Title.Open = !s.Generated && !s.IsSeen()
		if old := before[s.Path]; old != nil && (old.Title.Open || old.Blobs == s.Blobs) {
			s.Title.Open = old.Title.Open
		}
	}
}

// Blocks is the document in a layout.
func (v *View) Blocks(layout Layout) []*pager.Block {
	blocks := []*pager.Block{v.heading}
	for _, s := range v.Sections {
		blocks = append(blocks, s.entry)
	}
	blocks = append(blocks, withNotes(nil, v.notesOn(nil))...)
	for _, s := range v.Sections {
		blocks = append(blocks, s.Title)
		blocks = append(blocks, withNotes(s.blocks(layout), v.notesOn(s))...)
	}
	return blocks
}

// IndexOf is the index of the section that a block belongs to, or -1. The block may be nil.
func (v *View) IndexOf(b *pager.Block) int {
	return slices.IndexFunc(v.Sections, func(s *Section) bool {
		return b != nil && (b == s.entry || b == s.Title || b.Parent == s.Title)
	})
}

// NextUnseen is the first section after an index that is not ticked off, round the end. It is nil if all are.
func (v *View) NextUnseen(after int) *Section {
	for step := range v.Sections {
		if s := v.Sections[(after+1+step)%len(v.Sections)]; !s.IsSeen() {
			return s
		}
	}
	return nil
}

// Progress says how many files are ticked off, or is "" while none is.
func (v *View) Progress() string {
	seen := 0
	for _, s := range v.Sections {
		if s.IsSeen() {
			seen++
		}
	}
	if seen == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d seen", seen, len(v.Sections))
}

func (v *View) drawHeading(title, note string, width int) []string {
	theme := v.theme
	var added, removed int
	for _, s := range v.Sections {
		added += s.Added
		removed += s.Removed
	}
	summary := theme.Dim.On("no changes")
	if len(v.Sections) > 0 {
		summary = theme.Dim.On(phrase.Count(len(v.Sections), "file")) + " " + theme.Lines(added, removed)
	}
	lines := []string{look.Cut(theme.Title.On(title), width-look.Width(summary)-2) + "  " + summary}
	if facts := look.Join(" · ", note, v.Progress()); facts != "" {
		lines = append(lines, look.Hang("  ", theme.Info, facts, width)...)
	}
	return lines
}
