package journal

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/natefinch/atomic"

	"ralph/loop/event"
)

// foldEvery is how many events a reader may have to fold beyond the cache.
const foldEvery = 500

// Journal writes a run, and holds its state. The caller has the store's lock, and uses it from one goroutine at a time.
type Journal struct {
	run      Run
	fold     fold
	unfolded int
	events   *os.File
	broken   error
	open     map[string]*transcript
}

// transcript gathers streamed text into lines, which keeps its file small.
type transcript struct {
	file    *os.File
	pending event.Event
}

// Open opens the run for writing.
func (r Run) Open() (*Journal, error) {
	f, err := r.fold()
	if err != nil {
		return nil, err
	}
	if size(r.Path(eventsFile)) > f.Offset {
		if err := os.Truncate(r.Path(eventsFile), f.Offset); err != nil {
			return nil, err
		}
	}
	events, err := appendTo(r.Path(eventsFile))
	if err != nil {
		return nil, err
	}
	return &Journal{run: r, fold: f, events: events, open: map[string]*transcript{}}, nil
}

func appendTo(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}

// openTranscript ends a line that a crash cut short, which would take the next one with it.
func openTranscript(path string) (*os.File, error) {
	file, err := appendTo(path)
	if err != nil {
		return nil, err
	}
	var last [1]byte
	if n, _ := file.ReadAt(last[:], size(path)-1); n == 1 && last[0] != '\n' { // an empty file has no last byte
		if _, err := file.WriteString("\n"); err != nil {
			return nil, errors.Join(err, file.Close())
		}
	}
	return file, nil
}

// State is the fold of all that was appended.
func (j *Journal) State() *event.State { return &j.fold.State }

// Append folds an event in and writes it. Once a write has failed nothing more is written,
// so that what is on disk is always the run up to some moment, as after a crash.
func (j *Journal) Append(e event.Event) error {
	j.fold.State.Apply(e)
	if j.broken == nil {
		if err := j.write(e); err != nil {
			j.broken = fmt.Errorf("the run cannot be saved: %w", err)
		}
	}
	return j.broken
}

func (j *Journal) write(e event.Event) error {
	if e.ChangesState() {
		n, err := writeLine(j.events, e)
		if err != nil {
			return err
		}
		j.fold.Offset += int64(n)
		if j.unfolded++; j.unfolded >= foldEvery {
			j.saveFold()
		}
	}
	switch e.Body.(type) {
	case event.ToolOutput, event.CheckOutput, event.PlanLoaded: // what follows, or the state, says it all
		return nil
	}
	t := j.open[e.Task]
	if t == nil {
		file, err := openTranscript(j.run.transcriptPath(e.Task))
		if err != nil {
			return err
		}
		t = &transcript{file: file}
		j.open[e.Task] = t
	}
	err := t.add(e)
	if _, ended := e.Body.(event.TaskEnded); ended {
		delete(j.open, e.Task)
		return errors.Join(err, t.file.Close())
	}
	return err
}

func writeLine(file *os.File, e event.Event) (int, error) {
	line, err := e.MarshalJSON()
	if err != nil {
		return 0, err
	}
	return file.Write(append(line, '\n'))
}

func (t *transcript) add(e event.Event) error {
	if joined, ok := event.Join(t.pending.Body, e.Body); ok {
		t.pending.Body = joined
	} else if err := t.flush(); err != nil {
		return err
	} else {
		t.pending = e
	}
	if delta, streamed := event.Delta(t.pending.Body); streamed && len(delta) < 1<<10 && !strings.Contains(delta, "\n") {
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

// Flush writes the text that a task's transcript still holds.
func (j *Journal) Flush(task string) error {
	if t := j.open[task]; t != nil {
		return t.flush()
	}
	return nil
}

func (j *Journal) saveFold() {
	j.unfolded = 0
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(j.fold) == nil {
		_ = atomic.WriteFile(j.run.Path(foldFile), &data) // it is only a cache
	}
}

// Close writes what is pending.
func (j *Journal) Close() error {
	if j.broken == nil && j.unfolded > 0 {
		j.saveFold()
	}
	err := j.events.Close()
	for _, t := range j.open {
		err = errors.Join(err, t.flush(), t.file.Close())
	}
	return err
}
