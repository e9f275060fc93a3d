package diff

import (
	"math"
	"slices"
	"strings"

	"ralph/ui/look"
	"ralph/ui/pager"
)

// Note is something that is said about a line, and is shown under it.
type Note struct {
	// Place has either number of the line, or neither for a note on the whole file.
	Place pager.Place
	// Code, if set, is what the line said. It finds the line again after others have moved it.
	Code string

	// Mark is painted, and Heading says whose words the Text is.
	Mark, Heading, Text string
	// Answer is what was said to that, with its own heading, or "".
	Answer string
	// Comment is the id of the user's comment that it shows, or 0.
	Comment int
}

// placedNote is a note with its block, and where that goes.
type placedNote struct {
	Note
	block *pager.Block
	// section is nil if the diff lacks the file, and line is nil for a note under the file's title.
	section *Section
	line    *sourceLine
}

// SetNotes replaces the notes, and reports whether they differ. Those whose file the diff lacks go under its heading.
func (v *View) SetNotes(notes []Note) (changed bool) {
	if slices.EqualFunc(v.notes, notes, func(placed placedNote, note Note) bool { return placed.Note == note }) {
		return false
	}
	v.notes = nil
	for _, note := range notes {
		v.notes = append(v.notes, v.place(note))
	}
	return true
}

func (v *View) place(note Note) placedNote {
	placed := placedNote{Note: note, block: &pager.Block{Text: note.Text + "\n" + note.Answer, Selectable: true}}
	placed.block.Draw = func(width int) []string { return drawNote(v.theme, note, width) }
	i := slices.IndexFunc(v.Sections, func(s *Section) bool { return s.Path == note.Place.File })
	if i < 0 {
		return placed
	}
	placed.section = v.Sections[i]
	placed.block.Parent = placed.section.Title
	placed.block.Place = placed.section.Title.Place
	placed.line = placed.section.lineFor(note)
	if line := placed.line; line != nil {
		placed.block.Place = pager.Place{File: note.Place.File, Old: line.Old, New: line.New}
	}
	return placed
}

func drawNote(theme *look.Theme, note Note, width int) []string {
	bar := "  " + theme.Info.On("┃") + " "
	room := max(min(width, maxNoteWidth)-look.Width(bar), 4)
	lines := look.Hang(note.Mark+" ", theme.Dim, note.Heading, room)
	lines = append(lines, look.Hang("  ", "", note.Text, room)...)
	if note.Answer != "" {
		lines = append(lines, look.Hang(theme.Accent.On("◆ "), theme.Accent, note.Answer, room)...)
	}
	return look.Indent(bar, lines)
}

// maxNoteWidth keeps prose readable in a very wide window.
const maxNoteWidth = 110

// lineFor is the line that a note goes under: the nearest that has its code, or else the nearest of all.
func (s *Section) lineFor(note Note) *sourceLine {
	if note.Place.Old == 0 && note.Place.New == 0 {
		return nil
	}
	found := s.nearest(note.Place, func(line *sourceLine) bool { return strings.TrimSpace(note.Code) != "" && line.Text == note.Code })
	if found < 0 {
		found = s.nearest(note.Place, func(*sourceLine) bool { return true })
	}
	if found < 0 {
		return nil
	}
	// An answer is read after the change that it speaks of.
	if note.Answer != "" && s.lines[found].Sign == '-' {
		for found+1 < len(s.lines) && s.lines[found+1].isChange() {
			found++
		}
	}
	return s.lines[found]
}

// nearest is the index of the wanted line that is closest to a place, or -1.
func (s *Section) nearest(place pager.Place, wanted func(*sourceLine) bool) int {
	found, least := -1, math.MaxInt
	for i, line := range s.lines {
		distance := place.Distance(pager.Place{File: place.File, Old: line.Old, New: line.New})
		if line.Sign != '@' && distance < least && wanted(line) {
			found, least = i, distance
		}
	}
	return found
}

func (l *Line) isChange() bool { return l.Sign == '+' || l.Sign == '-' }

// isOn reports whether the line is shown on the row with that place.
func (l *Line) isOn(row pager.Place) bool {
	return l.New > 0 && l.New == row.New || l.Old > 0 && l.Old == row.Old
}

// notesOn lists the notes on a section, or for nil those on no file of the diff.
func (v *View) notesOn(section *Section) []placedNote {
	return slices.DeleteFunc(slices.Clone(v.notes), func(note placedNote) bool { return note.section != section })
}

// withNotes is some rows with each note under its line. Notes without a line come first.
func withNotes(rows []*pager.Block, notes []placedNote) []*pager.Block {
	if len(notes) == 0 {
		return rows
	}
	blocks := make([]*pager.Block, 0, len(rows)+len(notes))
	for _, note := range notes {
		if note.line == nil {
			blocks = append(blocks, note.block)
		}
	}
	for _, row := range rows {
		blocks = append(blocks, row)
		for _, note := range notes {
			if note.line != nil && note.line.isOn(row.Place) {
				blocks = append(blocks, note.block)
			}
		}
	}
	return blocks
}

// NoteAt is the note that a block shows, or nil.
func (v *View) NoteAt(b *pager.Block) *Note {
	if i := slices.IndexFunc(v.notes, func(note placedNote) bool { return note.block == b }); i >= 0 {
		return &v.notes[i].Note
	}
	return nil
}

// BlockOf is the block of the first note that is wanted, or nil.
func (v *View) BlockOf(wanted func(Note) bool) *pager.Block {
	if i := slices.IndexFunc(v.notes, func(note placedNote) bool { return wanted(note.Note) }); i >= 0 {
		return v.notes[i].block
	}
	return nil
}
