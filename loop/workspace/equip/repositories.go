package equip

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"ralph/gitops"
)

// submodule is one that the workspace has, with the user's repository that it comes from.
type submodule struct {
	path     string
	original *gitops.Repo
}

// repositoryFiller brings what a commit names but does not hold: submodules and LFS content. It never uses the network.
type repositoryFiller struct {
	space  *workspace
	state  *state
	filled []submodule
}

// equipRepositories runs no git command in a project that has neither submodules nor LFS.
func equipRepositories(ctx context.Context, checkout *gitops.Repo, space *workspace, known *state) ([]submodule, error) {
	filler := repositoryFiller{space: space, state: known}
	project := &gitops.Repo{Root: space.root, Hidden: checkout.Hidden}
	if err := filler.fill(ctx, checkout, project, ""); err != nil {
		return nil, err
	}
	if err := filler.retireSubmodules(); err != nil {
		return nil, fmt.Errorf("remove a submodule from the workspace: %w", err)
	}
	return filler.filled, nil
}

// fill completes the workspace's repository, or that of the submodule whose paths have the prefix.
func (f *repositoryFiller) fill(ctx context.Context, original, repo *gitops.Repo, prefix string) error {
	if gitops.UsesLFS(original) {
		if err := f.fillLFS(ctx, original, repo, prefix); err != nil {
			return fmt.Errorf("copy LFS files: %w", err)
		}
	}
	if prefix == "" && !exists(repo.Abs(".gitmodules")) {
		return nil
	}
	inventory, err := gitops.TakeInventory(ctx, repo)
	if err != nil {
		return err
	}
	if prefix != "" {
		for _, name := range inventory.Tracked {
			f.space.submoduleFiles[prefix+name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inventory.Submodules)) {
		sub, err := gitops.FindSubmoduleCopy(original, repo, name)
		if err == nil {
			err = f.fillSubmodule(ctx, sub, prefix+name, inventory.Submodules[name])
		}
		if errors.Is(err, gitops.ErrSubmoduleMissing) {
			f.space.report.leaveOut(prefix+name, err.Error())
		} else if err != nil {
			return fmt.Errorf("copy the submodule %s: %w", prefix+name, err)
		}
	}
	return nil
}

func (f *repositoryFiller) fillSubmodule(ctx context.Context, sub gitops.SubmoduleCopy, name, commit string) error {
	if !f.space.isFolder(name) || !sub.Exists() {
		if err := f.createSubmodule(sub, name); err != nil {
			return err
		}
	}
	status, err := sub.Copy.Status()
	if err != nil {
		return err
	}
	if err := f.setEditsAside(name, status); err != nil {
		return err
	}
	if status.Head != commit || len(status.Entries) > 0 {
		if err := sub.Checkout(ctx, commit); err != nil {
			return err
		}
	}
	f.filled = append(f.filled, submodule{path: name, original: sub.Original})
	return f.fill(ctx, sub.Original, sub.Copy, name+"/")
}

func (f *repositoryFiller) createSubmodule(sub gitops.SubmoduleCopy, name string) error {
	if err := f.space.makeFolder(path.Dir(name), 0o755); err != nil {
		return err
	}
	if exists(f.space.abs(name)) && !f.space.removeIfEmpty(name) {
		if err := f.space.moveAside(name); err != nil {
			return err
		}
	}
	if err := f.space.makeFolder(name, 0o755); err != nil {
		return err
	}
	return sub.Create()
}

// setEditsAside takes the agent's changes out of a submodule. No commit of the project can hold them,
// so they must not help a later task's checks to pass.
func (f *repositoryFiller) setEditsAside(submodulePath string, status gitops.Status) error {
	for _, entry := range status.Entries {
		name := path.Join(submodulePath, entry.Path)
		info, err := os.Lstat(f.space.abs(name))
		if err != nil || !f.space.isFolder(path.Dir(name)) {
			continue
		}
		_, isCopy := f.state.Records[name]
		isInnerSubmodule := info.IsDir() && !entry.Untracked
		if isCopy || isInnerSubmodule || entry.Untracked && isBuildOutput(name) {
			continue
		}
		if err := f.space.moveAside(name); err != nil {
			return err
		}
	}
	return nil
}

// retireSubmodules sets aside the submodules that the workspace's commit no longer names, which git leaves in place.
func (f *repositoryFiller) retireSubmodules() error {
	var current []string
	for _, sub := range f.filled {
		current = append(current, sub.path)
	}
	for _, name := range f.state.Submodules {
		if slices.Contains(current, name) || !f.space.isFolder(name+"/.git") {
			continue
		}
		err := f.space.setAside(name)
		if errors.Is(err, errTracked) {
			// The project now tracks the files itself.
			err = f.space.setAside(name + "/.git")
		}
		if err != nil {
			return err
		}
	}
	if !slices.Equal(current, f.state.Submodules) {
		f.state.Submodules = current
		f.state.changed = true
	}
	return nil
}

// fillLFS replaces each LFS pointer with its content from the user's store.
func (f *repositoryFiller) fillLFS(ctx context.Context, original, repo *gitops.Repo, prefix string) error {
	pointers, err := gitops.FindLFSPointers(ctx, original, repo)
	if err != nil {
		return err
	}
	var filled []string
	for _, pointer := range pointers {
		if ctx.Err() != nil {
			break // The index still has to learn of the files that are filled.
		}
		name := prefix + pointer.Path
		content, downloaded := stampAt(pointer.Content)
		if !downloaded || !f.space.isFolder(path.Dir(name)) {
			f.space.report.leaveOut(name, "the checkout does not have its LFS content: run `git lfs pull` there")
			continue
		}
		file := f.space.abs(name)
		placeholder, _ := stampAt(file)
		err := writeWhole(file, func(partial string) error { return cloneFile(pointer.Content, partial, placeholder.Mode) })
		if err != nil {
			return err
		}
		filled = append(filled, pointer.Path)
		f.space.report.FilledLFS = true
		f.space.report.Files++
		f.space.report.Bytes += content.Size
	}
	if err := gitops.NoteLFSContent(repo, filled); err != nil {
		return err
	}
	return ctx.Err()
}
