package diff

import (
	"cmp"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// Section is one file of a View: a title that folds it, and a block for each row.
type Section struct {
	File
	// Title is open while the file is unfolded.
	Title *pager.Block

	view    *View
	entry   *pager.Block // in the list of files
	painter painter
	lines   []*sourceLine
	rows    map[Layout][]*pager.Block
}

func newSection(view *View, file File) *Section {
	s := &Section{File: file, view: view, painter: newPainter(view.theme, file), lines: prepare(file), rows: map[Layout][]*pager.Block{}}
	s.Title = &pager.Block{
		Draw: s.drawTitle, Text: look.Join(" ", file.Path, file.From), Place: pager.Place{File: file.Path},
		Gap: true, Stop: true, Selectable: true, Opens: true,
	}
	drawEntry := func(width int) []string { return []string{s.ListRow(width)} }
	s.entry = &pager.Block{Draw: drawEntry, Text: file.Path, Selectable: true, Link: s.Title}
	return s
}

// IsSeen reports whether the user has ticked off this change of the file.
func (s *Section) IsSeen() bool { return s.view.seen[s.change()] }

func (s *Section) change() change { return change{path: s.Path, blobs: s.Blobs} }

// ToggleSeen ticks the file off and folds it, or takes both back.
func (s *Section) ToggleSeen() {
	seen := !s.IsSeen()
	s.view.seen[s.change()] = seen
	s.Title.SetOpen(!seen)
	s.entry.Redraw()
	s.view.heading.Redraw()
}

// ListRow is the file's line in a list, with its tick.
func (s *Section) ListRow(width int) string {
	theme := s.view.theme
	if s.IsSeen() {
		return listRow(theme, theme.Good.On("✓ "), s.File, width)
	}
	return Row(theme, s.File, width)
}

func (s *Section) drawTitle(width int) []string {
	theme := s.view.theme
	arrow, facts := "▾ ", s.Status
	if s.Generated {
		facts = "generated"
	}
	if s.IsSeen() {
		facts = "✓ seen"
	}
	facts = theme.Dim.On(facts)
	if !s.Title.Open {
		arrow = "▸ "
		facts += " " + extent(theme, s.File)
	}
	path := ShortPath(s.Path, max(width-look.Width(arrow+facts)-3, width/2))
	lines := []string{theme.Rule(theme.Dim.On(arrow)+theme.Bold.On(path)+" "+facts, width)}
	if s.From != "" && s.Title.Open {
		lines = append(lines, theme.Dim.On("  from "+ShortPath(s.From, width-len("  from "))))
	}
	return lines
}

// blocks are made once for each layout.
func (s *Section) blocks(layout Layout) []*pager.Block {
	// A second column would stay empty.
	if s.Status == "added" || s.Status == "deleted" {
		layout = OneColumn
	}
	if blocks, made := s.rows[layout]; made {
		return blocks
	}
	var blocks []*pager.Block
	if layout == TwoColumns {
		for _, r := range sideBySide(s.lines) {
			blocks = append(blocks, s.block(r, layout))
		}
	} else {
		for _, line := range s.lines {
			blocks = append(blocks, s.block(row{line, line}, layout))
		}
	}
	s.rows[layout] = blocks
	return blocks
}

func (s *Section) block(r row, layout Layout) *pager.Block {
	left, right := cmp.Or(r.left, r.right), cmp.Or(r.right, r.left)
	// A block without text would be drawn by every search.
	b := &pager.Block{Text: cmp.Or(right.Text, "\n"), Parent: s.Title}
	b.Draw = func(width int) []string {
		s.view.noteDrawn(left, b)
		s.view.noteDrawn(right, b)
		if layout == TwoColumns {
			return s.painter.twoColumns(r, width)
		}
		return s.painter.oneColumn(left, width)
	}
	if left != right {
		b.Text = left.Text + "\n" + right.Text
	}
	if left.Sign != '@' {
		b.Selectable = true
		b.Place = pager.Place{File: s.Path, Old: left.Old, New: right.New}
	}
	return b
}
