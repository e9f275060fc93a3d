package gitops

import (
	"fmt"
	"os"
	"path/filepath"
)

// Overlay is the base's tree with the paths as they are in another tree. It touches neither the work tree nor the index.
func (r *Repo) Overlay(base, tree string, paths []string) (string, error) {
	scratch, err := os.MkdirTemp("", "ralph-index-")
	if err != nil {
		return "", fmt.Errorf("make a temporary index: %w", err)
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if _, err := r.run(call{args: []string{"read-tree", base}, index: index}); err != nil {
		return "", err
	}
	reset := []string{"reset", "--quiet", tree, "--pathspec-from-file=-", "--pathspec-file-nul"}
	if _, err := r.run(call{args: reset, stdin: joinNUL(paths), index: index}); err != nil {
		return "", err
	}
	return r.run(call{args: []string{"write-tree"}, index: index})
}
