// Package transcript turns a task's events into a document: Markdown as it streams, a line
// for each tool call and check, and what Ralph made of it. It keeps only the latest part
// in memory. Of Ralph it imports loop/event, ui/look, ui/pager and ui/diff.
package transcript

import (
	"slices"
	"time"

	"ralph/loop/event"
	"ralph/ui/look"
	"ralph/ui/pager"
)

const (
	// keptFollowing is how many bytes a log holds while it follows the tail.
	keptFollowing = 1 << 20
	// keptReading is more, so that what the user has scrolled to does not vanish under them.
	keptReading = 12 << 20
	// keptFromDisk is how much one Read brings in.
	keptFromDisk = 4 << 20
	// blockCost stands for the memory of a block apart from its text.
	blockCost = 400
)

// Log is one task's transcript.
type Log struct {
	*pager.Pager
	// Partial says that earlier events may be on disk; Prepend brings them in.
	Partial bool

	theme   *look.Theme
	entries []entry // one for each block
	size    int
	now     time.Time // of the event being added
	role    event.Role
	prose   *prose
	calls   map[string]*call

	wanted    bool      // earlier output was brought in, so the user is reading
	readUntil time.Time // the disk can be ahead of the stream, whose events up to this are repeats

	inRows, inRemarks bool // what the last block was, since those of a kind sit close together
}

type entry struct {
	time      time.Time
	iteration int // that it begins
}

// New makes an empty log.
func New(t *look.Theme) *Log {
	return &Log{Pager: pager.New(t, true), theme: t, calls: map[string]*call{}}
}

// Add appends an event. Those that mean nothing to a reader are left out.
func (l *Log) Add(e event.Event) {
	if !l.readUntil.IsZero() && !e.Time.After(l.readUntil) {
		return
	}
	l.add(e)
	if l.Following() && !l.wanted {
		l.keep(keptFollowing)
	} else {
		l.keep(keptReading)
	}
}

func (l *Log) keep(limit int) {
	if l.size > limit {
		l.trim(limit * 3 / 4)
	}
}

func (l *Log) add(e event.Event) {
	l.now = e.Time
	switch b := e.Body.(type) {
	case event.Text:
		l.speaks(b.Role)
		l.write(b.Delta, false)
	case event.Reasoning:
		l.speaks(b.Role)
		l.write(b.Delta, true)
	case event.IterationStarted:
		l.abandon()
		l.role = event.Executor
		l.heading(iterationTitle(b.Iteration), b.Model)
		l.entries[len(l.entries)-1].iteration = b.Iteration
	case event.IterationEnded, event.TaskEnded:
		l.abandon()
		l.remark(b)
	default:
		if !l.track(b) {
			l.remark(b)
		}
	}
}

func (l *Log) append(b *pager.Block) {
	l.Append(b)
	l.entries = append(l.entries, entry{time: l.now})
	l.size += blockCost + len(b.Text)
	l.prose, l.inRows, l.inRemarks = nil, false, false
}

func (l *Log) setText(b *pager.Block, text string) {
	l.size += len(text) - len(b.Text)
	b.Text = text
	b.Redraw()
}

func (l *Log) trim(to int) {
	blocks := l.Blocks()
	n := len(blocks)
	for l.size = 0; n > 0 && l.size < to; n-- {
		l.size += blockCost + len(blocks[n-1].Text)
	}
	l.Splice(n, nil)
	l.entries, l.Partial = slices.Clone(l.entries[n:]), l.Partial || n > 0
}

// Since is the time of the oldest thing that the log holds, or zero if it is empty.
func (l *Log) Since() time.Time {
	if len(l.entries) == 0 {
		return time.Time{}
	}
	return l.entries[0].time
}

// Read makes a log of the latest events before a time, or of the latest of all if that is zero.
// It draws nothing, so it may run beside the goroutine that does.
func Read(t *look.Theme, events []event.Event, before time.Time) *Log {
	l := New(t)
	for _, e := range events {
		if before.IsZero() || e.Time.Before(before) {
			l.add(e)
			l.keep(keptFromDisk)
		}
	}
	return l
}

// Prepend puts before the log what is older than all it holds.
func (l *Log) Prepend(older *Log) {
	n := len(older.entries)
	if n > 0 && len(l.entries) == 0 {
		l.calls, l.role, l.readUntil = older.calls, older.role, older.now
	}
	for n > 0 && len(l.entries) > 0 && !older.entries[n-1].time.Before(l.Since()) {
		n--
	}
	l.Splice(0, older.Blocks()[:n])
	l.entries, l.size = append(older.entries[:n], l.entries...), l.size+older.size
	l.Partial, l.wanted = older.Partial && n > 0, true
}

// ShowIteration scrolls to where an iteration begins, and reports whether the log holds it.
func (l *Log) ShowIteration(n int) bool {
	i := slices.IndexFunc(l.entries, func(e entry) bool { return e.iteration == n })
	return n > 0 && i >= 0 && l.Show(func(b *pager.Block) bool { return b == l.Blocks()[i] })
}
