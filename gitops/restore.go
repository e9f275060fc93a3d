package gitops

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Restore takes the work tree from its saved snapshot to another tree or commit,
// and leaves that staged. Files that the snapshot left out stay as they are, and a loose file that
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
		if moved, err := w.makeRoom(from, to, p); err != nil {
			return nil, err
		} else if moved != "" {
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
		if l := w.untracked[p]; l.Copy != "" && !l.Gone && !exists(w.Abs(p)) {
			if err := w.RestoreUntracked(p); err != nil {
				return nil, err
			}
		}
	}
	return displaced, nil
}

// makeRoom moves into the vault whatever git would overwrite at the path without having it.
func (w *WorkTree) makeRoom(from, to, p string) (string, error) {
	for dir := path.Dir(p); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(w.Abs(dir)); err == nil && !info.IsDir() {
			p = dir
		}
	}
	info, err := os.Lstat(w.Abs(p))
	if err != nil || !info.IsDir() && (w.Has(from, p) || w.untracked[p].Copy != "" && w.Untouched(p)) ||
		!w.Has(to, p) || exists(filepath.Join(w.Abs(p), ".git")) {
		return "", nil
	}
	if err := os.MkdirAll(string(w.Vault), 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(string(w.Vault), "displaced-")
	if err != nil {
		return "", err
	}
	moved := filepath.Join(dir, path.Base(p))
	if info.IsDir() {
		return moved, os.CopyFS(moved, os.DirFS(w.Abs(p)))
	}
	name, err := w.Vault.Put(w.Abs(p))
	if err != nil {
		return "", err
	}
	return moved, w.Vault.Get(name, moved, info.Mode())
}

// refresh notes in the index which files match it. That some do not is no fault.
func (w *WorkTree) refresh() { _, _ = w.git("update-index", "-q", "--refresh") }

// ResetHead puts HEAD at a commit, with that commit's tree staged or else the given one, and touches no file.
func (w *WorkTree) ResetHead(head, staged string) error {
	if op := w.OperationInProgress(); op != "" {
		if err := w.all([]string{op, "--quit"}); err != nil {
			return err
		}
	}
	if err := errors.Join(w.SetHead(w.Branch, head), w.Stage(cmp.Or(staged, head))); err != nil {
		return err
	}
	w.refresh()
	return nil
}

// RestoreDeleted brings back the loose files that the agent was allowed to delete.
func (w *WorkTree) RestoreDeleted() error {
	for p, l := range w.untracked {
		if l.Gone && l.Copy != "" && !exists(w.Abs(p)) {
			if err := w.RestoreUntracked(p); err != nil {
				return err
			}
			l.Gone = false
			w.untracked[p] = l
		}
	}
	return w.remember()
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
		if err := os.Remove(w.Abs(p)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := w.update("", nil, absent); err != nil || len(present) == 0 {
		return err
	}
	_, err := w.run(call{
		args:   []string{"restore", "--source", commit, "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul"},
		config: []string{"core.hooksPath=" + os.DevNull}, stdin: joinNUL(present),
	})
	return err
}

// Replay moves the work between base and the saved snapshot onto another commit, where HEAD then is.
// Conflicts are left marked in the files, which it returns; with workWins there are none in text.
func (w *WorkTree) Replay(saved Saved, base, onto string, workWins bool) (conflicts []string, err error) {
	if err := saved.check(); err != nil {
		return nil, err
	}
	work, err := w.CommitTree(saved.tree, "this task\n", base)
	if err != nil {
		return nil, err
	}
	if _, err := w.Restore(saved, onto); err != nil {
		return nil, err
	}
	// A loose file that Restore has put back would be in the way of the work's version of it.
	for p, l := range w.untracked {
		if l.Copy != "" && w.Has(work, p) && !w.Has(onto, p) {
			if err := os.Remove(w.Abs(p)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
	}
	if err := w.ResetHead(onto, ""); err != nil {
		return nil, err
	}
	args := []string{"cherry-pick", "--no-commit", work}
	if workWins {
		args = append(args, "--strategy-option=theirs")
	}
	_, err = w.run(call{args: args, config: []string{"rerere.enabled=false"}})
	if saidNo(err) {
		var out string
		out, err = w.git("diff", "--name-only", "-z", "--diff-filter=U")
		conflicts = splitNUL(out)
		err = errors.Join(err, w.update("", conflicts, nil))
	}
	_ = os.Remove(filepath.Join(w.GitDir, "MERGE_MSG")) // there is one only after some picks
	return conflicts, err
}

// MergeBase is the latest commit that two have in common, or "" if they have none.
func (r *Repo) MergeBase(a, b string) string {
	base, _ := r.git("merge-base", a, b)
	return strings.TrimSpace(base)
}
