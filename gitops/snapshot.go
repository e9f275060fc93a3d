package gitops

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
)

// Snapshot is the work tree as a git tree, without the user's untracked files and what no commit may hold.
type Snapshot struct {
	Status
	Tree    string
	LeftOut []Exclusion

	taken   map[string]UntrackedFile // what came from the work tree and not from the index
	dropped []string                 // what is staged, but must stay out of the tree
}

// Snapshot records the work tree, and disturbs neither it nor the user's index.
func (w *WorkTree) Snapshot() (Snapshot, error) {
	status, err := w.Status()
	if err != nil {
		return Snapshot{}, err
	}
	snapshot := w.selectEntries(status)
	sameAsHead := snapshot.Head != "" && len(snapshot.taken) == 0 && !status.hasStaged()
	if sameAsHead {
		head, err := w.ReadCommit(snapshot.Head)
		snapshot.Tree = head.Tree
		return snapshot, err
	}
	snapshot.Tree, err = w.writeTree(slices.Sorted(maps.Keys(snapshot.taken)), snapshot.dropped)
	return snapshot, err
}

// selectEntries decides which of the changed paths a snapshot takes in.
func (w *WorkTree) selectEntries(status Status) Snapshot {
	snapshot := Snapshot{Status: status, taken: map[string]UntrackedFile{}}
	for _, entry := range status.Entries {
		if entry.New && w.StaysOut(entry.Path) {
			snapshot.drop(entry)
			continue
		}
		if entry.Nested && w.InUntrackedFolder(entry.Path) {
			continue
		}
		if entry.Nested {
			snapshot.noteLeftOut(Exclusion{Path: entry.Path, Why: OtherHistory})
			continue
		}
		if entry.New && !w.IsPlanFile(entry.Path) {
			if w.Untouched(entry.Path) || w.InUntrackedFolder(entry.Path) {
				snapshot.drop(entry)
				continue
			}
			if exclusion, excluded := w.exclusion(status.Head, entry.Path); excluded {
				snapshot.noteLeftOut(exclusion)
				snapshot.drop(entry)
				continue
			}
		}
		if entry.Unstaged {
			snapshot.taken[entry.Path], _ = w.describe(entry.Path)
		}
	}
	return snapshot
}

// noteLeftOut lists an exclusion. The files of an excluded folder come one after another, and are listed once.
func (s *Snapshot) noteLeftOut(exclusion Exclusion) {
	count := len(s.LeftOut)
	if count == 0 || s.LeftOut[count-1] != exclusion {
		s.LeftOut = append(s.LeftOut, exclusion)
	}
}

// drop keeps a new file out of the snapshot, even if someone has staged it.
func (s *Snapshot) drop(entry Entry) {
	if !entry.Untracked {
		s.dropped = append(s.dropped, entry.Path)
	}
}

// Staged is the tree of what was staged at a snapshot, or "" if nothing was.
func (w *WorkTree) Staged(s Snapshot) (string, error) {
	if !s.hasStaged() || s.hasConflict() {
		return "", nil
	}
	return w.writeTree(nil, s.dropped)
}

// writeTree works on a copy of the index, which spares git from reading the files that have not changed.
func (w *WorkTree) writeTree(take, drop []string) (string, error) {
	return w.buildTree(func(index string) error {
		err := copyIndex(filepath.Join(w.GitDir, "index"), index)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("copy git's index: %w", err)
		}
		return w.update(index, take, drop)
	})
}
