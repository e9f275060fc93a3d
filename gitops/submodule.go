package gitops

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// ErrSubmoduleMissing says that the user has not fetched a submodule, or not the commit that is needed.
var ErrSubmoduleMissing = errors.New("the checkout does not have this submodule's commit: run `git submodule update --init --recursive` there")

// SubmoduleCopy is a submodule in a workspace. It is a repository of its own with no remote,
// which reads the objects of the user's submodule and writes none there.
type SubmoduleCopy struct {
	// Original is the user's submodule. Its Root is "" if it was fetched, but is not checked out just now.
	Original *Repo
	Copy     *Repo
}

// FindSubmoduleCopy pairs the submodule at a path of a workspace with the user's. It makes nothing yet.
func FindSubmoduleCopy(checkout, workspace *Repo, path string) (SubmoduleCopy, error) {
	original, err := findOriginalSubmodule(checkout, workspace, path)
	if err != nil {
		return SubmoduleCopy{}, err
	}
	root := workspace.Abs(path)
	gitDir := filepath.Join(root, ".git")
	private := &Repo{Root: root, GitDir: gitDir, CommonDir: gitDir, Hidden: checkout.Hidden}
	private.objects.repo = private
	return SubmoduleCopy{Original: original, Copy: private}, nil
}

func findOriginalSubmodule(checkout, workspace *Repo, path string) (*Repo, error) {
	if checkout.Root != "" && exists(checkout.Abs(path+"/.git")) {
		original, err := Open(checkout.Abs(path))
		if err == nil && original.Root == checkout.Abs(path) {
			return original, nil
		}
	}
	// Git keeps a submodule's objects under its name while the user is on a branch that lacks it.
	name := submoduleName(workspace, path)
	if !filepath.IsLocal(name) {
		return nil, ErrSubmoduleMissing
	}
	for _, parent := range []string{checkout.GitDir, checkout.CommonDir} {
		gitDir := filepath.Join(parent, "modules", name)
		if exists(filepath.Join(gitDir, "objects")) {
			return &Repo{GitDir: gitDir, CommonDir: gitDir}, nil
		}
	}
	return nil, ErrSubmoduleMissing
}

// submoduleName is the name that .gitmodules gives the submodule at the path, or "".
func submoduleName(repo *Repo, path string) string {
	// A .gitmodules that cannot be read names nothing.
	out, _ := repo.git("config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, setting := range splitNUL(out) {
		key, value, _ := strings.Cut(setting, "\n")
		if value == path {
			return strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		}
	}
	return ""
}

// Exists reports whether the copy has a git directory that reads the original's objects.
func (s SubmoduleCopy) Exists() bool {
	info, err := os.Lstat(s.Copy.GitDir)
	if err != nil || !info.IsDir() {
		return false
	}
	alternates, err := os.ReadFile(s.alternatesPath())
	return err == nil && string(alternates) == s.alternates()
}

func (s SubmoduleCopy) alternatesPath() string {
	return filepath.Join(s.Copy.GitDir, "objects", "info", "alternates")
}

func (s SubmoduleCopy) alternates() string {
	return filepath.ToSlash(filepath.Join(s.Original.CommonDir, "objects")) + "\n"
}

// Create makes the copy's git directory in an empty folder. The copy gets the original's tags,
// from which builds take their version.
func (s SubmoduleCopy) Create() error {
	if _, err := s.Copy.git("init", "--quiet", "--template=", "--object-format=sha1"); err != nil {
		return err
	}
	// The original's own work tree may be gone, and git would fail to enter it.
	tags, err := s.Copy.git("--git-dir="+s.Original.GitDir, "--work-tree=.", "for-each-ref", "--format=%(objectname) %(refname)%0a", "refs/tags")
	if err != nil {
		return err
	}
	packedRefs := strings.ReplaceAll(tags, "\n\n", "\n")
	if err := os.WriteFile(filepath.Join(s.Copy.GitDir, "packed-refs"), []byte(packedRefs), 0o644); err != nil {
		return fmt.Errorf("copy a submodule's tags: %w", err)
	}
	// This comes last, so that Exists is false for a copy that a crash has left half made.
	if err := os.WriteFile(s.alternatesPath(), []byte(s.alternates()), 0o644); err != nil {
		return fmt.Errorf("share a submodule's objects: %w", err)
	}
	return nil
}

// Checkout makes the copy's tracked files those of the commit, and overwrites any changes to them.
// It runs no hook, and leaves LFS files as pointers.
func (s SubmoduleCopy) Checkout(ctx context.Context, commit string) error {
	// Without the original's list of missing parents, git would take a shallow history for a damaged one.
	err := copyIndex(filepath.Join(s.Original.CommonDir, "shallow"), filepath.Join(s.Copy.GitDir, "shallow"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("copy a submodule's shallow history: %w", err)
	}
	if _, err := s.Copy.git("cat-file", "-e", commit); err != nil {
		return ErrSubmoduleMissing
	}
	_, err = s.Copy.do(ctx, call{
		args:   []string{"checkout", "--quiet", "--force", "--detach", "--no-recurse-submodules", commit},
		config: slices.Concat([]string{"core.hooksPath=" + os.DevNull}, keepLFSPointers),
	})
	return err
}

// WithoutRemotes rewrites the config file of a repository that is being copied,
// so that the copy has nothing to push to and does not work on the original's files.
func WithoutRemotes(text []byte) ([]byte, error) {
	settings := config.New()
	if err := config.NewDecoder(bytes.NewReader(text)).Decode(settings); err != nil {
		return nil, fmt.Errorf("read a git config: %w", err)
	}
	settings.RemoveSection("remote")
	settings.RemoveSection("branch")
	settings.Section("core").RemoveOption("worktree")
	var out bytes.Buffer
	if err := config.NewEncoder(&out).Encode(settings); err != nil {
		return nil, fmt.Errorf("write a git config: %w", err)
	}
	return out.Bytes(), nil
}
