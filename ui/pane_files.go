package ui

import (
	"image"

	"ralph/ui/diff"
	"ralph/ui/look"
)

// filesPane lists the files beside a diff that has the whole screen. It never has the
// focus: its selection is the file of the diff's current line.
type filesPane struct{ list listBox }

func (p *filesPane) draw(cv *canvas, area image.Rectangle, tab *diffTab) []string {
	var sections []*diff.Section
	p.list.title = "Files"
	if tab.view != nil {
		sections = tab.view.Sections
		p.list.title = look.Join(" · ", "Files", tab.view.Progress())
	}
	text := tab.document.pager
	return p.list.draw(cv, area, listContent{
		rows:     len(sections),
		selected: tab.fileAt(text),
		drawRow:  func(row, width int) string { return sections[row].ListRow(width) },
		onSelect: func(row int) {
			if len(sections) > 0 {
				text.Show(sections[clamp(row, 0, len(sections)-1)].Title)
			}
		},
	})
}
