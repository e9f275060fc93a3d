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

// Loose is a file that git did not track when Ralph found it.
type Loose struct {
	Size    int64
	Mode    fs.FileMode
	ModTime time.Time
	Copy    string // its name in the vault, or ""
	Ignored bool
	Output  bool // a build or a check makes it, so it may go
	Gone    bool // the agent was allowed to delete or rename it
}

func (w *Workspace) manifest() string { return w.Vault.Path("loose") }

// Recall reads what KeepLoose stored for this run, if it has run.
func (w *Workspace) Recall() error {
	file, err := os.Open(w.manifest())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	// Gob, since a file's name need not be UTF-8.
	return gob.NewDecoder(file).Decode(&w.loose)
}

func (w *Workspace) remember() error {
	if w.Branch == "" {
		return nil // a worktree gets its list anew with each task
	}
	var data bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&data).Encode(w.loose), os.MkdirAll(string(w.Vault), 0o700)); err != nil {
		return err
	}
	return atomic.WriteFile(w.manifest(), &data)
}

// KeepLoose takes the untracked and ignored files as the user's, as they are now, and copies them.
// Those that the tree has are the run's. Without adoptNew, untracked files that are new to it are too.
// It returns the files that could not be copied.
func (w *Workspace) KeepLoose(tree string, adoptNew bool) (uncopied []string, err error) {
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
		_, known := w.loose[e.Path]
		if _, excluded := w.exclusion(e.Path); e.New && !e.Nested && !w.Always[e.Path] && !dependencyFolder.MatchString(e.Path) &&
			(excluded || e.Untracked && (adoptNew || known) && (tree == "" || !w.Has(tree, e.Path))) {
			untracked = append(untracked, e.Path)
		}
	}
	// What the user has deleted since is not to come back.
	maps.DeleteFunc(w.loose, func(path string, l Loose) bool { return !l.Gone && !exists(w.Abs(path)) })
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
		l.Output = w.loose[path].Output || dependencyFolder.MatchString(path) || outputFolder.MatchString(path)
		switch old := w.loose[path]; {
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
		w.loose[path] = l
	}
	return uncopied, w.remember()
}

// ignoredFiles leaves out build and dependency folders, and gives a crowded folder in place of its files.
func (w *Workspace) ignoredFiles() (paths []string, err error) {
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
func (w *Workspace) stamp(path string) (Loose, bool) {
	info, err := os.Lstat(w.Abs(path))
	if err != nil || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
		return Loose{}, false
	}
	return Loose{Size: info.Size(), Mode: info.Mode(), ModTime: info.ModTime()}, true
}

func (l Loose) same(other Loose) bool {
	return l.Size == other.Size && l.Mode == other.Mode && l.ModTime.Equal(other.ModTime)
}

// Untouched reports whether the path is a loose file that is as Ralph found it.
func (w *Workspace) Untouched(path string) bool {
	was, ok := w.loose[path]
	if !ok {
		return false
	}
	now, ok := w.stamp(path)
	return ok && (was.same(now) || was.Size == now.Size && was.Mode == now.Mode && w.Holds(path, was.Copy))
}

// Holds reports whether the file at the path has the content of a copy in the vault.
func (w *Workspace) Holds(path, copied string) bool {
	_, name, err := content(w.Abs(path))
	return err == nil && name == copied
}

// Loose lists the files that Ralph found untracked or ignored. The caller only reads it.
func (w *Workspace) Loose() map[string]Loose { return w.loose }

// PutBack restores a loose file from its copy.
func (w *Workspace) PutBack(path string) error {
	l := w.loose[path]
	if err := w.Vault.Get(l.Copy, w.Abs(path), l.Mode); err != nil || l.Mode&fs.ModeSymlink != 0 {
		return err
	}
	return os.Chtimes(w.Abs(path), time.Time{}, l.ModTime)
}

// LetGo records that loose files are no longer expected where they were.
func (w *Workspace) LetGo(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	for _, path := range paths {
		l := w.loose[path]
		l.Gone = true
		w.loose[path] = l
	}
	return w.remember()
}

// Disown takes the untracked files that are new or changed since a snapshot for a check's by-products.
// They stay in the work tree, and out of commits until the agent changes them.
func (w *Workspace) Disown(since Snapshot) (changed bool, err error) {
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
		case !dependencyFolder.MatchString(e.Path) && !w.Untouched(e.Path) && w.loose[e.Path].Copy == "":
			now.Output, disowned = true, true
			w.loose[e.Path] = now
		}
	}
	if disowned {
		err = w.remember()
	}
	return changed || seen < len(since.taken), err
}
