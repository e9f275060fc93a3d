package ui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
	"ralph/ui/diff"
	"ralph/ui/look"
)

// rollback is the dialog that shows what going to a checkpoint would undo. The arrows try another.
type rollback struct {
	c         *cockpit
	to        int
	previewed int // the checkpoint that files and err are about
	loading   bool
	files     []event.FileChange
	err       error

	listed           [3]int // what undone and restored were worked out for
	undone, restored []*event.Checkpoint
}

func (c *cockpit) whyNotRollBack() string {
	return when(c.selectedCheckpoint() == nil, "There is no checkpoint yet.")
}

func (c *cockpit) rollbackHint() string {
	if c.selectedCheckpoint().Undone {
		return "restore"
	}
	return "roll back"
}

func (c *cockpit) rollBack() {
	to := c.selectedCheckpoint()
	// With nothing picked and nothing running, going to where the run is would change nothing.
	if before := c.state.Back(1); before != nil && c.checkpoint == 0 && c.focus != timelinePane && len(c.running) == 0 {
		to = before
	}
	c.dialog = &rollback{c: c, to: to.N}
}

func (c *cockpit) fetchPreview() tea.Cmd {
	r, open := c.dialog.(*rollback)
	if !open || r.loading || r.previewed == r.to {
		return nil
	}
	to := r.to
	r.loading = true
	return background(func() ([]event.FileChange, error) { return c.run.Preview(c.ctx, to) }, func(files []event.FileChange, err error) {
		r.loading, r.previewed, r.files, r.err = false, to, files, err
	})
}

func (r *rollback) press(k tea.KeyMsg) bool {
	switch name := k.String(); name {
	case "y", "Y":
		r.c.decide(event.Rollback{To: r.to})
		return true
	case "n", "N", "esc", "q":
		return true
	default:
		if by, rows := stride(name, 10), r.c.timeline; by != 0 {
			r.to = rows[clamp(slices.Index(rows, r.to)+by, 0, len(rows)-1)]
		}
		return false
	}
}

func (r *rollback) draw(width, height int) sheet {
	c, t := r.c, r.c.t
	at, verb := c.state.Checkpoint(r.to), "roll back"
	title := fmt.Sprintf("Roll back to %s (%s)?", at.Short(), c.checkpointName(at))
	if at.Undone {
		verb, title = "restore", fmt.Sprintf("Restore %s (%s)?", at.Short(), c.checkpointName(at))
	}
	if now := [3]int{r.to, c.state.Current, len(c.state.Checkpoints)}; r.listed != now {
		r.undone, r.restored = c.state.Undoing(r.to)
		r.listed = now
		slices.Reverse(r.undone)
	}
	checkpoints := func(heading string, list []*event.Checkpoint) section {
		return section{heading + " " + look.Plural(len(list), "checkpoint"), len(list), func(i int) string {
			return look.Spread("  "+t.Dim.On(list[i].Short())+" "+look.Join("  ", c.checkpointName(list[i]), t.Dim.On(summary(list[i]))), t.Lines(list[i].Added, list[i].Removed), width-2)
		}}
	}
	sections := []section{checkpoints("Takes back", r.undone), checkpoints("Brings back", r.restored)}

	var foot []string
	switch {
	case r.previewed != r.to:
		foot = []string{t.Dim.On("Looking at what would change…")}
	case r.err != nil:
		foot = look.Hang("", t.Bad, sentence(r.err), width-2)
	case len(r.files) == 0:
		foot = look.Hang("", "", "No file would change. ↓ tries an earlier checkpoint.", width-2)
	default:
		sections = append(sections, section{"Changes " + look.Plural(len(r.files), "file"), len(r.files), func(i int) string {
			f := r.files[i]
			return diff.Row(t, diff.File{Path: event.Printable(f.Path), Status: f.Status, Added: f.Added, Removed: f.Removed}, width-2)
		}})
	}
	if len(c.running) > 0 {
		foot = append(foot, t.Warn.On("Stops "+look.Plural(len(c.running), "running task")+"."))
	}
	foot = append(foot, look.Hang("", t.Dim, "All is saved first; u undoes it.", width-2)...)
	return sheet{
		title: title, lines: look.Indent(" ", append(share(t, sections, height-len(foot)), foot...)),
		hints: []hint{{"y", verb}, {"↑↓", "another checkpoint"}, {"n", "no"}},
	}
}

// section is a heading, which gives the count, over rows that may not all fit.
type section struct {
	heading string
	rows    int
	row     func(i int) string
}

// share draws the sections that have rows, each with a fair part of the height.
func share(t *look.Theme, sections []section, height int) (lines []string) {
	sections = slices.DeleteFunc(sections, func(s section) bool { return s.rows == 0 })
	for i, s := range sections {
		room := min((height-len(lines))/(len(sections)-i), 14)
		spaced := room > 3
		if spaced {
			room--
		}
		lines = append(lines, t.Bold.On(s.heading))
		shown := s.rows
		if shown >= room {
			shown = max(room-2, 0)
		}
		for row := range shown {
			lines = append(lines, s.row(row))
		}
		if shown > 0 && shown < s.rows {
			lines = append(lines, t.Dim.On(fmt.Sprintf("  and %d more", s.rows-shown)))
		}
		if spaced {
			lines = append(lines, "")
		}
	}
	return lines
}
