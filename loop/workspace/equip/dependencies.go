package equip

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
)

// A dependency folder is kept in step as a whole, since a mixture of two installations works as neither does.

// foldersChangedByUser finds the dependency folders that are new, different or gone in the checkout.
func (u *updater) foldersChangedByUser(wanted map[string]*item) map[string]bool {
	changed := map[string]bool{}
	for _, it := range wanted {
		if it.dependencies != "" && !u.isCurrent(it) {
			changed[it.dependencies] = true
		}
	}
	for name, copied := range u.state.Records {
		if copied.Dependencies != "" && wanted[name] == nil && !u.space.isTracked(name) {
			changed[copied.Dependencies] = true
		}
	}
	return changed
}

// foldersChangedByInstall finds the dependency folders in which the agent has run a package manager.
// Their changes are an installation, and stay. In any other folder a changed file is an edit by hand,
// which no commit holds and so must not help a check to pass.
func foldersChangedByInstall(space *workspace, known *state) map[string]bool {
	changed := map[string]bool{}
	for name, copied := range known.Records {
		if copied.Dependencies == "" || !slices.Contains(installRecords, path.Base(name)) {
			continue
		}
		now, _ := stampAt(space.abs(name))
		if now != copied.Copy && space.isFolder(copied.Dependencies) {
			changed[copied.Dependencies] = true
		}
	}
	return changed
}

// pruneDependencies removes from a dependency folder all that the user's does not have.
func (u *updater) pruneDependencies(folder string, wanted map[string]*item) error {
	if !u.space.isFolder(folder) {
		return nil
	}
	return filepath.WalkDir(u.space.abs(folder), func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := u.space.rel(file)
		if it := wanted[name]; it != nil && it.isFolder() == entry.IsDir() {
			return nil
		}
		err = u.space.remove(name)
		switch {
		case errors.Is(err, errTracked):
			return nil
		case err == nil && entry.IsDir():
			return fs.SkipDir
		}
		return err
	})
}
