package equip

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"ralph/gitops"
)

// Strays are what sets a workspace apart from a fresh clone that has been given the user's untracked files.
// Their paths start at the workspace's root. What a package manager has installed is not among them, nor is a tool's cache.
type Strays struct {
	// Made are the files and folders that are neither tracked nor the user's.
	Made []string
	// Changed are the copies of the user's files that have been changed or removed.
	Changed []string
	// HasInstall says that a package manager has been run in the workspace. With installs that is not looked for.
	HasInstall bool
}

// FindStrays looks through an equipped workspace. files is the workspace as a git directory sees it that the agent cannot write to.
// installs says that the run has changed the project's dependencies, so that their folders are meant to differ from the user's.
func FindStrays(ctx context.Context, options Options, files *gitops.Repo, installs bool) (Strays, error) {
	space, err := openWorkspace(options, &Report{})
	if err != nil {
		return Strays{}, err
	}
	inventory, err := gitops.TakeInventory(ctx, files)
	if err != nil {
		return Strays{}, fmt.Errorf("list the workspace's untracked files: %w", err)
	}
	known := loadState(space.slot)
	finder := strayFinder{
		space:     space,
		records:   known.Records,
		installs:  installs,
		installed: foldersChangedByInstall(space, known),
		toolsOwn:  map[string]bool{},
	}
	var strays Strays
	for _, top := range inventory.Others {
		name := path.Clean(top)
		if info, err := os.Lstat(space.abs(name)); err == nil {
			strays.Made = append(strays.Made, finder.madeAt(name, info.IsDir(), "")...)
		}
	}
	strays.Changed = finder.changedCopies()
	strays.HasInstall = len(finder.installed) > 0
	return strays, nil
}

type strayFinder struct {
	space    *workspace
	records  map[string]record
	installs bool
	// installed are the dependency folders in which a package manager has been run.
	installed map[string]bool
	// toolsOwn are the folders that madeInFolder has left to their tools.
	toolsOwn map[string]bool
}

// madeAt lists the strays at or below a path, which lies in that dependency folder if any. A folder of nothing else stands for all that is in it.
func (f *strayFinder) madeAt(name string, isFolder bool, dependencies string) []string {
	_, isCopy := f.records[name]
	if !isCopy && dependencies != "" && slices.Contains(installMarks, path.Base(name)) {
		f.installed[dependencies] = true
	}
	switch {
	case f.space.isTracked(name) || isKeptByTool(name):
		return nil
	case isFolder:
		return f.madeInFolder(name, dependencies)
	case isCopy:
		return nil
	}
	return []string{name}
}

func (f *strayFinder) madeInFolder(name, dependencies string) []string {
	entries, _ := os.ReadDir(f.space.abs(name)) // A folder that cannot be read is taken as a whole.
	if dependencies == "" && isDependencyFolder(path.Base(name), entries) {
		dependencies = name
	}
	if dependencies == name && f.installs || dependencies == "" && f.isWarmBuild(name, entries) {
		f.toolsOwn[name] = true
		return nil
	}
	var made []string
	_, isCopy := f.records[name]
	isWhole := !isCopy
	for _, entry := range entries {
		child := name + "/" + entry.Name()
		below := f.madeAt(child, entry.IsDir(), dependencies)
		isWhole = isWhole && slices.Equal(below, []string{child})
		made = append(made, below...)
	}
	switch {
	case f.installed[name]:
		f.toolsOwn[name] = true
		return nil
	case isWhole:
		return []string{name}
	}
	return made
}

// isWarmBuild reports whether a folder is a build's own, which its tool brings up to date with the sources by itself.
// To build it anew for each claim would only cost time.
func (f *strayFinder) isWarmBuild(name string, entries []fs.DirEntry) bool {
	if isFixedBuildTree(entries) {
		return true
	}
	manifests := buildFolders[path.Base(name)]
	if manifests == nil {
		return false
	}
	beside, _ := os.ReadDir(f.space.abs(path.Dir(name))) // The folder has just been read through it.
	return slices.ContainsFunc(beside, func(entry fs.DirEntry) bool {
		return slices.Contains(manifests, entry.Name()) || slices.Contains(manifests, path.Ext(entry.Name()))
	})
}

func (f *strayFinder) changedCopies() []string {
	var changed []string
	for name, copied := range f.records {
		if copied.Source.Mode.IsDir() || inGitDirectory(name) || isBookkeeping(name) {
			continue
		}
		found, _ := stampAt(f.space.abs(name))
		if !copied.matches(f.space.abs(name), found) && !f.isLeftAlone(name) {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}

func (f *strayFinder) isLeftAlone(name string) bool {
	for ; !isRootOrAbove(name); name = path.Dir(name) {
		if f.toolsOwn[name] || f.space.isTracked(name) || isKeptByTool(name) {
			return true
		}
	}
	return false
}

// CopyAgain copies some of the user's files into places of a workspace that are empty.
func CopyAgain(ctx context.Context, options Options, paths []string) error {
	var report Report
	space, err := openWorkspace(options, &report)
	if err != nil {
		return err
	}
	scan := newScanner(options, space, &report)
	if err := scan.scanAll(ctx, nil); err != nil {
		return fmt.Errorf("list the checkout's untracked files: %w", err)
	}
	wanted := slices.DeleteFunc(scan.items, func(it item) bool {
		_, isWanted := slices.BinarySearch(paths, it.path)
		return !isWanted
	})
	// The records stay as they are, since what was taken from those places comes back.
	scratch := &state{Records: map[string]record{}, Born: loadState(space.slot).Born}
	update := updater{space: space, state: scratch, copies: scan.copies, report: &report}
	jobs, err := update.makeFolders(withoutRepeats(wanted))
	if err != nil {
		return err
	}
	return update.copyAll(ctx, jobs)
}
