package gitops

import (
	"os"
	"path/filepath"
)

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
	// An untracked file that Restore has put back would be in the way of the work's version of it.
	for p, file := range w.untracked {
		if file.Copy != "" && w.Has(work, p) && !w.Has(onto, p) {
			if err := removeIfThere(w.Abs(p)); err != nil {
				return nil, err
			}
		}
	}
	if err := w.ResetHead(onto, ""); err != nil {
		return nil, err
	}
	return w.cherryPick(work, workWins)
}

// cherryPick applies a commit to the work tree, and returns the files in which it left conflict markers.
func (w *WorkTree) cherryPick(work string, workWins bool) ([]string, error) {
	// Some picks leave a message behind, which git would offer for the next commit.
	defer os.Remove(filepath.Join(w.GitDir, "MERGE_MSG"))
	args := []string{"cherry-pick", "--no-commit", work}
	if workWins {
		args = append(args, "--strategy-option=theirs")
	}
	_, err := w.run(call{args: args, config: []string{"rerere.enabled=false"}})
	if !saidNo(err) {
		return nil, err
	}
	unmerged, err := w.git("diff", "--name-only", "-z", "--diff-filter=U")
	if err != nil {
		return nil, err
	}
	conflicts := splitNUL(unmerged)
	return conflicts, w.update("", conflicts, nil)
}
