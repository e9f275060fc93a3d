package gitops

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

func (r *Repo) tree(treeish string) (*object.Tree, error) { return r.objects.tree(treeish) }

// cachedTrees bounds the memory of a long run; only recent trees are asked for again.
const cachedTrees = 1024

// tree reads a tree, or a commit's. Looking up many paths reads the same folders again and again, so those named by an id are cached.
func (o *objects) tree(treeish string) (*object.Tree, error) {
	o.mu.Lock()
	cached := o.trees[treeish]
	o.mu.Unlock()
	if cached != nil {
		return cached, nil
	}
	encoded, err := o.read(treeish + "^{tree}")
	if err != nil {
		return nil, err
	}
	tree, err := object.DecodeTree(o, encoded)
	if err != nil || !plumbing.IsHash(treeish) {
		return tree, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.trees == nil || len(o.trees) >= cachedTrees {
		o.trees = map[string]*object.Tree{}
	}
	o.trees[treeish] = tree
	return tree, nil
}

// entry finds a path in a tree, or a commit's, or else returns nil.
// go-git's own FindEntry refuses names that git takes, such as one with a tab.
func (r *Repo) entry(treeish, path string) (*object.TreeEntry, error) {
	tree, err := r.tree(treeish)
	if err != nil {
		return nil, err
	}
	names := strings.Split(path, "/")
	last := len(names) - 1
	for _, name := range names[:last] {
		folder := entryNamed(tree, name)
		if folder == nil || folder.Mode != filemode.Dir {
			return nil, nil
		}
		tree, err = r.tree(folder.Hash.String())
		if err != nil {
			return nil, err
		}
	}
	return entryNamed(tree, names[last]), nil
}

func entryNamed(tree *object.Tree, name string) *object.TreeEntry {
	for i := range tree.Entries {
		if tree.Entries[i].Name == name {
			return &tree.Entries[i]
		}
	}
	return nil
}

// Has reports whether a tree, or a commit's, has a file or folder at the path.
func (r *Repo) Has(treeish, path string) bool {
	entry, _ := r.entry(treeish, path) // A tree that cannot be read has no files.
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
	}
	if err != nil {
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
	return r.objects.differingPaths("", a, b)
}

// differingPaths compares two versions of the folder dir, and descends only into the folders that differ.
// go-git's own DiffTree also reads every folder beside them, which is slow in a wide tree.
func (o *objects) differingPaths(dir string, from, to *object.Tree) ([]string, error) {
	var paths []string
	for name, versions := range pairEntries(from, to) {
		if versions.before == versions.after {
			continue
		}
		if isFileEntry(versions.before) || isFileEntry(versions.after) {
			paths = append(paths, dir+name)
		}
		before, err := o.subtree(versions.before)
		if err != nil {
			return nil, err
		}
		after, err := o.subtree(versions.after)
		if err != nil {
			return nil, err
		}
		below, err := o.differingPaths(dir+name+"/", before, after)
		if err != nil {
			return nil, err
		}
		paths = append(paths, below...)
	}
	slices.Sort(paths)
	return paths, nil
}

// entryPair is what two trees have under one name. A tree that lacks the name has the zero entry.
type entryPair struct{ before, after object.TreeEntry }

func pairEntries(from, to *object.Tree) map[string]entryPair {
	pairs := map[string]entryPair{}
	for _, entry := range from.Entries {
		pairs[entry.Name] = entryPair{before: entry}
	}
	for _, entry := range to.Entries {
		pairs[entry.Name] = entryPair{before: pairs[entry.Name].before, after: entry}
	}
	return pairs
}

func isFileEntry(entry object.TreeEntry) bool { return entry.Name != "" && entry.Mode != filemode.Dir }

// subtree reads the folder that an entry names. Any other entry gives an empty tree.
func (o *objects) subtree(entry object.TreeEntry) (*object.Tree, error) {
	if entry.Mode != filemode.Dir {
		return &object.Tree{}, nil
	}
	return o.tree(entry.Hash.String())
}

// HasFile is Has for anything but a folder.
func (r *Repo) HasFile(treeish, path string) bool {
	entry, _ := r.entry(treeish, path) // A tree that cannot be read has nothing.
	return entry != nil && isFileEntry(*entry)
}

// IsEmpty reports whether a tree, or a commit's, has no file.
func (r *Repo) IsEmpty(treeish string) bool {
	tree, err := r.tree(treeish)
	return err == nil && len(tree.Entries) == 0
}

// changedAmong lists those of some paths that differ between two trees.
func (r *Repo) changedAmong(a, b string, paths []string) ([]string, error) {
	changed, err := r.ChangedPaths(a, b)
	wanted := make(map[string]bool, len(paths))
	for _, file := range paths {
		wanted[file] = true
	}
	return slices.DeleteFunc(changed, func(file string) bool { return !wanted[file] }), err
}

// FilesIn lists what a tree has in a folder, by their paths from the root.
func FilesIn(repo *Repo, tree, folder string) ([]string, error) {
	out, err := repo.git("ls-tree", "-z", "--name-only", tree, "--", folder+"/")
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
