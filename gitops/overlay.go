package gitops

import (
	"os"
	"path/filepath"
)

// Overlay is the base's tree with the paths as they are in another tree. It touches neither the work tree nor the index.
func (r *Repo) Overlay(base, tree string, paths []string) (string, error) {
	scratch, err := os.MkdirTemp("", "ralph-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	for _, c := range []call{
		{args: []string{"read-tree", base}},
		{args: []string{"reset", "--quiet", tree, "--pathspec-from-file=-", "--pathspec-file-nul"}, stdin: joinNUL(paths)},
	} {
		c.index = index
		if _, err := r.run(c); err != nil {
			return "", err
		}
	}
	return r.run(call{args: []string{"write-tree"}, index: index})
}
