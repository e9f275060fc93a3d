package gitops

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"github.com/natefinch/atomic"
)

// Limits on the private copies. A file past them is still guarded, but cannot be brought back.
const (
	copiedBytes  = 200 << 20
	copiedFiles  = 5000
	folderCopied = 200 // an ignored folder with more files is data, and is guarded as a whole
)

// UntrackedFile is a file that git did not track when Ralph found it.
type UntrackedFile struct {
	Size    int64
	Mode    fs.FileMode
	ModTime time.Time
	Copy    string // its name in the vault, or ""
	Ignored bool
	Output  bool // a build or a check makes it, so it may go
	Gone    bool // the agent was allowed to delete or rename it
}

// listPath is where the list of untracked files is stored. Runs on disk depend on the file's name.
func (w *WorkTree) listPath() string { return w.Vault.Path("loose") }

// LoadUntracked reads what CopyUntracked stored for this run, if it has run.
func (w *WorkTree) LoadUntracked() error {
	file, err := os.Open(w.listPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("open the list of untracked files: %w", err)
	}
	defer file.Close()
	if err := gob.NewDecoder(file).Decode(&w.untracked); err != nil {
		return fmt.Errorf("read the list of untracked files: %w", err)
	}
	return nil
}

// storeUntracked writes the list as gob, since a file's name need not be the UTF-8 that JSON demands.
func (w *WorkTree) storeUntracked() error {
	if w.Branch == "" {
		return nil // A clone gets its list anew with each task.
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(w.untracked); err != nil {
		return fmt.Errorf("encode the list of untracked files: %w", err)
	}
	if err := w.Vault.create(); err != nil {
		return err
	}
	return atomic.WriteFile(w.listPath(), &data)
}

// describe gives the size, mode and time of a file, a link or a folder as it is now.
func (w *WorkTree) describe(path string) (UntrackedFile, bool) {
	info, err := os.Lstat(w.Abs(path))
	if err != nil || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
		return UntrackedFile{}, false
	}
	return UntrackedFile{Size: info.Size(), Mode: info.Mode(), ModTime: info.ModTime()}, true
}

func (file UntrackedFile) same(other UntrackedFile) bool {
	return file.Size == other.Size && file.Mode == other.Mode && file.ModTime.Equal(other.ModTime)
}

// Untouched reports whether the path is an untracked file that is as Ralph found it.
func (w *WorkTree) Untouched(path string) bool {
	was, known := w.untracked[path]
	if !known {
		return false
	}
	now, there := w.describe(path)
	if !there {
		return false
	}
	if was.same(now) {
		return true
	}
	// The file may have been written again with the same content.
	return was.Size == now.Size && was.Mode == now.Mode && w.Holds(path, was.Copy)
}

// InUntrackedFolder reports whether a path lies in a folder that Ralph found untracked, and recorded as a whole.
func (w *WorkTree) InUntrackedFolder(file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if w.untracked[dir].Mode.IsDir() {
			return true
		}
	}
	return false
}

// Holds reports whether the file at the path has the content of a copy in the vault.
func (w *WorkTree) Holds(path, copied string) bool {
	_, name, err := readAndName(w.Abs(path))
	return err == nil && name == copied
}

// Untracked lists the files that Ralph found untracked or ignored. The caller only reads it.
func (w *WorkTree) Untracked() map[string]UntrackedFile { return w.untracked }

// UntrackedPaths are the paths of those files.
func (w *WorkTree) UntrackedPaths() []string { return slices.Collect(maps.Keys(w.untracked)) }

// RestoreUntracked restores an untracked file from its copy.
func (w *WorkTree) RestoreUntracked(path string) error {
	file := w.untracked[path]
	if err := w.Vault.Get(file.Copy, w.Abs(path), file.Mode); err != nil {
		return err
	}
	if file.Mode&fs.ModeSymlink != 0 {
		return nil // Setting a link's time would set its target's.
	}
	return os.Chtimes(w.Abs(path), time.Time{}, file.ModTime)
}

// MarkDeleted records that untracked files are no longer expected where they were.
func (w *WorkTree) MarkDeleted(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	for _, path := range paths {
		file := w.untracked[path]
		file.Gone = true
		w.untracked[path] = file
	}
	return w.storeUntracked()
}

// RestoreDeleted brings back the untracked files that the agent was allowed to delete.
func (w *WorkTree) RestoreDeleted() error {
	for p, file := range w.untracked {
		if file.Gone && file.Copy != "" && !exists(w.Abs(p)) {
			if err := w.RestoreUntracked(p); err != nil {
				return err
			}
			file.Gone = false
			w.untracked[p] = file
		}
	}
	return w.storeUntracked()
}
