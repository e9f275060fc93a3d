package equip

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// workspace makes room for copies in a slot. It follows no link, since one may lead to the user's files,
// and it touches no path that is the caller's. One goroutine uses it at a time, except for abs.
//
// Its paths use slashes and start at the project's root. Those of sibling folders start with "../".
type workspace struct {
	slot, root string
	skip       func(path string) bool
	report     *Report

	submoduleFiles map[string]bool // the files that submodules track
	folders        map[string]bool // the paths that are known to be real folders
	asideFolder    string          // where this call keeps the agent's files; it is made when first needed
}

func openWorkspace(options Options, report *Report) (*workspace, error) {
	// Tools compare paths with their working folder, which the system gives them without links.
	slot, err := filepath.EvalSymlinks(options.Slot)
	if err != nil {
		return nil, fmt.Errorf("find the workspace: %w", err)
	}
	root := Place(slot, options.Checkout.Root)
	resolved, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, fmt.Errorf("find the workspace: %w", err)
	}
	if resolved != root {
		return nil, fmt.Errorf("the workspace %s has become a link to %s: run `ralph clean`", root, resolved)
	}
	return &workspace{
		slot:           slot,
		root:           root,
		skip:           options.Skip,
		report:         report,
		submoduleFiles: map[string]bool{},
		folders:        map[string]bool{},
	}, nil
}

func (w *workspace) abs(name string) string { return filepath.Join(w.root, filepath.FromSlash(name)) }

// rel is the reverse of abs.
func (w *workspace) rel(file string) string {
	name, _ := filepath.Rel(w.root, file) // Both are in the slot.
	return filepath.ToSlash(name)
}

// isTracked reports whether the path belongs to the caller or to a submodule.
func (w *workspace) isTracked(name string) bool {
	if w.skip != nil && !isOutside(name) && w.skip(name) {
		return true
	}
	return w.submoduleFiles[name]
}

// holdsTracked reports whether there is a tracked file at or below the path.
func (w *workspace) holdsTracked(name string) bool {
	found := false
	_ = filepath.WalkDir(w.abs(name), func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && w.isTracked(w.rel(file)) {
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// isFolder reports whether the path is a folder that is reached through no link.
func (w *workspace) isFolder(name string) bool {
	if isRootOrAbove(name) || w.folders[name] {
		return true
	}
	if !w.isFolder(path.Dir(name)) {
		return false
	}
	info, err := os.Lstat(w.abs(name))
	if err != nil || !info.IsDir() {
		return false
	}
	w.folders[name] = true
	return true
}

// errTracked says that a tracked file lies where a copy or its folder would go.
var errTracked = errors.New("the run's branch has a tracked file in its place")

// makeFolder makes a real folder and those above it, and sets aside what the agent has put in their place.
func (w *workspace) makeFolder(name string, mode fs.FileMode) error {
	if w.isFolder(name) {
		return nil
	}
	if err := w.makeFolder(path.Dir(name), 0o755); err != nil {
		return err
	}
	// The owner needs to write into the folder, to fill it now and to remove it later.
	mode = mode.Perm() | 0o700
	err := os.Mkdir(w.abs(name), mode)
	if errors.Is(err, fs.ErrExist) {
		if err := w.setAside(name); err != nil {
			return err
		}
		err = os.Mkdir(w.abs(name), mode)
	}
	if err != nil {
		return err
	}
	w.folders[name] = true
	return nil
}

// AsideFolder is the folder in a slot that holds what has been set aside.
const AsideFolder = "set-aside"

// setAside moves a file or folder out of the workspace, to a place in the slot where the user can find it.
func (w *workspace) setAside(name string) error {
	if w.holdsTracked(name) {
		return errTracked
	}
	return w.moveAside(name)
}

// moveAside is setAside for a path that may be tracked.
func (w *workspace) moveAside(name string) error {
	if w.asideFolder == "" {
		parent := filepath.Join(w.slot, AsideFolder)
		if err := os.MkdirAll(parent, 0o700); err != nil {
			return err
		}
		folder, err := os.MkdirTemp(parent, time.Now().Format("20060102-150405-"))
		if err != nil {
			return err
		}
		w.asideFolder = folder
	}
	place := filepath.Join(w.asideFolder, filepath.FromSlash(strings.ReplaceAll(name, "../", "_parent/")))
	if err := os.MkdirAll(filepath.Dir(place), 0o700); err != nil {
		return err
	}
	// Files from inside a folder may have been set aside before the folder itself.
	for exists(place) {
		place += "~"
	}
	if w.folders[name] {
		clear(w.folders)
	}
	if err := os.Rename(w.abs(name), place); err != nil {
		return err
	}
	w.report.SetAside = append(w.report.SetAside, Moved{Path: name, To: place, Folder: w.asideFolder})
	return nil
}

// remove deletes a file or folder that is not worth keeping.
func (w *workspace) remove(name string) error {
	if w.holdsTracked(name) {
		return errTracked
	}
	if w.folders[name] {
		clear(w.folders)
	}
	return os.RemoveAll(w.abs(name))
}

// removeIfEmpty deletes a folder that has nothing in it, and reports whether it did.
func (w *workspace) removeIfEmpty(name string) bool {
	if !w.isFolder(name) || os.Remove(w.abs(name)) != nil {
		return false
	}
	delete(w.folders, name)
	return true
}

// isOutside reports whether a path leaves the project's root.
func isOutside(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// isRootOrAbove reports whether a clean path is ".", "..", "../.." and so on.
func isRootOrAbove(name string) bool { return name == "." || path.Base(name) == ".." }

// within reports whether a full name is the folder's or lies below it.
func within(folder, file string) bool {
	below, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(below)
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}
