package gitops

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// Commit is what Ralph needs to know of a commit.
type Commit struct {
	ID, Tree, Parent, Message string
}

// Subject is the message's first line.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Trailer is the value of the message's last trailer with that key.
func (c Commit) Trailer(key string) (value string) {
	for line := range strings.Lines(c.Message) {
		if rest, ok := strings.CutPrefix(line, key+": "); ok {
			value = strings.TrimSpace(rest)
		}
	}
	return value
}

// ReadCommit reads a commit by its id or a full ref's name.
func (r *Repo) ReadCommit(name string) (Commit, error) {
	encoded, err := r.objects.read(name + "^{commit}")
	if err != nil {
		return Commit{}, err
	}
	c, err := object.DecodeCommit(&r.objects, encoded)
	if err != nil {
		return Commit{}, err
	}
	commit := Commit{ID: c.Hash.String(), Tree: c.TreeHash.String(), Message: c.Message}
	if len(c.ParentHashes) > 0 {
		commit.Parent = c.ParentHashes[0].String()
	}
	return commit, nil
}

// Tip is the commit that a branch is at, or "" if there is no such branch.
func (r *Repo) Tip(branch string) string {
	c, _ := r.ReadCommit(heads + branch) // a branch that cannot be read has no tip
	return c.ID
}

func (r *Repo) tree(treeish string) (*object.Tree, error) {
	encoded, err := r.objects.read(treeish + "^{tree}")
	if err != nil {
		return nil, err
	}
	return object.DecodeTree(&r.objects, encoded)
}

// entry finds a path in a tree, or a commit's, or else returns nil.
// go-git's own FindEntry refuses names that git takes, such as one with a tab.
func (r *Repo) entry(treeish, path string) (*object.TreeEntry, error) {
	tree, err := r.tree(treeish)
	for err == nil {
		name, rest, deeper := strings.Cut(path, "/")
		i := slices.IndexFunc(tree.Entries, func(e object.TreeEntry) bool { return e.Name == name })
		if i < 0 || deeper && tree.Entries[i].Mode != filemode.Dir {
			break
		} else if !deeper {
			return &tree.Entries[i], nil
		}
		path = rest
		tree, err = object.GetTree(&r.objects, tree.Entries[i].Hash)
	}
	return nil, err
}

// Has reports whether a tree, or a commit's, has a file or folder at the path.
func (r *Repo) Has(treeish, path string) bool {
	entry, _ := r.entry(treeish, path) // a tree that cannot be read has nothing
	return entry != nil
}

// File is a file's content in a tree, or a commit's; "" where there is none.
func (r *Repo) File(treeish, path string) (string, error) {
	entry, err := r.entry(treeish, path)
	if entry == nil || !entry.Mode.IsFile() {
		return "", err
	}
	blob, err := object.GetBlob(&r.objects, entry.Hash)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return object.NewFile(path, entry.Mode, blob).Contents()
}

// ChangedPaths lists the paths at which two trees, or commits, differ.
func (r *Repo) ChangedPaths(from, to string) ([]string, error) {
	a, err := r.tree(from)
	if err != nil {
		return nil, err
	}
	b, err := r.tree(to)
	if err != nil {
		return nil, err
	}
	return r.differing("", a, b)
}

// differing descends only into folders that differ. go-git's own DiffTree also
// reads every folder beside them, which is slow in a wide tree.
func (r *Repo) differing(dir string, a, b *object.Tree) (paths []string, err error) {
	type pair [2]object.TreeEntry
	pairs := map[string]pair{}
	for side, tree := range []*object.Tree{a, b} {
		for _, entry := range tree.Entries {
			p := pairs[entry.Name]
			p[side] = entry
			pairs[entry.Name] = p
		}
	}
	for name, p := range pairs {
		if p[0] == p[1] {
			continue
		}
		inner, isFile := [2]*object.Tree{{}, {}}, false
		for side, entry := range p {
			if entry.Mode != filemode.Dir {
				isFile = isFile || entry.Name != ""
			} else if inner[side], err = object.GetTree(&r.objects, entry.Hash); err != nil {
				return nil, err
			}
		}
		if isFile {
			paths = append(paths, dir+name)
		}
		below, err := r.differing(dir+name+"/", inner[0], inner[1])
		if err != nil {
			return nil, err
		}
		paths = append(paths, below...)
	}
	slices.Sort(paths)
	return paths, nil
}

// IsAncestor reports whether the first commit is in the second's history.
func (r *Repo) IsAncestor(ancestor, of string) bool {
	if ancestor == of {
		return true
	}
	_, err := r.git("merge-base", "--is-ancestor", ancestor, of)
	return err == nil
}
