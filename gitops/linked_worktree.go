package gitops

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// Worktree opens the worktree at dir, making it at the commit if it is not there.
// It is a workspace like w, with a detached HEAD and its own copies of the user's untracked files.
func (w *WorkTree) Worktree(dir, commit string) (*WorkTree, error) {
	if !exists(filepath.Join(dir, ".git")) {
		// --force takes the place of one whose folder is gone.
		args := []string{"worktree", "add", "--quiet", "--force", "--detach", dir, commit}
		if _, err := w.run(call{args: args, hooks: true}); err != nil {
			return nil, err
		}
	}
	repo, err := Open(dir)
	if err != nil {
		return nil, err
	}
	repo.Intercept = w.Intercept
	repo.Hidden = w.Hidden
	if exists(repo.Abs(".gitmodules")) {
		if _, err := repo.git("submodule", "update", "--init", "--recursive", "--quiet"); err != nil {
			return nil, err
		}
	}
	linked := &WorkTree{Repo: repo, Vault: w.Vault, IsSecret: w.IsSecret, IsPlanFile: w.IsPlanFile, untracked: maps.Clone(w.untracked)}
	maps.DeleteFunc(linked.untracked, func(_ string, file UntrackedFile) bool { return file.Copy == "" || file.Gone })
	for path := range linked.untracked {
		if !exists(linked.Abs(path)) {
			if err := linked.RestoreUntracked(path); err != nil {
				return nil, err
			}
		}
	}
	return linked, nil
}

// RemovedSuffix ends the name of a worktree's folder while it is being deleted. Its files were saved
// before it got that name, so one that a crash has left can simply be deleted.
const RemovedSuffix = ".removed"

// RemoveWorktree deletes the linked worktree at dir, whose files are saved.
func (r *Repo) RemoveWorktree(saved Saved, dir string) error {
	if err := saved.check(); err != nil {
		return err
	}
	if err := os.Rename(dir, dir+RemovedSuffix); err != nil {
		return fmt.Errorf("remove the worktree: %w", err)
	}
	return r.FinishRemoval(dir + RemovedSuffix)
}

// FinishRemoval deletes a folder that RemoveWorktree has renamed.
func (r *Repo) FinishRemoval(renamed string) error {
	dir, isRenamed := strings.CutSuffix(renamed, RemovedSuffix)
	if !isRenamed {
		return errNotSaved
	}
	// With its folder gone this only drops git's note of it, and there may be none.
	_, _ = r.git("worktree", "remove", "--force", "--force", dir)
	return os.RemoveAll(renamed)
}
