package gitops

import (
	"maps"
	"os"
	"path/filepath"
)

// Worktree opens the worktree at dir, making it at the commit if it is not there.
// It is a workspace like w, with a detached HEAD and its own copies of the user's loose files.
func (w *WorkTree) Worktree(dir, commit string) (*WorkTree, error) {
	if !exists(filepath.Join(dir, ".git")) {
		// --force takes the place of one whose folder is gone.
		if _, err := w.run(call{args: []string{"worktree", "add", "--quiet", "--force", "--detach", dir, commit}, hooks: true}); err != nil {
			return nil, err
		}
	}
	repo, err := Open(dir)
	if err != nil {
		return nil, err
	}
	repo.Trace, repo.Hidden = w.Trace, w.Hidden
	if exists(repo.Abs(".gitmodules")) {
		if _, err := repo.git("submodule", "update", "--init", "--recursive", "--quiet"); err != nil {
			return nil, err
		}
	}
	side := &WorkTree{Repo: repo, Vault: w.Vault, IsSecret: w.IsSecret, untracked: maps.Clone(w.untracked)}
	maps.DeleteFunc(side.untracked, func(_ string, l UntrackedFile) bool { return l.Copy == "" || l.Gone })
	for path := range side.untracked {
		if !exists(side.Abs(path)) {
			if err := side.RestoreUntracked(path); err != nil {
				return nil, err
			}
		}
	}
	return side, nil
}

// RemoveWorktree deletes a worktree whose work the caller has saved.
func (r *Repo) RemoveWorktree(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	// With its folder gone this only drops git's note of it, and there may be none.
	_, _ = r.git("worktree", "remove", "--force", "--force", dir)
	_ = os.Remove(filepath.Dir(dir)) // it goes with the last worktree
	return nil
}
