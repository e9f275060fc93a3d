// Package journal keeps runs on disk, in the git directory, where they need no .gitignore and
// cannot be committed. A run's state is the fold of its events; transcripts are kept apart from it.
// It imports loop/event and loop/proc.
package journal

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Version is the format of a stored run. A change to it comes with a migration.
const Version = 1

// Store is the runs of one work tree.
type Store struct {
	dir      string // shared by the repository's work trees, so that a run outlives the one it was made in
	holds    string // shared too, since a branch is the same in all of them
	own      string // for the files of this work tree alone
	workTree string // the name by which a run knows its work tree
}

// At is the store of the work tree with these git directories.
func At(gitDir, commonDir string) Store {
	name, _ := filepath.Rel(commonDir, gitDir) // Both are absolute, so this cannot fail.
	return Store{
		dir:      filepath.Join(commonDir, "ralph", "runs"),
		holds:    filepath.Join(commonDir, "ralph", "live"),
		own:      filepath.Join(gitDir, "ralph"),
		workTree: filepath.ToSlash(name),
	}
}

// File is the place for a file of this work tree's that belongs to no run.
func (s Store) File(name string) string { return filepath.Join(s.own, name) }

// New names a run, and stores nothing yet.
func (s Store) New(branch, dir string, source Source) Run {
	id := time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:4])
	return Run{Version: Version, ID: id, WorkTree: s.workTree, Branch: branch, Dir: dir, Source: source, path: filepath.Join(s.dir, id)}
}

// Runs lists this work tree's runs, the one last worked on first.
func (s Store) Runs() ([]Run, error) {
	return s.runsWhere(func(r Run) bool { return r.WorkTree == s.workTree })
}

// RunsElsewhere lists the runs of the repository's other work trees, in the same order.
func (s Store) RunsElsewhere() ([]Run, error) {
	return s.runsWhere(func(r Run) bool { return r.WorkTree != s.workTree })
}

func (s Store) runsWhere(isMeant func(Run) bool) (runs []Run, err error) {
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
		case isMeant(r):
			r.Touched = events.ModTime()
			runs = append(runs, r)
		}
	}
	slices.SortFunc(runs, func(a, b Run) int { return b.Touched.Compare(a.Touched) })
	return runs, nil
}
