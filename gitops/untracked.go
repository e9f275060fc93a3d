package gitops

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

func (w *WorkTree) manifest() string { return w.Vault.Path("loose") }

// LoadUntracked reads what CopyUntracked stored for this run, if it has run.
func (w *WorkTree) LoadUntracked() error {
	file, err := os.Open(w.manifest())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	// Gob, since a file's name need not be UTF-8.
	return gob.NewDecoder(file).Decode(&w.untracked)
}

func (w *WorkTree) remember() error {
	if w.Branch == "" {
		return nil // a worktree gets its list anew with each task
	}
	var data bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&data).Encode(w.untracked), os.MkdirAll(string(w.Vault), 0o700)); err != nil {
		return err
	}
	return atomic.WriteFile(w.manifest(), &data)
}

// CopyUntracked takes the untracked and ignored files as the user's, as they are now, and copies them.
// Those that the tree has are the run's. Without adoptNew, untracked files that are new to it are too.
// It returns the files that could not be copied.
func (w *WorkTree) CopyUntracked(tree string, adoptNew bool) (uncopied []string, err error) {
	status, err := w.Status()
	if err != nil {
		return nil, err
	}
	ignored, err := w.ignoredFiles()
	if err != nil {
		return nil, err
	}
	var untracked []string
	for _, e := range status.Entries {
		_, known := w.untracked[e.Path]
		if _, excluded := w.exclusion(e.Path); e.New && !e.Nested && !w.IsPlanFile(e.Path) && !dependencyFolder.MatchString(e.Path) &&
			(excluded || e.Untracked && (adoptNew || known) && (tree == "" || !w.Has(tree, e.Path))) {
			untracked = append(untracked, e.Path)
		}
	}
	// What the user has deleted since is not to come back.
	maps.DeleteFunc(w.untracked, func(path string, l UntrackedFile) bool { return !l.Gone && !exists(w.Abs(path)) })
	isIgnored := map[string]bool{}
	for _, path := range ignored {
		isIgnored[path] = true
	}
	paths := slices.Concat(untracked, ignored)
	// Near the root lie the files that matter most, such as .env.
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	var room, files int64 = copiedBytes, copiedFiles
	for _, path := range paths {
		l, ok := w.stamp(path)
		if !ok {
			continue
		}
		l.Ignored = isIgnored[path]
		l.Output = w.untracked[path].Output || dependencyFolder.MatchString(path) || outputFolder.MatchString(path)
		switch old := w.untracked[path]; {
		case l.Output:
		case l.Mode.IsDir() || l.Size > min(largeFile, room) || files == 0:
			uncopied = append(uncopied, path)
		case old.Copy != "" && old.same(l):
			l.Copy, room, files = old.Copy, room-l.Size, files-1
		default:
			if l.Copy, err = w.Vault.Put(w.Abs(path)); errors.Is(err, fs.ErrPermission) {
				uncopied = append(uncopied, path)
			} else if err != nil {
				return nil, err
			}
			room, files = room-l.Size, files-1
		}
		w.untracked[path] = l
	}
	return uncopied, w.remember()
}

// ignoredFiles leaves out build and dependency folders, and gives a crowded folder in place of its files.
func (w *WorkTree) ignoredFiles() (paths []string, err error) {
	out, err := w.git("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all", "--ignore-submodules=all")
	for _, line := range splitNUL(out) {
		path, ok := strings.CutPrefix(line, "!! ")
		if !ok || Regenerated(path, false) {
			continue
		}
		var files []string
		_ = filepath.WalkDir(w.Abs(path), func(name string, entry fs.DirEntry, err error) error {
			rel, _ := w.Rel(name)
			switch {
			case err != nil: // what cannot be read cannot be copied
			case len(files) > folderCopied:
				files = []string{strings.TrimSuffix(path, "/")}
				return fs.SkipAll
			case entry.IsDir() && (entry.Name() == ".git" || Regenerated(rel+"/", false)):
				return fs.SkipDir
			case !entry.IsDir():
				files = append(files, rel)
			}
			return nil
		})
		paths = append(paths, files...)
	}
	return paths, err
}

// stamp describes a file, a link or a folder as it is now.
func (w *WorkTree) stamp(path string) (UntrackedFile, bool) {
	info, err := os.Lstat(w.Abs(path))
	if err != nil || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
		return UntrackedFile{}, false
	}
	return UntrackedFile{Size: info.Size(), Mode: info.Mode(), ModTime: info.ModTime()}, true
}

func (l UntrackedFile) same(other UntrackedFile) bool {
	return l.Size == other.Size && l.Mode == other.Mode && l.ModTime.Equal(other.ModTime)
}

// Untouched reports whether the path is a loose file that is as Ralph found it.
func (w *WorkTree) Untouched(path string) bool {
	was, ok := w.untracked[path]
	if !ok {
		return false
	}
	now, ok := w.stamp(path)
	return ok && (was.same(now) || was.Size == now.Size && was.Mode == now.Mode && w.Holds(path, was.Copy))
}

// Holds reports whether the file at the path has the content of a copy in the vault.
func (w *WorkTree) Holds(path, copied string) bool {
	_, name, err := content(w.Abs(path))
	return err == nil && name == copied
}

// Untracked lists the files that Ralph found untracked or ignored. The caller only reads it.
func (w *WorkTree) Untracked() map[string]UntrackedFile { return w.untracked }

// RestoreUntracked restores a loose file from its copy.
func (w *WorkTree) RestoreUntracked(path string) error {
	l := w.untracked[path]
	if err := w.Vault.Get(l.Copy, w.Abs(path), l.Mode); err != nil || l.Mode&fs.ModeSymlink != 0 {
		return err
	}
	return os.Chtimes(w.Abs(path), time.Time{}, l.ModTime)
}

// MarkDeleted records that loose files are no longer expected where they were.
func (w *WorkTree) MarkDeleted(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	for _, path := range paths {
		l := w.untracked[path]
		l.Gone = true
		w.untracked[path] = l
	}
	return w.remember()
}

// IgnoreByproducts takes the untracked files that are new or changed since a snapshot for a check's by-products.
// They stay in the work tree, and out of commits until the agent changes them.
func (w *WorkTree) IgnoreByproducts(since Snapshot) (changed bool, err error) {
	status, err := w.Status()
	if err != nil {
		return false, err
	}
	disowned, seen := false, 0
	for _, e := range status.Entries {
		was, taken := since.taken[e.Path]
		now, _ := w.stamp(e.Path)
		switch {
		case taken:
			seen++
			changed = changed || !was.same(now)
		case e.Nested || !e.Unstaged:
		case !e.Untracked:
			changed = true
		case !dependencyFolder.MatchString(e.Path) && !w.Untouched(e.Path) && w.untracked[e.Path].Copy == "":
			now.Output, disowned = true, true
			w.untracked[e.Path] = now
		}
	}
	if disowned {
		err = w.remember()
	}
	return changed || seen < len(since.taken), err
}
