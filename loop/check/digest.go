package check

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"ralph/loop/event"
)

// What a digest keeps, in bytes. A failure's cause is nearly always at the start,
// around the first lines that speak of failing, or at the end.
const (
	headSize   = 1000
	causeSize  = 3000
	tailSize   = 2000
	lineSize   = 400
	afterCause = 5 // lines
	showEvery  = 100 * time.Millisecond
)

// digest trims a check's output to what matters as it arrives, in constant memory.
type digest struct {
	show  func(tail string)
	shown time.Time

	partial    []byte
	lines      int
	kept, tail []line
	keptSize   int
	tailBytes  int
	following  int

	afterPass, inBlock bool // in TAP
}

type line struct {
	number int
	text   []byte
}

var (
	causes = [][]byte{
		[]byte("FAIL"), []byte("ailed"), []byte("ailure"), []byte("rror"), []byte("ERROR"), []byte("panic"), []byte("not ok"),
		[]byte("Traceback"), []byte("xception"), []byte("ssert"), []byte("✗"), []byte("✕"), []byte("✖"),
	}
	// How test runners begin and end a line about something that went well.
	quietStarts = bytes.Split([]byte("ok  |=== RUN|=== PAUSE|=== CONT|=== NAME|--- PASS|--- SKIP|PASS |✓|✔|?  |# Subtest:|duration_ms:|[STARTED]|[COMPLETED]"), []byte("|"))
	quietEnds   = [][]byte{[]byte(" ... ok"), []byte(" PASSED")}
	tapPass     = regexp.MustCompile(`^ok \d`)
	pytestPass  = regexp.MustCompile(`^\S+( \.+|::.* PASSED) +\[ *\d+%\]$`)
	// A frame of Node's own says nothing about the project.
	nodeFrame = regexp.MustCompile(`(^|\(|at |async )node:[\w/]+:\d+:\d+\)?( \{)?$`)
)

// quiet reports whether a line says nothing about a failure.
func (d *digest) quiet(line []byte) bool {
	afterPass := d.afterPass
	d.afterPass = bytes.HasPrefix(line, []byte("ok ")) && tapPass.Match(line)
	// TAP follows a result with a block of details, between --- and three dots.
	if d.inBlock || afterPass && string(line) == "---" {
		d.inBlock = string(line) != "..." && !bytes.HasPrefix(line, []byte("not ok"))
		return d.inBlock || string(line) == "..."
	}
	return len(line) == 0 || d.afterPass || string(line) == "PASS" ||
		slices.ContainsFunc(quietStarts, func(s []byte) bool { return bytes.HasPrefix(line, s) }) ||
		slices.ContainsFunc(quietEnds, func(s []byte) bool { return bytes.HasSuffix(line, s) }) ||
		bytes.HasSuffix(line, []byte("%]")) && pytestPass.Match(line) ||
		bytes.Contains(line, []byte("node:")) && nodeFrame.Match(line)
}

func (d *digest) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		// A progress bar writes its line over and over, and only the last counts.
		if i := bytes.LastIndexByte(bytes.TrimRight(piece, "\r\n"), '\r'); i >= 0 {
			d.partial, piece = d.partial[:0], piece[i+1:]
		}
		d.partial = append(d.partial, piece[:min(len(piece), max(lineSize+1-len(d.partial), 0))]...)
		if piece[len(piece)-1] == '\n' {
			d.endLine()
		}
	}
	if time.Since(d.shown) >= showEvery && len(d.tail) > 0 {
		d.shown = time.Now()
		d.show(render(d.tail, d.tail[0].number-1))
	}
	return len(p), nil
}

func (d *digest) endLine() {
	text := bytes.TrimRight(d.partial, " \r\n")
	cut := len(d.partial) > lineSize
	d.partial = d.partial[:0]
	if bytes.IndexByte(text, '\x1b') >= 0 {
		text = []byte(event.Printable(string(text)))
	}
	if d.quiet(bytes.TrimLeft(text, " \t")) {
		return
	}
	if text = bytes.Clone(text); cut {
		// Between words, so that no secret is split past masking.
		text = append(text[:bytes.LastIndexAny(text, " ,;\"")+1], "…"...)
	}
	d.lines++
	l := line{d.lines, text}
	if d.keptSize < headSize+causeSize {
		if slices.ContainsFunc(causes, func(s []byte) bool { return bytes.Contains(text, s) }) {
			d.following = afterCause + 1
		}
		if d.following > 0 || d.keptSize < headSize {
			d.kept, d.keptSize, d.following = append(d.kept, l), d.keptSize+len(text)+1, d.following-1
		}
	}
	d.tail, d.tailBytes = append(d.tail, l), d.tailBytes+len(text)+1
	for d.tailBytes > tailSize {
		d.tail, d.tailBytes = d.tail[1:], d.tailBytes-len(d.tail[0].text)-1
	}
}

func (d *digest) String() string {
	d.endLine()
	return render(slices.Concat(d.kept, d.tail), 0)
}

// render writes the lines after a number, each once, and says where some are left out.
func render(lines []line, after int) string {
	var b strings.Builder
	for _, l := range lines {
		if l.number <= after {
			continue
		}
		if gap := l.number - after - 1; gap > 0 {
			fmt.Fprintf(&b, "[%d lines left out]\n", gap)
		}
		b.Write(l.text)
		b.WriteByte('\n')
		after = l.number
	}
	return event.Printable(b.String())
}

// Trim cuts other output, such as a hook's, the way a check's is cut.
func Trim(output string) string {
	d := digest{show: func(string) {}}
	_, _ = d.Write([]byte(output)) // it takes everything
	return d.String()
}
