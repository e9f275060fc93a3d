package journal

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"

	"github.com/natefinch/atomic"

	"ralph/loop/event"
)

// foldEvery is how many events a reader may have to fold beyond the cache.
const foldEvery = 500

// Journal writes a run, and holds its state. The caller has the store's lock, and uses it from one goroutine at a time.
type Journal struct {
	run      Run
	fold     fold
	unfolded int // how many events have been written since the fold was last cached
	events   *os.File
	broken   error                  // the first write that failed
	open     map[string]*transcript // by task
}

// Open opens the run for writing.
func (r Run) Open() (*Journal, error) {
	f, err := r.fold()
	if err != nil {
		return nil, err
	}
	// A last line that a crash cut short would spoil the next one.
	if fileSize(r.Path(eventsFile)) > f.Offset {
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
		if err := j.writeChange(e); err != nil {
			return err
		}
	}
	switch e.Body.(type) {
	case event.ToolOutput, event.CheckOutput, event.PlanLoaded:
		return nil // The event that ends the tool or the check has its output, and the state has the plan.
	}
	return j.writeToTranscript(e)
}

// writeChange appends to the events that the state is folded from.
func (j *Journal) writeChange(e event.Event) error {
	n, err := writeLine(j.events, e)
	if err != nil {
		return err
	}
	j.fold.Offset += int64(n)
	j.unfolded++
	if j.unfolded >= foldEvery {
		j.saveFold()
	}
	return nil
}

// writeToTranscript keeps a task's transcript open from its first event until the task ends.
func (j *Journal) writeToTranscript(e event.Event) error {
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
		_ = atomic.WriteFile(j.run.Path(foldFile), &data) // Without the cache a reader only takes longer.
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
