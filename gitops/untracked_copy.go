package gitops

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// CopyUntracked records the untracked and ignored files as the user's, and copies them into the vault as they are now.
// A file that the tree has belongs to the run instead. So does one that was not recorded before, unless adoptNew is set.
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
	var paths []string
	for _, entry := range status.Entries {
		if w.belongsToUser(entry, status.Head, tree, adoptNew) {
			paths = append(paths, entry.Path)
		}
		// Another repository is guarded as a whole, like a crowded folder.
		if entry.Nested && entry.Untracked && (adoptNew || w.InUntrackedFolder(entry.Path)) {
			paths = append(paths, strings.TrimSuffix(entry.Path, "/"))
		}
	}
	isIgnored := map[string]bool{}
	for _, path := range ignored {
		isIgnored[path] = true
		paths = append(paths, path)
	}
	// A file that the user has deleted since the last call must not come back.
	maps.DeleteFunc(w.untracked, func(path string, file UntrackedFile) bool { return !file.Gone && !exists(w.Abs(path)) })
	// The files that matter most, such as .env, lie near the root, so they are copied before the room runs out.
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })

	room := vaultRoom{bytes: copiedBytes, files: copiedFiles}
	for _, path := range paths {
		file, ok := w.describe(path)
		if !ok {
			continue
		}
		file.Ignored = isIgnored[path]
		file.Output = w.untracked[path].Output || Regenerated(path, true)
		if !file.Output {
			file.Copy, err = w.copyToVault(path, file, &room)
			if err != nil {
				return nil, err
			}
			if file.Copy == "" {
				uncopied = append(uncopied, path)
			}
		}
		w.untracked[path] = file
	}
	return uncopied, w.storeUntracked()
}

// belongsToUser reports whether CopyUntracked takes a changed path for an untracked file of the user's.
func (w *WorkTree) belongsToUser(entry Entry, head, tree string, adoptNew bool) bool {
	if !entry.New || entry.Nested || w.IsPlanFile(entry.Path) {
		return false
	}
	if exclusion, excluded := w.exclusion(head, entry.Path); excluded {
		return exclusion.Why != Installed
	}
	_, known := w.untracked[entry.Path]
	if !entry.Untracked || !known && !adoptNew {
		return false
	}
	return tree == "" || !w.Has(tree, entry.Path)
}

// vaultRoom is how much more may be copied into the vault.
type vaultRoom struct {
	bytes int64
	files int
}

// copyToVault returns the name of the file's copy, or "" if the file is too large or may not be read.
func (w *WorkTree) copyToVault(path string, file UntrackedFile, room *vaultRoom) (string, error) {
	if file.Mode.IsDir() || file.Size > min(largeFile, room.bytes) || room.files == 0 {
		return "", nil
	}
	room.bytes -= file.Size
	room.files--
	if old := w.untracked[path]; old.Copy != "" && old.same(file) {
		return old.Copy, nil
	}
	name, err := w.Vault.Put(w.Abs(path))
	if errors.Is(err, fs.ErrPermission) {
		return "", nil
	}
	return name, err
}

// NewIgnoredFiles lists the ignored files that were not there at the last CopyUntracked, outside build and dependency folders.
func (w *WorkTree) NewIgnoredFiles() ([]string, error) {
	ignored, err := w.ignoredFiles()
	return slices.DeleteFunc(ignored, func(path string) bool {
		_, known := w.untracked[path]
		described, isThere := w.describe(path)
		// A folder is listed for the many files in it, and some of those may be known.
		return known || !isThere || described.Mode.IsDir() || w.InUntrackedFolder(path)
	}), err
}

// ignoredFiles lists the ignored files outside build and dependency folders.
func (w *WorkTree) ignoredFiles() ([]string, error) {
	out, err := w.git("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all", "--ignore-submodules=all")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, line := range splitNUL(out) {
		path, isIgnored := strings.CutPrefix(line, "!! ")
		if isIgnored && !Regenerated(path, false) {
			paths = append(paths, w.filesUnder(path)...)
		}
	}
	return paths, nil
}

// filesUnder lists the files at or below an ignored path. For a crowded folder it lists only the folder.
func (w *WorkTree) filesUnder(path string) []string {
	var files []string
	_ = filepath.WalkDir(w.Abs(path), func(name string, entry fs.DirEntry, err error) error {
		rel, _ := w.Rel(name)
		switch {
		case err != nil: // What cannot be read cannot be copied either.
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
	return files
}
