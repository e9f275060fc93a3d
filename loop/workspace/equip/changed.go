package equip

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ralph/gitops"
)

// Changed lists the ignored files that the agent has made, changed or deleted in an equipped workspace.
// No commit holds them, so the user's checkout lacks those changes. Dependencies, caches and build output are not listed.
// Call it before the next Equip, which puts the user's files back.
func Changed(ctx context.Context, options Options) ([]string, error) {
	space, err := openWorkspace(options, &Report{})
	if err != nil {
		return nil, err
	}
	records := loadState(space.slot).Records
	changed, err := newIgnoredFiles(ctx, space, records)
	if err != nil {
		return nil, fmt.Errorf("list the workspace's ignored files: %w", err)
	}
	for name, copied := range records {
		if !copied.Ignored || copied.Dependencies != "" || inGitDirectory(name) {
			continue
		}
		found, _ := stampAt(space.abs(name))
		if !copied.matches(space.abs(name), found) {
			changed = append(changed, name)
		}
	}
	changed = slices.DeleteFunc(changed, func(name string) bool { return isBuildOutput(name) || space.isTracked(name) })
	slices.Sort(changed)
	return changed, nil
}

// SetAsideNewFiles takes out of a workspace the files that were written since a moment, and are neither tracked nor copies.
// They are what work that has not landed leaves behind, and must not help a later task's checks to pass.
// Dependencies, caches and build output stay.
func SetAsideNewFiles(ctx context.Context, options Options, since time.Time) ([]Moved, error) {
	var report Report
	space, err := openWorkspace(options, &report)
	if err != nil {
		return nil, err
	}
	made, err := ownItems(ctx, space, loadState(space.slot).Records)
	if err != nil {
		return nil, fmt.Errorf("list the workspace's untracked files: %w", err)
	}
	for _, it := range made {
		found, _ := stampAt(space.abs(it.path))
		if it.isFolder() || found.Time < since.UnixNano() || isBuildOutput(it.path) || space.isTracked(it.path) {
			continue
		}
		if err := space.moveAside(it.path); err != nil {
			return report.SetAside, err
		}
	}
	return report.SetAside, nil
}

// ownItems lists the workspace's untracked folders, and its untracked files that are no copies. It enters no folder of a tool's.
func ownItems(ctx context.Context, space *workspace, records map[string]record) ([]item, error) {
	inventory, err := gitops.TakeInventory(ctx, &gitops.Repo{Root: space.root})
	if err != nil {
		return nil, err
	}
	var made []item
	for _, top := range inventory.Others {
		_ = filepath.WalkDir(space.abs(top), func(file string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil // What cannot be read cannot be compared.
			}
			name := space.rel(file)
			if entry.IsDir() && isToolFolder(name, file) {
				return fs.SkipDir
			}
			if _, isCopy := records[name]; entry.IsDir() || !isCopy && !isCache(name) {
				made = append(made, item{path: name, stamp: stamp{Mode: entry.Type()}})
			}
			return nil
		})
	}
	return made, nil
}

// newIgnoredFiles lists the workspace's ignored files that are no copies.
func newIgnoredFiles(ctx context.Context, space *workspace, records map[string]record) ([]string, error) {
	made, err := ownItems(ctx, space, records)
	if err != nil || len(made) == 0 {
		return nil, err
	}
	unignored, err := gitops.ListUnignored(ctx, &gitops.Repo{Root: space.root})
	if err != nil {
		return nil, err
	}
	markIgnored(made, "", unignored)
	var names []string
	for _, it := range made {
		if it.ignored && !it.isFolder() {
			names = append(names, it.path)
		}
	}
	return names, nil
}

// isToolFolder reports whether git, a package manager or a build owns a folder.
func isToolFolder(name, folder string) bool {
	base := filepath.Base(folder)
	if base == ".git" || isCache(name) || isBuildOutput(name+"/") {
		return true
	}
	entries, _ := os.ReadDir(folder) // A folder that cannot be read has no marks.
	return isDependencyFolder(base, entries) || isFixedBuildTree(entries)
}
