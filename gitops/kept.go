package gitops

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// keptRefs lie outside every run's refs, so that cleaning runs away leaves them.
const keptRefs = "refs/ralph/kept/"

// nameLength is that of the name of something that is kept.
const nameLength = 12

// Kept is something that Ralph has taken out of the user's checkout or off their branch, and that may be theirs.
type Kept struct {
	// Name is the start of its commit's id, unless it has a Path.
	Name string `json:"name"`
	What string `json:"what"`
	// Path is where it lies if it is a file that git does not have. That may be a secret, so no commit holds it.
	Path string `json:"path,omitempty"`
}

// KeepForGood keeps saved files until the user gives them up by name, which it returns.
func (r *Repo) KeepForGood(saved Saved, what string) (string, error) {
	if err := saved.check(); err != nil {
		return "", err
	}
	commit, err := r.CommitTree(saved.tree, what+"\n", saved.commit)
	if err != nil {
		return "", err
	}
	name := commit[:nameLength]
	return name, r.all([]string{"update-ref", keptRefs + name, commit})
}

func (r *Repo) keptFolder() string { return filepath.Join(r.CommonDir, "ralph", "kept") }

func (r *Repo) keptCopy(name, file string) Kept {
	return Kept{Name: name, What: "your " + file + ", which git does not have", Path: filepath.Join(r.keptFolder(), name, file)}
}

// KeepCopy is KeepForGood for a file or folder that git does not have.
func (r *Repo) KeepCopy(path string) (Kept, error) {
	kept := r.keptCopy(strings.ToLower(rand.Text()[:nameLength]), filepath.Base(path))
	if err := os.MkdirAll(filepath.Dir(kept.Path), 0o700); err != nil {
		return Kept{}, err
	}
	if err := copyAsItIs(path, kept.Path); err != nil {
		return Kept{}, fmt.Errorf("keep a copy of %s: %w", path, err)
	}
	return kept, nil
}

// copyAsItIs copies a file, a link or a folder.
func copyAsItIs(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	data, err := readFileOrLink(from)
	if err != nil {
		return err
	}
	return writeFileOrLink(to, data, info.Mode())
}

// ListKept lists all that is kept for good: the commits, the oldest first, and then the copies.
func (r *Repo) ListKept() ([]Kept, error) {
	listed, err := r.git("for-each-ref", "--sort=committerdate", "--format=%(refname:lstrip=3) %(subject)", keptRefs)
	if err != nil {
		return nil, err
	}
	var kept []Kept
	for line := range strings.Lines(listed) {
		name, what, _ := strings.Cut(strings.TrimSpace(line), " ")
		kept = append(kept, Kept{Name: name, What: what})
	}
	copies, err := fs.Glob(os.DirFS(r.keptFolder()), "*/*")
	for _, each := range copies {
		name, file, _ := strings.Cut(each, "/")
		kept = append(kept, r.keptCopy(name, file))
	}
	return kept, err
}

// DropKept gives up what is kept under a name.
func (r *Repo) DropKept(name string) error {
	kept, err := r.ListKept()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(kept, func(each Kept) bool { return each.Name == name })
	switch {
	case at < 0:
		return fmt.Errorf("nothing is kept under the name %q: `ralph status` lists what is", name)
	case kept[at].Path != "":
		return os.RemoveAll(filepath.Dir(kept[at].Path))
	}
	return r.all([]string{"update-ref", "-d", keptRefs + name})
}
