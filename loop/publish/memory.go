package publish

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"ralph/loop/event"
	"ralph/loop/tracker"
)

// memory is what GitHub and the trackers should show, and what they were last told.
type memory struct {
	// Runs holds each run's branch by the run's id.
	Runs map[string]*branch `json:"runs"`
	// Tasks is by the tracker's name, then by the task's id.
	Tasks map[string]map[string]*record `json:"issues"`

	path  string
	saved []byte
}

// branch is what has been published of one run.
type branch struct {
	Name   string `json:"name"`
	Pushed string `json:"pushed,omitempty"`
	// ByPull stays set once a run had --pr, so that resuming without it closes no issue.
	ByPull bool `json:"byPull,omitempty"`
	Pull   pull `json:"pull,omitzero"`
	Fork   bool `json:"fork,omitempty"`
	// OffDefault says that the pull request's base is not the default branch, so merging it closes no issue.
	OffDefault bool `json:"offDefault,omitempty"`
}

// pull is the pull request as Ralph last left it. Digest is that of its receipt.
type pull struct {
	URL    string `json:"url"`
	Head   string `json:"head"`
	Digest string `json:"digest"`
	Draft  bool   `json:"draft"`
}

// record is how the work on a tracker's task stands, and what the tracker has been told of it.
type record struct {
	Run string `json:"run"`
	// Plan is the filter that found an issue on GitHub.
	Plan    string          `json:"plan"`
	Outcome tracker.Outcome `json:"outcome,omitempty"`
	// Landing is the run's checkpoint that finished it.
	Landing  int       `json:"landing,omitempty"`
	Finished time.Time `json:"finished,omitzero"`
	// Commit holds the finished work. It is "" under --no-commit.
	Commit string `json:"commit,omitempty"`
	Pushed bool   `json:"pushed,omitempty"`
	Title  string `json:"title,omitempty"`
	// These are for the tracker, and are kept until it has closed the task.
	Note    string `json:"note,omitempty"`
	Details string `json:"details,omitempty"`

	tracker.Told
}

func loadMemory(path string) (*memory, error) {
	m := &memory{Runs: map[string]*branch{}, Tasks: map[string]map[string]*record{}, path: path}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	}
	if err == nil {
		err = json.Unmarshal(data, m)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (%w): delete it, and Ralph forgets only what it has published and which open issues it has finished", path, err)
	}
	m.saved = data
	return m, nil
}

// save writes the file, unless it is up to date.
func (m *memory) save() error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	if bytes.Equal(data, m.saved) {
		return nil
	}
	if err := writePrivateFile(m.path, data); err != nil {
		return fmt.Errorf("cannot record what is published: %w", err)
	}
	m.saved = data
	return nil
}

func writePrivateFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// recordsOf returns a tracker's records, in a map that may be added to.
func (m *memory) recordsOf(trackerName string) map[string]*record {
	if m.Tasks[trackerName] == nil {
		m.Tasks[trackerName] = map[string]*record{}
	}
	return m.Tasks[trackerName]
}

// branchOf adds the run's branch if it is new.
func (m *memory) branchOf(run event.RunStarted) *branch {
	if m.Runs[run.Run] == nil {
		m.Runs[run.Run] = &branch{Name: run.Branch}
	}
	return m.Runs[run.Run]
}
