// Package transcript owns the document that a task's events make: Markdown as it streams, a line
// for each tool call and check, and what Ralph made of it. It keeps only the latest part
// in memory. Of Ralph it imports loop/event, loop/phrase, ui/look, ui/pager and ui/diff.
package transcript

import (
	"fmt"
	"slices"
	"time"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
	"ralph/ui/pager"
)

const (
	// maxBytesFollowing is how much a log holds while it follows its end.
	maxBytesFollowing = 1 << 20
	// maxBytesReading is more, so that what the user has scrolled to does not vanish under them.
	maxBytesReading = 12 << 20
	// maxBytesFromDisk is how much one Read brings in.
	maxBytesFromDisk = 4 << 20
	// blockOverhead stands for the memory of a block apart from its text.
	blockOverhead = 400
)

// Log is one task's transcript.
type Log struct {
	*pager.Pager
	// Partial says that earlier events may be on disk; Prepend brings them in.
	Partial bool

	theme   *look.Theme
	entries []entry // one for each block
	bytes   int

	eventTime    time.Time // of the event that is being added
	speaker      event.Role
	lastKind     blockKind
	paragraph    *paragraph       // the one that is being written, or nil
	runningCalls map[string]*call // by the id of a tool call, or by checkID
	refusals     phrase.Refusals

	prepended bool      // earlier output was brought in, so the user is reading
	readUntil time.Time // the disk can be ahead of the stream, whose events up to this time are repeats
}

// entry is what the log knows of a block.
type entry struct {
	time      time.Time
	iteration int // the one that the block begins, or 0
}

// blockKind decides the spacing: calls sit close to calls, and remarks to remarks.
type blockKind int

const (
	otherBlock blockKind = iota
	callBlock
	remarkBlock
)

// New makes an empty log.
func New(theme *look.Theme) *Log {
	return &Log{Pager: pager.New(theme, true), theme: theme, runningCalls: map[string]*call{}}
}

// Add appends an event. Those that mean nothing to a reader are left out.
func (l *Log) Add(e event.Event) {
	if !l.readUntil.IsZero() && !e.Time.After(l.readUntil) {
		return
	}
	l.addEvent(e)
	if l.Following() && !l.prepended {
		l.limitMemory(maxBytesFollowing)
	} else {
		l.limitMemory(maxBytesReading)
	}
}

func (l *Log) addEvent(e event.Event) {
	l.eventTime = e.Time
	l.refusals.Observe(e.Body)
	// The reviewer speaks while the checks run. Their rows go below its paragraph, which goes on.
	if open := l.paragraph; l.speaker == event.Reviewer && event.ComesBetweenPieces(e.Body) {
		defer func() { l.paragraph = open }()
	}
	switch body := e.Body.(type) {
	case event.Text:
		l.setSpeaker(body.Role)
		l.writeText(body.Delta, false)
	case event.Reasoning:
		l.setSpeaker(body.Role)
		l.writeText(body.Delta, true)
	case event.IterationStarted:
		l.stopRunningCalls()
		l.speaker = event.Executor
		l.addHeading(fmt.Sprintf("Iteration %d", body.Iteration), body.Model)
		l.entries[len(l.entries)-1].iteration = body.Iteration
	case event.IterationEnded, event.TaskEnded:
		l.stopRunningCalls()
		l.addRemark(remarkOn(l.theme, body))
	case event.Claimed:
		l.addClaim(body.Summary)
		for _, reply := range body.Replies {
			l.addRemark(remark{mark: l.theme.Accent.On("◆"), text: fmt.Sprintf("On comment %d: %s", reply.Comment, reply.Text)})
		}
	case event.Reviewed:
		l.addVerdict(body.Verdict)
	default:
		if wasCall := l.trackCall(body); !wasCall {
			l.addRemark(remarkOn(l.theme, body))
		}
	}
}

var speakerNames = map[event.Role]string{event.Executor: "Agent", event.Reviewer: "Reviewer", event.Planner: "Planner"}

// setSpeaker adds a heading where the reviewer or the planner takes over from the agent, and where it hands back.
func (l *Log) setSpeaker(role event.Role) {
	if l.speaker != "" && role != "" && role != l.speaker {
		l.addHeading(speakerNames[role], "")
	}
	l.speaker = role
}

func (l *Log) addHeading(title, note string) {
	theme := l.theme
	draw := func(width int) []string {
		heading := look.Join(" ", theme.Title.On(title), theme.Dim.On(note))
		return []string{theme.Rule(heading, width)}
	}
	l.addBlock(otherBlock, &pager.Block{Text: title, Gap: true, Draw: draw})
}

func (l *Log) addBlock(kind blockKind, b *pager.Block) {
	l.Append(b)
	l.entries = append(l.entries, entry{time: l.eventTime})
	l.bytes += blockOverhead + len(b.Text)
	l.lastKind = kind
	l.paragraph = nil
}

func (l *Log) setText(b *pager.Block, text string) {
	l.bytes += len(text) - len(b.Text)
	b.Text = text
	b.Redraw()
}

// limitMemory drops the oldest blocks. It goes well below the limit, so that it is not needed at every event.
func (l *Log) limitMemory(limit int) {
	if l.bytes <= limit {
		return
	}
	blocks := l.Blocks()
	dropped := len(blocks)
	l.bytes = 0
	for dropped > 0 && l.bytes < limit*3/4 {
		dropped--
		l.bytes += blockOverhead + len(blocks[dropped].Text)
	}
	l.Splice(dropped, nil)
	l.entries = slices.Clone(l.entries[dropped:])
	if dropped > 0 {
		l.Partial = true
	}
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
func Read(theme *look.Theme, events []event.Event, before time.Time) *Log {
	l := New(theme)
	for _, e := range events {
		if before.IsZero() || e.Time.Before(before) {
			l.addEvent(e)
			l.limitMemory(maxBytesFromDisk)
		}
	}
	return l
}

// Prepend puts before the log what is older than all it holds.
func (l *Log) Prepend(older *Log) {
	taken := len(older.entries)
	if len(l.entries) > 0 {
		for taken > 0 && !older.entries[taken-1].time.Before(l.Since()) {
			taken--
		}
	} else if taken > 0 {
		// An empty log goes on from where the older one ended.
		l.runningCalls = older.runningCalls
		l.speaker = older.speaker
		l.readUntil = older.eventTime
	}
	l.Splice(0, older.Blocks()[:taken])
	l.entries = slices.Concat(older.entries[:taken], l.entries)
	l.bytes += older.bytes
	l.Partial = older.Partial && taken > 0
	l.prepended = true
}

// ShowIteration scrolls to where an iteration begins, and reports whether the log holds it.
func (l *Log) ShowIteration(n int) bool {
	if n <= 0 {
		return false
	}
	i := slices.IndexFunc(l.entries, func(e entry) bool { return e.iteration == n })
	if i < 0 {
		return false
	}
	l.Show(l.Blocks()[i])
	return true
}
