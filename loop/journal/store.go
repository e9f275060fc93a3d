// Package journal keeps runs on disk, in the git directory, where they need no .gitignore and
// cannot be committed. A run's state is the fold of its events; transcripts are kept apart from it.
// It imports loop/event.
package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Version is the format of a stored run. A change to it comes with a migration.
const Version = 1

// Store is the runs of one work tree.
type Store struct {
	dir      string // shared by the repository's work trees, so that a run outlives the one it was made in
	own      string // for the files of this work tree alone
	workTree string // the name by which a run knows its work tree
}

// At is the store of the work tree with these git directories.
func At(gitDir, commonDir string) Store {
	name, _ := filepath.Rel(commonDir, gitDir) // Both are absolute, so this cannot fail.
	return Store{
		dir:      filepath.Join(commonDir, "ralph", "runs"),
		own:      filepath.Join(gitDir, "ralph"),
		workTree: filepath.ToSlash(name),
	}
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
	locked, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if !locked && ctx.Err() != nil {
		return nil, ErrBusy
	}
	if !locked {
		return nil, fmt.Errorf("lock the work tree: %w", err)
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

// New names a run, and stores nothing yet.
func (s Store) New(branch, dir string, source Source) Run {
	id := time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
	return Run{Version: Version, ID: id, WorkTree: s.workTree, Branch: branch, Dir: dir, Source: source, path: filepath.Join(s.dir, id)}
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
			continue // The run died before its first event.
		}
		err = r.load()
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
