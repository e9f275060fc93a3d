package acp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"ralph/gitops"
	"ralph/loop/agent"
)

// fileCopy is a folder with copies of a project's files. Nothing in it leads back to them.
type fileCopy struct {
	dir    string
	copied map[string]copiedFile
}

// copiedFile is how a file and its copy were when that was made.
type copiedFile struct{ original, copy stamp }

type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

// stampOf is the zero stamp for a file that does not exist.
func stampOf(file string) stamp {
	info, err := os.Lstat(file)
	if err != nil {
		return stamp{}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), mode: info.Mode()}
}

// projectFiles lists the files in a folder that git does not ignore, or all of them if git cannot tell.
func projectFiles(ctx context.Context, dir string) []string {
	listed, err := listWithGit(ctx, dir)
	if err != nil {
		listed = []string{"."}
	}
	var files []string
	for _, name := range listed {
		// A submodule is listed as one name, and a file may go while it is listed.
		_ = filepath.WalkDir(filepath.Join(dir, name), func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.Name() == ".git" && entry.IsDir():
				return filepath.SkipDir
			case entry.Name() != ".git" && !entry.IsDir():
				files = append(files, agent.RelativeTo(dir, file))
			}
			return nil
		})
	}
	return files
}

func listWithGit(ctx context.Context, dir string) ([]string, error) {
	repo, err := gitops.Open(dir)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	inventory, err := gitops.TakeInventory(ctx, repo)
	if err != nil {
		return nil, err
	}
	untracked, err := gitops.ListUnignored(ctx, repo)
	return append(inventory.Tracked, untracked...), err
}

// fill makes the folder hold these files of another, and nothing that an earlier session has left. The agent's own
// settings are those that the user has trusted, so that a task cannot write the settings of its reviewer.
func (c *fileCopy) fill(from string, names []string, setup *projectSetup) error {
	wanted := map[string]stamp{}
	for _, name := range names {
		if !setup.covers(name) {
			wanted[name] = stampOf(filepath.Join(from, name))
		}
	}
	if err := c.removeStale(wanted); err != nil {
		return fmt.Errorf("clear the copy of the files: %w", err)
	}
	root, err := os.OpenRoot(c.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, content := range setup.trustedFiles() {
		if err := writeFile(root, name, 0o600, bytes.NewReader(content)); err != nil {
			return fmt.Errorf("copy %s: %w", name, err)
		}
	}
	for name, original := range wanted {
		if stampOf(filepath.Join(c.dir, name)) != (stamp{}) {
			continue
		}
		// A check that runs meanwhile may have removed the file.
		if err := copyFile(root, from, name, original.mode); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("copy %s: %w", name, err)
		}
		c.copied[name] = copiedFile{original: original, copy: stampOf(filepath.Join(c.dir, name))}
	}
	return nil
}

// removeStale leaves only the copies of wanted files that have changed on neither side, and their folders.
func (c *fileCopy) removeStale(wanted map[string]stamp) error {
	folders := map[string]bool{c.dir: true}
	for name := range wanted {
		for dir := filepath.Dir(filepath.Join(c.dir, name)); !folders[dir]; dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	return filepath.WalkDir(c.dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := agent.RelativeTo(c.dir, file)
		isCurrent := c.copied[name] == copiedFile{original: wanted[name], copy: stampOf(file)}
		if isCurrent || entry.IsDir() && folders[file] {
			return nil
		}
		if err := os.RemoveAll(file); err != nil || !entry.IsDir() {
			return err
		}
		return filepath.SkipDir
	})
}

func copyFile(root *os.Root, from, name string, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		return copyLink(root, from, name)
	}
	if !mode.IsRegular() {
		return nil
	}
	original, err := os.Open(filepath.Join(from, name))
	if err != nil {
		return err
	}
	defer original.Close()
	return writeFile(root, name, mode.Perm(), original)
}

// copyLink has the link lead to the copy of its target. One that leads out of the project, or nowhere, is left out.
func copyLink(root *os.Root, from, name string) error {
	project, _ := filepath.EvalSymlinks(from) // Without it no target is inside.
	target, _ := filepath.EvalSymlinks(filepath.Join(from, name))
	inside := agent.RelativeTo(project, target)
	if !filepath.IsLocal(inside) {
		return nil
	}
	link, err := filepath.Rel(filepath.Dir(name), inside)
	if err != nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return root.Symlink(link, name)
}

func writeFile(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
