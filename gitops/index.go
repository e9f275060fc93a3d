package gitops

import (
	"os"
	"slices"
)

// Stage makes the index hold the tree, or a commit's, and touches no file.
func (r *Repo) Stage(treeish string) error { return r.all([]string{"read-tree", "--reset", treeish}) }

// update stages the paths in take as they are in the work tree, and unstages those in drop.
// It works on the named index file, or with "" on the work tree's own.
func (r *Repo) update(index string, take, drop []string) error {
	// Git refuses to look at a path whose folder has become a link, though it has no file there any more.
	take = slices.DeleteFunc(slices.Clone(take), func(path string) bool {
		gone := r.isBeyondLink(path)
		if gone {
			drop = append(slices.Clip(drop), path)
		}
		return gone
	})
	if len(drop) > 0 {
		args := []string{"update-index", "--force-remove", "-z", "--stdin"}
		if _, err := r.run(call{args: args, stdin: joinNUL(drop), index: index}); err != nil {
			return err
		}
	}
	if len(take) == 0 {
		return nil
	}
	args := []string{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}
	_, err := r.run(call{args: args, stdin: joinNUL(take), index: index})
	return err
}

// copyIndex keeps the file's time, by which git tells the entries that it cannot trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
