package check

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"ralph/loop/event"
)

// What is kept of a check's output, in bytes. A failure's cause is nearly always at the start,
// around the first lines that speak of failing, or at the end.
const (
	headSize  = 1000
	causeSize = 3000
	tailSize  = 2000
	lineSize  = 400
)

const (
	linesAfterCause = 5
	showEvery       = 100 * time.Millisecond
)

// Trim cuts other output, such as a hook's, the way a check's is cut.
func Trim(output string) string {
	t := trimmer{show: func(string) {}}
	// A trimmer's Write never fails.
	_, _ = t.Write([]byte(output))
	return t.String()
}

// trimmer cuts a check's output down to what matters as it arrives, in constant memory.
type trimmer struct {
	// show is given the latest lines, at most once in showEvery.
	show    func(tail string)
	shownAt time.Time

	noise noiseFilter
	// partial is the start of the line that has not ended yet.
	partial   []byte
	lineCount int
	// head has the first lines, and those around the first failures. tail has the latest.
	head, tail lineBuffer
	// linesToKeep counts down the lines after one that speaks of a failure.
	linesToKeep int
}

type outputLine struct {
	number int
	text   []byte
}

// lineBuffer is some lines and their size in bytes.
type lineBuffer struct {
	lines []outputLine
	size  int
}

func (b *lineBuffer) add(l outputLine) {
	b.lines = append(b.lines, l)
	b.size += len(l.text) + 1
}

func (b *lineBuffer) dropOldest() {
	b.size -= len(b.lines[0].text) + 1
	b.lines = b.lines[1:]
}

func (t *trimmer) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		t.addPiece(piece)
	}
	if time.Since(t.shownAt) >= showEvery && len(t.tail.lines) > 0 {
		t.shownAt = time.Now()
		t.show(renderLines(t.tail.lines, t.tail.lines[0].number-1))
	}
	return len(p), nil
}

// addPiece takes a line, or a part of one.
func (t *trimmer) addPiece(piece []byte) {
	// A progress bar writes its line over and over, and only the last counts.
	if i := bytes.LastIndexByte(bytes.TrimRight(piece, "\r\n"), '\r'); i >= 0 {
		t.partial = t.partial[:0]
		piece = piece[i+1:]
	}
	// One byte past lineSize is kept, to show that the line was cut.
	room := max(lineSize+1-len(t.partial), 0)
	t.partial = append(t.partial, piece[:min(len(piece), room)]...)
	if bytes.HasSuffix(piece, []byte("\n")) {
		t.endLine()
	}
}

func (t *trimmer) endLine() {
	text := bytes.TrimRight(t.partial, " \r\n")
	wasCut := len(t.partial) > lineSize
	t.partial = t.partial[:0]
	if bytes.IndexByte(text, '\x1b') >= 0 {
		text = []byte(event.Printable(string(text)))
	}
	if t.noise.isNoise(bytes.TrimLeft(text, " \t")) {
		return
	}
	text = bytes.Clone(text)
	if wasCut {
		// The cut goes between words, because half a secret would not be recognised and masked.
		lastGap := bytes.LastIndexAny(text, " ,;\"")
		text = append(text[:lastGap+1], "…"...)
	}
	t.lineCount++
	l := outputLine{number: t.lineCount, text: text}
	t.offerToHead(l)
	t.tail.add(l)
	for t.tail.size > tailSize {
		t.tail.dropOldest()
	}
}

func (t *trimmer) offerToHead(l outputLine) {
	if t.head.size >= headSize+causeSize {
		return
	}
	if speaksOfFailure(l.text) {
		t.linesToKeep = linesAfterCause + 1
	}
	if t.linesToKeep > 0 || t.head.size < headSize {
		t.head.add(l)
		t.linesToKeep--
	}
}

// String ends the output, and returns what is kept of it.
func (t *trimmer) String() string {
	t.endLine()
	return renderLines(slices.Concat(t.head.lines, t.tail.lines), 0)
}

// renderLines writes the lines after a number, each once, and says where some are left out.
func renderLines(lines []outputLine, after int) string {
	var out strings.Builder
	for _, l := range lines {
		if l.number <= after {
			continue
		}
		if gap := l.number - after - 1; gap > 0 {
			fmt.Fprintf(&out, "[%d lines left out]\n", gap)
		}
		out.Write(l.text)
		out.WriteByte('\n')
		after = l.number
	}
	return event.Printable(out.String())
}
