package ui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/diff"
	"ralph/ui/look"
)

// rollbackDialog shows what going to a checkpoint would undo. The arrows try another checkpoint.
type rollbackDialog struct {
	run         *runState
	target      int
	readPreview func(checkpoint int) ([]event.FileChange, error)
	onConfirm   func(checkpoint int)

	reading bool
	preview rollbackPreview
	effect  rollbackEffect
}

// rollbackPreview is the files that going to a checkpoint would change.
type rollbackPreview struct {
	target int
	files  []event.FileChange
	err    error
}

// rollbackEffect is the checkpoints that going to one would take back and bring back.
// It is kept between frames, because working it out walks the whole timeline.
type rollbackEffect struct {
	target, runVersion int
	undone, restored   []*event.Checkpoint
}

func (d *rollbackDialog) fetch() tea.Cmd {
	if d.reading || d.preview.target == d.target {
		return nil
	}
	d.reading = true
	target := d.target
	read := func() ([]event.FileChange, error) { return d.readPreview(target) }
	return inBackground(read, func(files []event.FileChange, err error) {
		d.reading = false
		d.preview = rollbackPreview{target: target, files: files, err: err}
	})
}

func (d *rollbackDialog) press(key tea.KeyMsg) (closed bool) {
	name := key.String()
	switch name {
	case "y", "Y":
		d.onConfirm(d.target)
		return true
	case "n", "N", "esc", "q":
		return true
	}
	if by := rowsMoved(name, rowsPerDialogPage); by != 0 {
		row := slices.Index(d.run.timeline, d.target) + by
		d.target = d.run.checkpointAtRow(row).N
	}
	return false
}

func (d *rollbackDialog) draw(space dialogSpace) dialogView {
	theme := space.theme
	width := space.width - 2
	target := d.run.Checkpoint(d.target)
	yesLabel := "roll back"
	titleFormat := "Roll back to %s (%s)?"
	if target.Undone {
		yesLabel = "restore"
		titleFormat = "Restore %s (%s)?"
	}

	d.updateEffect()
	sections := []section{
		d.checkpointSection(theme, "Takes back", d.effect.undone, width),
		d.checkpointSection(theme, "Brings back", d.effect.restored, width),
		d.fileSection(theme, width),
	}
	remarks := d.remarks(theme, width)
	lines := drawSections(theme, sections, space.height-len(remarks))
	return dialogView{
		title: fmt.Sprintf(titleFormat, target.Short(), d.run.checkpointName(target)),
		lines: look.Indent(" ", append(lines, remarks...)),
		hints: []hint{{"y", yesLabel}, {"↑↓", "another checkpoint"}, {"n", "no"}},
	}
}

func (d *rollbackDialog) updateEffect() {
	if d.effect.target == d.target && d.effect.runVersion == d.run.version {
		return
	}
	undone, restored := d.run.Undoing(d.target)
	slices.Reverse(undone)
	d.effect = rollbackEffect{target: d.target, runVersion: d.run.version, undone: undone, restored: restored}
}

func (d *rollbackDialog) checkpointSection(theme *look.Theme, heading string, checkpoints []*event.Checkpoint, width int) section {
	return section{
		heading: heading + " " + phrase.Count(len(checkpoints), "checkpoint"),
		rows:    len(checkpoints),
		drawRow: func(i int) string {
			at := checkpoints[i]
			about := look.Join("  ", d.run.checkpointName(at), theme.Dim.On(checkpointSummary(at)))
			return look.Spread("  "+theme.Dim.On(at.Short())+" "+about, theme.Lines(at.Added, at.Removed), width)
		},
	}
}

func (d *rollbackDialog) fileSection(theme *look.Theme, width int) section {
	if d.preview.target != d.target || d.preview.err != nil {
		return section{}
	}
	files := d.preview.files
	return section{
		heading: "Changes " + phrase.Count(len(files), "file"),
		rows:    len(files),
		drawRow: func(i int) string {
			f := files[i]
			return diff.Row(theme, diff.File{Path: event.Printable(f.Path), Status: f.Status, Added: f.Added, Removed: f.Removed}, width)
		},
	}
}

// remarks are the lines under the sections, which are shown however little room there is.
func (d *rollbackDialog) remarks(theme *look.Theme, width int) []string {
	var lines []string
	switch {
	case d.preview.target != d.target:
		lines = []string{theme.Dim.On("Looking at what would change…")}
	case d.preview.err != nil:
		lines = look.Hang("", theme.Bad, errorSentence(d.preview.err), width)
	case len(d.preview.files) == 0:
		lines = look.Hang("", "", "No file would change. ↓ tries an earlier checkpoint.", width)
	}
	if running := len(d.run.running); running > 0 {
		lines = append(lines, theme.Warn.On("Stops "+phrase.Count(running, "running task")+"."))
	}
	return append(lines, look.Hang("", theme.Dim, "All is saved first; "+d.run.key("undo")+" undoes it.", width)...)
}

const maxSectionHeight = 14

// section is a heading, which gives the count, over rows that may not all fit.
type section struct {
	heading string
	rows    int
	drawRow func(i int) string
}

// drawSections draws the sections that have rows, each with a fair part of the height.
func drawSections(theme *look.Theme, sections []section, height int) []string {
	sections = slices.DeleteFunc(sections, func(s section) bool { return s.rows == 0 })
	var lines []string
	for i, s := range sections {
		share := min((height-len(lines))/(len(sections)-i), maxSectionHeight)
		if share > 3 {
			lines = append(lines, s.draw(theme, share-1)...)
			lines = append(lines, "")
		} else {
			lines = append(lines, s.draw(theme, share)...)
		}
	}
	return lines
}

func (s section) draw(theme *look.Theme, height int) []string {
	shown := s.rows
	if shown >= height {
		shown = max(height-2, 0) // The heading and "and 3 more" take a line each.
	}
	lines := []string{theme.Bold.On(s.heading)}
	for row := range shown {
		lines = append(lines, s.drawRow(row))
	}
	if shown > 0 && shown < s.rows {
		lines = append(lines, theme.Dim.On(fmt.Sprintf("  and %d more", s.rows-shown)))
	}
	return lines
}
