package journal

import (
	"bufio"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"

	"ralph/loop/event"
)

const (
	eventsFile = "events.jsonl"
	// foldFile spares a reader the fold of a long run. It is a cache: without it the events say the same.
	foldFile = "fold.gob"
	// transcriptLimit is how much of a transcript's end is read.
	transcriptLimit = 4 << 20
)

// fold is a state, and how many bytes of the events it stands for.
type fold struct {
	Build  [sha256.Size]byte
	Offset int64
	State  event.State
}

// build tells this Ralph from other releases, which may fold the same events into another state.
var build = func() (sum [sha256.Size]byte) {
	if info, ok := debug.ReadBuildInfo(); ok {
		sum = sha256.Sum256([]byte(info.String()))
	}
	return sum
}()

// State reads where the run stands. It is safe beside a live run.
func (r Run) State() (event.State, error) {
	f, err := r.fold()
	return f.State, err
}

func (r Run) fold() (f fold, err error) {
	if file, err := os.Open(r.Path(foldFile)); err == nil {
		defer file.Close()
		err = gob.NewDecoder(bufio.NewReader(file)).Decode(&f)
		if err != nil || f.Build != build || f.Offset > size(r.Path(eventsFile)) {
			f = fold{}
		}
	}
	f.Build = build
	f.Offset, err = scan(r.Path(eventsFile), f.Offset, false, f.State.Apply)
	return f, err
}

func size(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

// scan reads a file's whole lines from an offset on, and returns where they end.
// A last line without its newline is one that a crash, or a full disk, cut short.
// Where damage is tolerable, as in a transcript, other such lines are passed over too.
func scan(path string, offset int64, tolerant bool, each func(event.Event)) (int64, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return offset, nil
	} else if err != nil {
		return offset, err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(io.NewSectionReader(file, offset, 1<<62), 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return offset, nil
		} else if err != nil {
			return offset, err
		}
		var e event.Event
		if err := e.UnmarshalJSON(line); err == nil {
			each(e)
		} else if !tolerant {
			return offset, fmt.Errorf("%s is damaged at byte %d (%w): move its folder away to start anew; the branch and refs/ralph keep the work", path, offset, err)
		}
		offset += int64(len(line))
	}
}

func (r Run) transcriptPath(task string) string {
	// An id is the plan's text, and no name for a file.
	sum := sha256.Sum256([]byte(task))
	return r.Path("transcript-" + hex.EncodeToString(sum[:8]) + ".jsonl")
}

// Transcript reads a task's events, or with "" the run's own; of a long one, the last few megabytes.
func (r Run) Transcript(task string) (events []event.Event, err error) {
	path := r.transcriptPath(task)
	_, err = scan(path, max(size(path)-transcriptLimit, 0), true, func(e event.Event) { events = append(events, e) })
	return events, err
}

// Follower reads a run that another process is writing.
type Follower struct {
	run     Run
	offset  int64
	offsets map[string]int64 // into the transcripts of the tasks that have run meanwhile
}

// Follow starts reading at the run's present state.
func (r Run) Follow() (*Follower, event.State, error) {
	f, err := r.fold()
	if err != nil {
		return nil, event.State{}, err
	}
	follower := &Follower{r, f.Offset, map[string]int64{"": size(r.transcriptPath(""))}}
	for _, t := range f.State.Tasks {
		if t.Status == event.Running {
			follower.offsets[t.ID] = size(r.transcriptPath(t.ID))
		}
	}
	return follower, f.State, nil
}

// Next returns the events since the last call.
func (f *Follower) Next() (events []event.Event, err error) {
	var since event.Event
	f.offset, err = scan(f.run.Path(eventsFile), f.offset, false, func(e event.Event) { events = append(events, e) })
	if len(events) > 0 {
		since = events[0]
	}
	for _, e := range events {
		if _, known := f.offsets[e.Task]; !known {
			f.offsets[e.Task] = -1
		}
	}
	for task, offset := range f.offsets {
		// An earlier attempt's output is in the same file, and is not news.
		next, scanErr := scan(f.run.transcriptPath(task), max(offset, 0), true, func(e event.Event) {
			if !e.ChangesState() && (offset >= 0 || !e.Time.Before(since.Time)) {
				events = append(events, e)
			}
		})
		f.offsets[task], err = next, errors.Join(err, scanErr)
	}
	slices.SortStableFunc(events, func(a, b event.Event) int { return a.Time.Compare(b.Time) })
	return events, err
}
