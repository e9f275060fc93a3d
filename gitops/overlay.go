package gitops

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// editTree returns the tree that some commands make of another. They work on an index of their own, so the user's is not touched.
func (r *Repo) editTree(base string, edit func(index string) error) (string, error) {
	return r.buildTree(func(index string) error {
		if _, err := r.run(call{args: []string{"read-tree", base}, index: index, config: plainIndex}); err != nil {
			return err
		}
		return edit(index)
	})
}

// buildTree returns the tree that some commands put into a temporary index, which does not exist yet.
func (r *Repo) buildTree(fill func(index string) error) (string, error) {
	scratch, err := os.MkdirTemp("", "ralph-index-")
	if err != nil {
		return "", fmt.Errorf("make a temporary index: %w", err)
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := fill(index); err != nil {
		return "", err
	}
	return r.run(call{args: []string{"write-tree"}, index: index})
}

// TreeOf is a commit's tree. A tree is its own.
func (r *Repo) TreeOf(treeish string) (string, error) {
	tree, err := r.tree(treeish)
	if err != nil {
		return "", fmt.Errorf("read the tree of %.12s: %w", treeish, err)
	}
	return tree.Hash.String(), nil
}

// Overlay is the base's tree with the paths as they are in another tree. It touches neither the work tree nor the index.
func (r *Repo) Overlay(base, tree string, paths []string) (string, error) {
	differing, err := r.changedAmong(base, tree, paths)
	if err != nil {
		return "", err
	}
	if len(differing) == 0 {
		return r.TreeOf(base)
	}
	return r.editTree(base, func(index string) error {
		reset := []string{"reset", "--quiet", tree, "--pathspec-from-file=-", "--pathspec-file-nul"}
		_, err := r.run(call{args: reset, stdin: joinNUL(differing), index: index})
		return err
	})
}

// Observe is the base's tree with the paths as they are on disk now. It touches neither the work tree nor the index.
func (r *Repo) Observe(base string, paths []string) (string, error) {
	tree, err := r.tree(base)
	if err != nil {
		return "", fmt.Errorf("read the tree of %.12s: %w", base, err)
	}
	var take, drop []string
	for _, path := range paths {
		info, err := os.Lstat(r.Abs(path))
		switch {
		case err != nil || info.IsDir() || r.isBeyondLink(path):
			if entry, _ := r.entry(base, path); entry != nil && entry.Mode.IsFile() {
				drop = append(drop, path)
			}
		case !r.hasSameBytes(base, path):
			take = append(take, path)
		}
	}
	if len(take) == 0 && len(drop) == 0 {
		return tree.Hash.String(), nil
	}
	return r.editTree(base, func(index string) error { return r.update(index, take, drop) })
}

// hasSameBytes spares a git process for the usual file, which has not changed. One that a filter changes is left to git.
func (r *Repo) hasSameBytes(tree, path string) bool {
	entry, _ := r.entry(tree, path) // A tree that cannot be read has nothing.
	if entry == nil {
		return false
	}
	data, err := readFileOrLink(r.Abs(path))
	return err == nil && plumbing.ComputeHash(plumbing.BlobObject, data) == entry.Hash
}

// isBeyondLink reports whether one of a path's folders has been replaced by a link. Git then has no file at that path.
func (r *Repo) isBeyondLink(path string) bool {
	for dir := filepath.Dir(filepath.FromSlash(path)); dir != "."; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(r.Abs(dir)); err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}

// WithTexts is the base's tree with some files replaced. A nil text removes its file.
func (r *Repo) WithTexts(base string, texts map[string][]byte) (string, error) {
	if len(texts) == 0 {
		return r.TreeOf(base)
	}
	var entries []string
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if texts[path] == nil {
			entries = append(entries, "0 "+plumbing.ZeroHash.String()+"\t"+path)
			continue
		}
		blob, err := r.run(call{args: []string{"hash-object", "-w", "--stdin"}, stdin: string(texts[path])})
		if err != nil {
			return "", err
		}
		entries = append(entries, "100644 "+blob+"\t"+path)
	}
	return r.editTree(base, func(index string) error {
		_, err := r.run(call{args: []string{"update-index", "-z", "--index-info"}, stdin: joinNUL(entries), index: index})
		return err
	})
}
