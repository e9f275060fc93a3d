package publish

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"ralph/loop/event"
)

// memory is what GitHub should show, and what it was last told.
type memory struct {
	// Runs holds each run's branch by the run's id.
	Runs map[string]*branch `json:"runs"`
	// Issues is by repository, then by number.
	Issues map[string]map[int]*issue `json:"issues"`

	path  string
	saved []byte
}

type branch struct {
	Name   string `json:"name"`
	Pushed string `json:"pushed,omitempty"`
	// ByPull stays set once a run had --pr, so that resuming without it closes no issue.
	ByPull bool `json:"byPull,omitempty"`
	Pull   pull `json:"pull,omitzero"`
	Fork   bool `json:"fork,omitempty"`
}

type pull struct {
	URL    string `json:"url"`
	Head   string `json:"head"`
	Digest string `json:"digest"`
	Draft  bool   `json:"draft"`
}

// outcome is how the work on an issue stands.
type outcome string

const (
	finished outcome = "finished"
	failed   outcome = "failed"
	undone   outcome = "undone"
)

type issue struct {
	Run     string  `json:"run"`
	Plan    string  `json:"plan"`
	Outcome outcome `json:"outcome,omitempty"`
	// Landing is the run's checkpoint that finished it, and Outdated one after which a person asked for more.
	Landing  int       `json:"landing,omitempty"`
	Outdated int       `json:"outdated,omitempty"`
	Finished time.Time `json:"finished,omitzero"`
	// Commit holds the finished work. It is "" under --no-commit.
	Commit string `json:"commit,omitempty"`
	Pushed bool   `json:"pushed,omitempty"`
	// Details are the comment below its first line, until the issue is closed.
	Details string `json:"details,omitempty"`

	Label   told   `json:"label,omitempty"`
	Closed  told   `json:"closed,omitempty"`
	Comment int64  `json:"comment,omitempty"`
	Digest  string `json:"digest,omitempty"`
	Gone    bool   `json:"gone,omitempty"`
}

// told is what GitHub has of a change.
type told string

const (
	no  told = ""
	yes told = "yes"
	// perhaps is stored before a request, since Ralph may die before the reply.
	perhaps told = "perhaps"
)

func recall(path string) (*memory, error) {
	m := &memory{Runs: map[string]*branch{}, Issues: map[string]map[int]*issue{}, path: path}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return m, nil
	}
	if err == nil {
		m.saved, err = data, json.Unmarshal(data, m)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s (%w): delete it, and Ralph forgets only what it has published and which open issues it has finished", path, err)
	}
	return m, nil
}

func (m *memory) save() error {
	data, err := json.Marshal(m)
	if err != nil || bytes.Equal(data, m.saved) {
		return err
	}
	if err = os.MkdirAll(filepath.Dir(m.path), 0o700); err == nil {
		err = atomic.WriteFile(m.path, bytes.NewReader(data))
	}
	if err != nil {
		return fmt.Errorf("cannot record what is published: %w", err)
	}
	m.saved = data
	return nil
}

func (m *memory) branch(run event.RunStarted) *branch {
	if m.Runs[run.Run] == nil {
		m.Runs[run.Run] = &branch{Name: run.Branch}
	}
	return m.Runs[run.Run]
}

// set brings one fact on GitHub to what is wanted, if it may differ.
func (m *memory) set(fact *told, want bool, request func(bool) error) error {
	goal := no
	if want {
		goal = yes
	}
	if *fact == goal {
		return nil
	}
	*fact = perhaps
	if err := m.save(); err != nil {
		return err
	}
	if err := request(want); err != nil {
		return err
	}
	*fact = goal
	return nil
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
