// Package journal keeps runs on disk, in the git directory, where they need no .gitignore and
// cannot be committed. A run's state is the fold of its events; transcripts are kept apart from it.
// It imports loop/event.
package journal

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// Version is the format of a stored run. A change to it comes with a migration.
const Version = 1

// Store is the runs of one work tree.
type Store struct {
	dir      string // shared by the repository's work trees, so that a run outlives the one it was made in
	own      string
	workTree string
}

// At is the store of the work tree with these git directories.
func At(gitDir, commonDir string) Store {
	name, _ := filepath.Rel(commonDir, gitDir) // both are absolute
	return Store{filepath.Join(commonDir, "ralph", "runs"), filepath.Join(gitDir, "ralph"), filepath.ToSlash(name)}
}

// File is the place for a file of this work tree's that belongs to no run.
func (s Store) File(name string) string { return filepath.Join(s.own, name) }

// ErrBusy says that another Ralph has the work tree.
var ErrBusy = errors.New("another Ralph is running in this work tree: watch it with `ralph`, or stop it first")

// Lock takes the work tree for this process. The system gives it back however the process ends.
func (s Store) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(s.own, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.File("lock"))
	// Busy holds the lock for an instant, which must not look like a run.
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	if ok, err := lock.TryLockContext(ctx, 10*time.Millisecond); !ok && ctx.Err() != nil {
		return nil, ErrBusy
	} else if !ok {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Busy reports whether a Ralph has the work tree. It writes nothing.
func (s Store) Busy() bool {
	lock := flock.New(s.File("lock"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Run is a stored run: which plan, on which branch.
type Run struct {
	Version  int    `json:"version"`
	ID       string `json:"id"`
	WorkTree string `json:"workTree"`
	Branch   string `json:"branch"`
	Dir      string `json:"dir,omitempty"` // where it was started, from the root
	Source   Source `json:"source"`
	Named    string `json:"named,omitempty"` // the branch that the plan asked for
	Redo     bool   `json:"redo,omitempty"`
	// Args is the command line that it was last started with, so that it can be resumed without being typed again.
	Args []string `json:"args,omitempty"`

	Touched time.Time `json:"-"`
	path    string
}

// Source is enough to read a run's plan again.
type Source struct {
	Paths  []string `json:"paths,omitempty"` // from the root; more than one once a task has moved the plan
	Text   string   `json:"text,omitempty"`
	GitHub *Issues  `json:"github,omitempty"`
	Format string   `json:"format,omitempty"`
}

// Issues says which issues are the plan.
type Issues struct {
	Repo      string `json:"repo,omitempty"`
	Label     string `json:"label,omitempty"`
	Milestone string `json:"milestone,omitempty"`
	Assignee  string `json:"assignee,omitempty"`
	Numbers   []int  `json:"numbers,omitempty"`
}

// Same reports whether the other source names this plan, as it is or as it was before a task moved it.
func (s Source) Same(other Source) bool {
	if len(other.Paths) > 0 {
		return slices.Contains(s.Paths, other.Paths[0])
	}
	return len(s.Paths) == 0 && s.Text == other.Text && reflect.DeepEqual(s.GitHub, other.GitHub)
}

// Path is the place of one of the run's files.
func (r Run) Path(name string) string { return filepath.Join(r.path, name) }

// New names a run, and stores nothing yet.
func (s Store) New(branch, dir string, source Source) Run {
	id := time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
	return Run{Version: Version, ID: id, WorkTree: s.workTree, Branch: branch, Dir: dir, Source: source, path: filepath.Join(s.dir, id)}
}

// Save stores the run's description.
func (r Run) Save() error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err = errors.Join(err, os.MkdirAll(r.path, 0o700)); err != nil {
		return err
	}
	return atomic.WriteFile(r.Path("run.json"), bytes.NewReader(data))
}

// Remove deletes all that is stored of the run.
func (r Run) Remove() error { return os.RemoveAll(r.path) }

// Size is the bytes that are stored of the run.
func (r Run) Size() (size int64) {
	_ = filepath.WalkDir(r.path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil // it is only a figure to show
	})
	return size
}

// Runs lists this work tree's runs, the one last worked on first.
func (s Store) Runs() (runs []Run, err error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		r := Run{path: filepath.Join(s.dir, entry.Name())}
		events, err := os.Stat(r.Path(eventsFile))
		if err != nil || events.Size() == 0 {
			continue // it died before its first event
		}
		data, err := os.ReadFile(r.Path("run.json"))
		if err == nil {
			err = json.Unmarshal(data, &r)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("the stored run in %s cannot be read (%w): move that folder away; its branch stays", r.path, err)
		case r.Version > Version:
			return nil, fmt.Errorf("the run in %s was stored by a newer Ralph (format %d): upgrade Ralph", r.path, r.Version)
		case r.WorkTree == s.workTree:
			r.Touched = events.ModTime()
			runs = append(runs, r)
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return b.Touched.Compare(a.Touched) })
	return runs, nil
}
