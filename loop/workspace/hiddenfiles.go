package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// hiddenFiles holds files that are out of a work tree while its checks run. They keep their places relative to each other,
// so no list of them is needed, and whatever a crash leaves in dir can be put back later.
type hiddenFiles struct {
	dir string
	// root is the folder that the files come from.
	root string
	// clear removes what has appeared in a file's place meanwhile.
	clear func(name string) error
}

// hide moves files and folders in, by their full names. One that is not there is passed over.
func (h hiddenFiles) hide(names []string) error {
	for _, name := range names {
		below, err := filepath.Rel(h.root, name)
		if err != nil {
			return err
		}
		if err := move(name, filepath.Join(h.dir, below)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("take %s out of the way of the checks: %w", name, err)
		}
	}
	return nil
}

func move(from, to string) error {
	if _, err := os.Lstat(from); err != nil {
		return err
	}
	// The files may hold secrets.
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// putBack moves all the files back to where they came from.
func (h hiddenFiles) putBack() error {
	if !isFolder(h.dir) {
		return nil
	}
	if err := h.merge(h.dir, h.root); err != nil {
		return fmt.Errorf("put back the files in %s: %w", h.dir, err)
	}
	return nil
}

// merge moves a file or folder to its place. Where a folder is there already, the two become one.
func (h hiddenFiles) merge(from, to string) error {
	if !isFolder(from) || !isFolder(to) {
		if err := h.clear(to); err != nil {
			return err
		}
		return os.Rename(from, to)
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := h.merge(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return os.Remove(from)
}

// isFolder is false for a link, through which a file would end up outside the work tree.
func isFolder(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}
