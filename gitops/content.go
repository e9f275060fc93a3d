package gitops

import (
	"fmt"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// IsPlainFile reports whether a tree has a file at the path that is neither a link nor a submodule.
func IsPlainFile(r *Repo, treeish, path string) bool {
	entry, _ := r.entry(treeish, path) // A tree that cannot be read has no files.
	return entry != nil && (entry.Mode == filemode.Regular || entry.Mode == filemode.Executable)
}

// WithContent is a tree with another text in one of its files, which keeps its mode.
func WithContent(r *Repo, treeish, path, text string) (string, error) {
	entry, err := r.entry(treeish, path)
	if err != nil {
		return "", err
	}
	if entry == nil {
		return "", fmt.Errorf("there is no file %s", path)
	}
	blob, err := r.run(call{args: []string{"hash-object", "-w", "--stdin"}, stdin: text})
	if err != nil {
		return "", err
	}
	line := fmt.Sprintf("%o %s\t%s", uint32(entry.Mode), blob, path)
	return r.editTree(treeish, func(index string) error {
		_, err := r.run(call{args: []string{"update-index", "-z", "--index-info"}, stdin: joinNUL([]string{line}), index: index})
		return err
	})
}
