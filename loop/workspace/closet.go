package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// closet holds files that are out of a work tree while its checks run. They keep their places relative to each other,
// so the closet needs no list, and whatever a crash leaves in it can be put back later.
type closet struct {
	dir string
	// root is the folder that the files come from.
	root string
	// clear removes what has appeared in a file's place meanwhile.
	clear func(name string) error
}

// hide moves files and folders in, by their full names. One that is not there is passed over.
func (c closet) hide(names []string) error {
	for _, name := range names {
		below, err := filepath.Rel(c.root, name)
		if err != nil {
			return err
		}
		if err := move(name, filepath.Join(c.dir, below)); err != nil && !errors.Is(err, fs.ErrNotExist) {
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

// putBack empties the closet.
func (c closet) putBack() error {
	if !isFolder(c.dir) {
		return nil
	}
	if err := c.merge(c.dir, c.root); err != nil {
		return fmt.Errorf("put back the files in %s: %w", c.dir, err)
	}
	return nil
}

// merge moves a file or folder to its place. Where a folder is there already, the two become one.
func (c closet) merge(from, to string) error {
	if !isFolder(from) || !isFolder(to) {
		if err := c.clear(to); err != nil {
			return err
		}
		return os.Rename(from, to)
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := c.merge(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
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
