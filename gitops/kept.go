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

// Shelf holds all that is kept in a repository.
type Shelf struct{ repo *Repo }

// ShelfOf returns a repository's shelf.
func ShelfOf(repo *Repo) Shelf { return Shelf{repo: repo} }

// KeepForGood keeps saved files until the user gives them up by name, which it returns.
func (s Shelf) KeepForGood(saved Saved, what string) (string, error) {
	if err := saved.check(); err != nil {
		return "", err
	}
	commit, err := s.repo.CommitTree(saved.tree, what+"\n", saved.commit)
	if err != nil {
		return "", err
	}
	name := commit[:nameLength]
	return name, s.repo.all([]string{"update-ref", keptRefs + name, commit})
}

func (s Shelf) folder() string { return filepath.Join(s.repo.CommonDir, "ralph", "kept") }

func (s Shelf) describeCopy(name, file string) Kept {
	return Kept{Name: name, What: "your " + file + ", which git does not have", Path: filepath.Join(s.folder(), name, file)}
}

// KeepCopy is KeepForGood for a file or folder that git does not have.
func (s Shelf) KeepCopy(path string) (Kept, error) {
	kept := s.describeCopy(strings.ToLower(rand.Text()[:nameLength]), filepath.Base(path))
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

// List lists all that is kept for good: the commits, the oldest first, and then the copies.
func (s Shelf) List() ([]Kept, error) {
	listed, err := s.repo.git("for-each-ref", "--sort=committerdate", "--format=%(refname:lstrip=3) %(subject)", keptRefs)
	if err != nil {
		return nil, err
	}
	var kept []Kept
	for line := range strings.Lines(listed) {
		name, what, _ := strings.Cut(strings.TrimSpace(line), " ")
		kept = append(kept, Kept{Name: name, What: what})
	}
	copies, err := fs.Glob(os.DirFS(s.folder()), "*/*")
	for _, each := range copies {
		name, file, _ := strings.Cut(each, "/")
		kept = append(kept, s.describeCopy(name, file))
	}
	return kept, err
}

// Drop gives up what is kept under a name.
func (s Shelf) Drop(name string) error {
	kept, err := s.List()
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
	return s.repo.all([]string{"update-ref", "-d", keptRefs + name})
}
