package gitops

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// WorkTree is a work tree that a task is worked in: the user's own, on the run's branch,
// or a worktree beside it, with a detached HEAD. One goroutine uses it at a time.
type WorkTree struct {
	*Repo
	Branch     string
	Vault      Vault
	IsSecret   func(text string) bool // whether a new file's text holds a known secret
	IsPlanFile func(path string) bool // whether every snapshot takes the file in, even while it is untracked

	untracked map[string]UntrackedFile
}

// NewWorkTree makes the work tree the workspace of a run's branch.
func NewWorkTree(repo *Repo, branch string, vault Vault) *WorkTree {
	never := func(string) bool { return false }
	return &WorkTree{Repo: repo, Branch: branch, Vault: vault, IsSecret: never, IsPlanFile: never, untracked: map[string]UntrackedFile{}}
}

// Snapshot is the work tree as a git tree, without the user's loose files and what no commit may hold.
type Snapshot struct {
	Status
	Tree    string
	LeftOut []Exclusion

	taken   map[string]UntrackedFile // what came from the work tree and not from the index
	dropped []string
}

// Snapshot records the work tree, and disturbs neither it nor the user's index.
func (w *WorkTree) Snapshot() (Snapshot, error) {
	status, err := w.Status()
	if err != nil {
		return Snapshot{}, err
	}
	s := w.sort(status)
	if len(s.taken) == 0 && s.Head != "" && !slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Staged }) {
		head, err := w.ReadCommit(s.Head)
		s.Tree = head.Tree
		return s, err
	}
	s.Tree, err = w.writeTree(slices.Sorted(maps.Keys(s.taken)), s.dropped)
	return s, err
}

// sort decides what a snapshot takes in.
func (w *WorkTree) sort(status Status) Snapshot {
	s := Snapshot{Status: status, taken: map[string]UntrackedFile{}}
	leaveOut := func(x Exclusion) {
		if n := len(s.LeftOut); n == 0 || s.LeftOut[n-1] != x {
			s.LeftOut = append(s.LeftOut, x)
		}
	}
	for _, e := range status.Entries {
		if e.Nested {
			leaveOut(Exclusion{e.Path, "its changes belong to another repository"})
			continue
		}
		if e.New && !w.IsPlanFile(e.Path) {
			out := w.Untouched(e.Path)
			if !out {
				var x Exclusion
				if x, out = w.exclusion(e.Path); out {
					leaveOut(x)
				}
			}
			if out {
				if !e.Untracked {
					s.dropped = append(s.dropped, e.Path)
				}
				continue
			}
		}
		if e.Unstaged {
			s.taken[e.Path], _ = w.stamp(e.Path)
		}
	}
	return s
}

// Staged is the tree of what was staged at a snapshot, or "" if nothing was.
func (w *WorkTree) Staged(s Snapshot) (string, error) {
	if !slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Staged }) ||
		slices.ContainsFunc(s.Entries, func(e Entry) bool { return e.Conflict }) {
		return "", nil
	}
	return w.writeTree(nil, s.dropped)
}

// writeTree works on a copy of the index, which spares git from reading the files that have not changed.
func (w *WorkTree) writeTree(take, drop []string) (string, error) {
	scratch, err := os.MkdirTemp("", "ralph-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(w.GitDir, "index"), index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err := w.update(index, take, drop); err != nil {
		return "", err
	}
	return w.run(call{args: []string{"write-tree"}, index: index})
}

// copyIndex keeps the file's time, by which git tells the entries that it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
