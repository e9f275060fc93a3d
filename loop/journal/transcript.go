package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"strings"

	"ralph/loop/event"
)

func (r Run) transcriptPath(task string) string {
	// A task's id comes from the plan, and may hold characters that a file's name cannot.
	sum := sha256.Sum256([]byte(task))
	return r.Path("transcript-" + hex.EncodeToString(sum[:8]) + ".jsonl")
}

// Transcript reads a task's events, or with "" the run's own; of a long one, the last few megabytes.
func (r Run) Transcript(task string) (events []event.Event, err error) {
	path := r.transcriptPath(task)
	start := max(fileSize(path)-transcriptLimit, 0)
	_, err = scan(path, start, skipDamage, func(e event.Event) { events = append(events, e) })
	return events, err
}

// transcript gathers streamed text into lines, which keeps its file small.
type transcript struct {
	file    *os.File
	pending event.Event
}

// openTranscript ends a line that a crash cut short, which would take the next one with it.
func openTranscript(path string) (*os.File, error) {
	file, err := appendTo(path)
	if err != nil {
		return nil, err
	}
	var last [1]byte
	n, _ := file.ReadAt(last[:], fileSize(path)-1) // An empty file has no last byte.
	if n == 1 && last[0] != '\n' {
		if _, err := file.WriteString("\n"); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return file, nil
}

// add writes an event, but holds streamed text back until it has a line's end or a kilobyte.
func (t *transcript) add(e event.Event) error {
	if joined, ok := event.Join(t.pending.Body, e.Body); ok {
		t.pending.Body = joined
	} else {
		if err := t.flush(); err != nil {
			return err
		}
		t.pending = e
	}
	text, streamed := event.Delta(t.pending.Body)
	if streamed && len(text) < 1<<10 && !strings.Contains(text, "\n") {
		return nil
	}
	return t.flush()
}

func (t *transcript) flush() (err error) {
	if t.pending.Body != nil {
		_, err = writeLine(t.file, t.pending)
	}
	t.pending = event.Event{}
	return err
}
