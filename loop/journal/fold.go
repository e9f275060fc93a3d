package journal

import (
	"bufio"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"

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

// fold reads the run's state: the cached fold, and then the events that came after it.
func (r Run) fold() (fold, error) {
	folded := r.cachedFold()
	end, err := scan(r.Path(eventsFile), folded.Offset, failOnDamage, folded.State.Apply)
	folded.Offset = end
	return folded, err
}

// cachedFold is the fold that was last saved, or an empty one if that is missing, damaged or from another release.
func (r Run) cachedFold() fold {
	empty := fold{Build: build}
	file, err := os.Open(r.Path(foldFile))
	if err != nil {
		return empty
	}
	defer file.Close()
	var cached fold
	if err := gob.NewDecoder(bufio.NewReader(file)).Decode(&cached); err != nil {
		return empty
	}
	if cached.Build != build || cached.Offset > fileSize(r.Path(eventsFile)) {
		return empty
	}
	return cached
}

// fileSize is zero for a file that is not there.
func fileSize(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

// damagePolicy says what scan does about a line that is not an event.
type damagePolicy int

const (
	failOnDamage damagePolicy = iota
	skipDamage
)

// scan reads a file's whole lines from an offset on, and returns where they end.
// It leaves out a last line without its newline, which a crash or a full disk has cut short.
func scan(path string, offset int64, policy damagePolicy, each func(event.Event)) (int64, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return offset, nil
	}
	if err != nil {
		return offset, fmt.Errorf("read the stored run: %w", err)
	}
	defer file.Close()
	lines := bufio.NewReaderSize(io.NewSectionReader(file, offset, 1<<62), 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return offset, nil
		}
		if err != nil {
			return offset, fmt.Errorf("read the stored run: %w", err)
		}
		var e event.Event
		err = e.UnmarshalJSON(line)
		if err != nil && policy == failOnDamage {
			return offset, fmt.Errorf("%s is damaged at byte %d (%w): move its folder away to start anew; the branch and refs/ralph keep the work", path, offset, err)
		}
		if err == nil {
			each(e)
		}
		offset += int64(len(line))
	}
}
