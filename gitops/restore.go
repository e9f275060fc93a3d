package gitops

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// Restore takes the work tree from its saved snapshot to another tree or commit,
// and leaves that staged. Files that the snapshot left out stay as they are, and an untracked file that
// the run had taken in is the user's own again. It can be repeated after a crash.
// It returns the new places of files that were in the way.
func (w *WorkTree) Restore(saved Saved, to string) (displaced []string, err error) {
	if err := saved.check(); err != nil {
		return nil, err
	}
	from := saved.tree
	paths, err := w.ChangedPaths(from, to)
	if err != nil {
		return nil, err
	}
	for _, p := range paths {
		moved, err := w.rescueObstacle(from, to, p)
		if err != nil {
			return nil, err
		}
		if moved != "" {
			displaced = append(displaced, moved)
		}
	}
	if err := w.Stage(from); err != nil {
		return nil, err
	}
	// After a refresh git rewrites only the files that differ.
	w.refresh()
	if err := w.all([]string{"read-tree", "--reset", "-u", "--no-recurse-submodules", to}); err != nil {
		return nil, err
	}
	for _, p := range paths {
		if file := w.untracked[p]; file.Copy != "" && !file.Gone && !exists(w.Abs(p)) {
			if err := w.RestoreUntracked(p); err != nil {
				return nil, err
			}
		}
	}
	return displaced, nil
}

// rescueObstacle copies into the vault whatever git would overwrite at the path without having a version of it.
// It returns the place of the copy, or "" if nothing was in the way.
func (w *WorkTree) rescueObstacle(from, to, target string) (string, error) {
	obstacle := target
	for dir := path.Dir(target); dir != "."; dir = path.Dir(dir) {
		info, err := os.Lstat(w.Abs(dir))
		if err == nil && !info.IsDir() {
			obstacle = dir // A file lies where git needs a folder.
		}
	}
	info, err := os.Lstat(w.Abs(obstacle))
	if err != nil {
		return "", nil
	}
	if !info.IsDir() && (w.Has(from, obstacle) || w.hasCurrentCopy(obstacle)) {
		return "", nil
	}
	// Git writes only where the new tree has something, and never over another repository.
	if !w.Has(to, obstacle) || exists(filepath.Join(w.Abs(obstacle), ".git")) {
		return "", nil
	}
	return w.Vault.putUnderOwnName(w.Abs(obstacle), info)
}

// hasCurrentCopy reports whether the vault holds an untracked file as it is now.
func (w *WorkTree) hasCurrentCopy(path string) bool {
	return w.untracked[path].Copy != "" && w.Untouched(path)
}

// refresh notes in the index which files match it. That some do not is no fault.
func (r *Repo) refresh() { _, _ = r.git("update-index", "-q", "--refresh") }

// ResetHead puts HEAD at a commit, with that commit's tree staged or else the given one, and touches no file.
func (w *WorkTree) ResetHead(head, staged string) error {
	if op := w.OperationInProgress(); op != "" {
		if err := w.all([]string{op, "--quit"}); err != nil {
			return err
		}
	}
	if err := w.SetHead(w.Branch, head); err != nil {
		return err
	}
	if err := w.Stage(cmp.Or(staged, head)); err != nil {
		return err
	}
	w.refresh()
	return nil
}

// Checkout makes the paths, in the work tree and the index, what they are in a commit; those that it lacks are removed.
// saved is the work tree as it is now.
func (w *WorkTree) Checkout(saved Saved, commit string, paths []string) error {
	if err := saved.check(); err != nil {
		return err
	}
	var present, absent []string
	for _, p := range paths {
		if w.Has(commit, p) {
			present = append(present, p)
			continue
		}
		absent = append(absent, p)
		if err := removeIfThere(w.Abs(p)); err != nil {
			return err
		}
	}
	if err := w.update("", nil, absent); err != nil {
		return err
	}
	if len(present) == 0 {
		return nil
	}
	_, err := w.run(call{
		args:   []string{"restore", "--source", commit, "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul"},
		config: []string{"core.hooksPath=" + os.DevNull}, stdin: joinNUL(present),
	})
	return err
}

func removeIfThere(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
