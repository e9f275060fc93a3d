package planstore

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ralph/config/textfile"
	"ralph/gitops"
	"ralph/plan"
)

// mirror is a temporary copy of a plan's files as some tree has them. The plan package works on files,
// and this lets it read and mark a version of the plan that is not the one in the user's checkout.
type mirror struct {
	dir    string
	files  Files
	source plan.Source       // of the copy
	before map[string][]byte // by full name; nil for a file that does not exist
}

// newMirror copies the files. Those that no commit holds are taken from their own places.
func newMirror(repo *gitops.Repo, of *Plan, tree string) (*mirror, error) {
	dir, err := os.MkdirTemp("", "ralph-plan-")
	if err != nil {
		return nil, fmt.Errorf("copy the plan: %w", err)
	}
	m := &mirror{dir: dir, files: of.Files, source: of.Source, before: map[string][]byte{}}
	m.source.Root = m.place(repo.Root)
	if of.Content.Path != "" {
		m.source.Path = m.place(of.Content.Path)
	}
	err = os.MkdirAll(m.source.Root, 0o700)
	for i := 0; err == nil && i < len(m.files.all); i++ {
		err = m.copyIn(repo, tree, m.files.all[i])
	}
	if err != nil {
		m.remove()
		return nil, fmt.Errorf("copy the plan: %w", err)
	}
	return m, nil
}

// place is where the copy of a file lies. Each keeps its whole name, so that all keep their places beside each other.
func (m *mirror) place(name string) string {
	volume := filepath.VolumeName(name)
	return filepath.Join(m.dir, strings.TrimSuffix(volume, ":"), name[len(volume):])
}

func (m *mirror) copyIn(repo *gitops.Repo, tree, name string) error {
	var text []byte
	var err error
	if path := m.files.paths[name]; path == "" {
		text, err = readIfThere(name)
	} else {
		text, err = textIn(repo, tree, path)
	}
	if err != nil || text == nil {
		return err
	}
	m.before[name] = text
	return writeText(m.place(name), text)
}

// readIfThere returns nil for a file that does not exist, and never for one that does.
func readIfThere(name string) ([]byte, error) {
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return append([]byte{}, text...), err
}

// writeText is the reverse of readIfThere.
func writeText(name string, text []byte) error {
	if text == nil {
		return os.RemoveAll(name)
	}
	return textfile.Text{Body: string(text)}.Write(name)
}

func (m *mirror) remove() { _ = os.RemoveAll(m.dir) } // The system clears its temporary folder in time.

// Edit is a change to a plan's files that has not been made yet. A nil text removes its file.
type Edit struct {
	// InGit has the new text of each file that commits hold, by its path from the root.
	InGit   map[string][]byte
	outside map[string][]byte
}

// changes are what has been done to the copies.
func (m *mirror) changes() (Edit, error) {
	edit := Edit{InGit: map[string][]byte{}, outside: map[string][]byte{}}
	for _, name := range m.files.all {
		text, err := readIfThere(m.place(name))
		if err != nil {
			return Edit{}, err
		}
		before, existed := m.before[name]
		switch path := m.files.paths[name]; {
		case bytes.Equal(text, before) && existed == (text != nil):
		case path != "":
			edit.InGit[path] = text
		default:
			edit.outside[name] = text
		}
	}
	return edit, nil
}

// WriteInto makes the change to the files that commits hold, in a work tree.
func (e Edit) WriteInto(files *gitops.WorkTree) error {
	for path, text := range e.InGit {
		if err := writeText(files.Abs(path), text); err != nil {
			return err
		}
	}
	return nil
}

// WriteOutside makes the change to the other files, in their own places.
func (e Edit) WriteOutside() error {
	for name, text := range e.outside {
		if err := writeText(name, text); err != nil {
			return err
		}
	}
	return nil
}
