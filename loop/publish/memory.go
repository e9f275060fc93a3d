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

// branch is what has been published of one run.
type branch struct {
	Name   string `json:"name"`
	Pushed string `json:"pushed,omitempty"`
	// ByPull stays set once a run had --pr, so that resuming without it closes no issue.
	ByPull bool `json:"byPull,omitempty"`
	Pull   pull `json:"pull,omitzero"`
	Fork   bool `json:"fork,omitempty"`
}

// pull is the pull request as Ralph last left it. Digest is that of its receipt.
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

// issue is how the work on an issue stands, and what GitHub has been told of it.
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

	Label   remoteFact `json:"label,omitempty"`
	Closed  remoteFact `json:"closed,omitempty"`
	Comment int64      `json:"comment,omitempty"`
	Digest  string     `json:"digest,omitempty"`
	Gone    bool       `json:"gone,omitempty"`
}

// remoteFact is whether something, such as a label, is set on GitHub.
type remoteFact string

const (
	no  remoteFact = ""
	yes remoteFact = "yes"
	// perhaps is stored before a request, since Ralph may die before the reply.
	perhaps remoteFact = "perhaps"
)

func loadMemory(path string) (*memory, error) {
	m := &memory{Runs: map[string]*branch{}, Issues: map[string]map[int]*issue{}, path: path}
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

// issuesOf returns a repository's issues, in a map that may be added to.
func (m *memory) issuesOf(repo string) map[int]*issue {
	if m.Issues[repo] == nil {
		m.Issues[repo] = map[int]*issue{}
	}
	return m.Issues[repo]
}

// branchOf adds the run's branch if it is new.
func (m *memory) branchOf(run event.RunStarted) *branch {
	if m.Runs[run.Run] == nil {
		m.Runs[run.Run] = &branch{Name: run.Branch}
	}
	return m.Runs[run.Run]
}

// syncFact brings one fact on GitHub to what is wanted, if it may differ.
func (m *memory) syncFact(fact *remoteFact, want bool, request func() error) error {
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
	if err := request(); err != nil {
		return err
	}
	*fact = goal
	return nil
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
