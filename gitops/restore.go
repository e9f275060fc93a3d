package gitops

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Restore takes the work tree from its saved snapshot to another tree or commit,
// and leaves that staged. Files that the snapshot left out stay as they are, and an untracked file that
// the run had taken in is the user's own again. It can be repeated after a crash.
// It returns the copies of files that were in the way.
func (w *WorkTree) Restore(saved Saved, to string) (displaced []Kept, err error) {
	if err := saved.check(); err != nil {
		return nil, err
	}
	from := saved.tree
	paths, err := w.ChangedPaths(from, to)
	if err != nil {
		return nil, err
	}
	displaced, err = w.rescueObstacles(from, to, paths)
	if err != nil {
		return nil, err
	}
	if err := w.Stage(from); err != nil {
		return nil, err
	}
	// Given both trees, git touches only the files in which they differ. So an edit that it was told to overlook stays.
	w.refresh()
	if err := w.all([]string{"read-tree", "--reset", "-u", "--no-recurse-submodules", from, to}); err != nil {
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

// rescueObstacles keeps copies of whatever git would overwrite at the paths without having a version of it.
func (w *WorkTree) rescueObstacles(from, to string, paths []string) ([]Kept, error) {
	if w.Branch == "" {
		return nil, nil // Whatever a clone has beside its snapshot is a copy, or a build's output.
	}
	overlooked, err := w.overlookedAmong(paths)
	if err != nil {
		return nil, err
	}
	obstacles := slices.Clone(overlooked)
	for _, p := range paths {
		if obstacle := w.obstacleAt(from, to, p); obstacle != "" && !slices.Contains(obstacles, obstacle) {
			obstacles = append(obstacles, obstacle)
		}
	}
	var copies []Kept
	for _, obstacle := range obstacles {
		kept, err := ShelfOf(w.Repo).KeepCopy(w.Abs(obstacle))
		if err != nil {
			return nil, err
		}
		copies = append(copies, kept)
	}
	return copies, w.stopOverlooking(overlooked)
}

// stopOverlooking lets git overwrite the files, which it would otherwise refuse.
func (w *WorkTree) stopOverlooking(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	// Git takes only one of these at a time.
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if _, err := w.run(call{args: []string{"update-index", flag, "-z", "--stdin"}, stdin: joinNUL(paths)}); err != nil {
			return err
		}
	}
	return nil
}

// overlookedAmong lists those of some sorted paths whose edits git has been told to overlook, so that no snapshot has them.
func (w *WorkTree) overlookedAmong(paths []string) ([]string, error) {
	listed, err := w.git("ls-files", "-v", "-z")
	var overlooked []string
	for _, line := range splitNUL(listed) {
		// The tag is h for --assume-unchanged, and S or s for --skip-worktree.
		tag, file, _ := strings.Cut(line, " ")
		if _, wanted := slices.BinarySearch(paths, file); wanted && slices.Contains([]string{"h", "S", "s"}, tag) && exists(w.Abs(file)) {
			overlooked = append(overlooked, file)
		}
	}
	return overlooked, err
}

// obstacleAt is the untracked file or folder that is in the way of a path, or "" if there is none.
func (w *WorkTree) obstacleAt(from, to, target string) string {
	obstacle := target
	for dir := path.Dir(target); dir != "."; dir = path.Dir(dir) {
		info, err := os.Lstat(w.Abs(dir))
		if err == nil && !info.IsDir() {
			obstacle = dir // A file lies where git needs a folder.
		}
	}
	info, err := os.Lstat(w.Abs(obstacle))
	if err != nil {
		return ""
	}
	if !info.IsDir() && (w.Has(from, obstacle) || w.hasCurrentCopy(obstacle)) {
		return ""
	}
	// Git writes only where the new tree has something, and never over another repository.
	if !w.Has(to, obstacle) || exists(filepath.Join(w.Abs(obstacle), ".git")) {
		return ""
	}
	return obstacle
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
