package equip

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"
)

// stateFile is gob, since a file's name need not be the UTF-8 that JSON demands.
const stateFile = "equipped.gob"

// state is what a slot remembers from one call to the next.
type state struct {
	Records    map[string]record
	Submodules []string
	// Born is a moment before any tracked file was written into the workspace.
	Born time.Time

	changed bool
}

// record describes a copy, and the user's file as it was when the copy was made.
type record struct {
	Source, Copy stamp
	Link         string // the target that a link was given
	Dependencies string // the dependency folder that it is in, if any
	Digest       string // of the copy, if it is a small file outside those folders
	Ignored      bool
}

// stamp is enough to tell that a file has changed without reading it.
type stamp struct {
	Size int64
	Mode fs.FileMode
	Time int64 // in nanoseconds since 1970
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		// A folder's size and time change with its files, which have stamps of their own.
		return stamp{Mode: info.Mode()}
	}
	return stamp{Size: info.Size(), Mode: info.Mode(), Time: info.ModTime().UnixNano()}
}

// stampAt reports false if there is nothing at the path. It does not follow a link.
func stampAt(file string) (stamp, bool) {
	info, err := os.Lstat(file)
	if err != nil {
		return stamp{}, false
	}
	return stampOf(info), true
}

// loadState starts afresh if the stored state is missing or damaged. Every file is then compared or copied again.
func loadState(slot string) *state {
	stored, err := readState(slot)
	if err != nil {
		return &state{Records: map[string]record{}, Born: birthOf(slot)}
	}
	if stored.Records == nil {
		stored.Records = map[string]record{}
	}
	return stored
}

func readState(slot string) (*state, error) {
	file, err := os.Open(filepath.Join(slot, stateFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var stored state
	err = gob.NewDecoder(bufio.NewReader(file)).Decode(&stored)
	return &stored, err
}

// birthOf goes by the oldest entry of the slot. The folders above the workspace's root were made before the first checkout.
func birthOf(slot string) time.Time {
	oldest := time.Now()
	entries, _ := os.ReadDir(slot) // Without any, the workspace is taken to be new.
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && info.ModTime().Before(oldest) {
			oldest = info.ModTime()
		}
	}
	// Some disks and build tools count time in whole seconds, or in two.
	return oldest.Add(-5 * time.Second)
}

func (s *state) set(path string, r record) {
	s.Records[path] = r
	s.changed = true
}

func (s *state) forget(path string) {
	delete(s.Records, path)
	s.changed = true
}

func (s *state) save(slot string) error {
	if !s.changed {
		return nil
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(s); err != nil {
		return fmt.Errorf("encode the list of copied files: %w", err)
	}
	if err := atomic.WriteFile(filepath.Join(slot, stateFile), &data); err != nil {
		return fmt.Errorf("store the list of copied files: %w", err)
	}
	return nil
}
