package gitops

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Repo is one work tree of a repository.
type Repo struct {
	Root      string
	GitDir    string // this work tree's own
	CommonDir string // shared by all work trees

	// Intercept, if set, sees the arguments of each git command first. An error from it is returned in place of running the command.
	Intercept func(args []string) error
	Hidden    []string // variables that hooks do not get

	// env and config are added to each git command.
	env, config []string
	objects     objects
}

// ErrNoRepository is returned outside a work tree.
var ErrNoRepository = errors.New("not in a git repository: go to your project's folder, or run `git init` there first")

// Open finds the work tree that dir is in.
func Open(dir string) (*Repo, error) {
	r := &Repo{Root: dir}
	out, err := r.git("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir", "--show-object-format")
	lines := strings.Split(out, "\n")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git was not found: install it and put it on PATH")
	case err != nil && strings.Contains(err.Error(), "safe.directory"):
		return nil, err
	case err != nil:
		return nil, ErrNoRepository
	case len(lines) != 4:
		return nil, errors.New("this git is too old: install git 2.31 or later")
	case lines[3] != "sha1":
		return nil, errors.New("this repository uses SHA-256 object names, which Ralph cannot read: use a SHA-1 repository")
	}
	r.Root = filepath.Clean(lines[0])
	r.GitDir = filepath.Clean(lines[1])
	r.CommonDir = filepath.Clean(lines[2])
	r.objects.repo = r
	return r, nil
}

// Create makes a folder a repository of its own, with one commit on main by the named author.
// It takes none of the user's hooks or signing.
func Create(dir, author string) (*Repo, error) {
	r := &Repo{Root: dir}
	err := r.all(
		[]string{"init", "--quiet", "--initial-branch=main", "--object-format=sha1"},
		[]string{"config", "user.name", author},
		[]string{"config", "user.email", "ralph@localhost"},
		[]string{"config", "commit.gpgSign", "false"},
		[]string{"config", "core.hooksPath", ".git/hooks"},
		[]string{"add", "--all"},
		[]string{"commit", "--quiet", "--no-verify", "--message=Start the project"},
	)
	if err != nil {
		return nil, err
	}
	return Open(dir)
}

// Close ends the process that reads history.
func (r *Repo) Close() { r.objects.close() }

// Abs is the full name of a path as git gives it.
func (r *Repo) Abs(path string) string { return filepath.Join(r.Root, filepath.FromSlash(path)) }

// Rel is a full name as git gives it, and false if it lies outside the work tree.
func (r *Repo) Rel(path string) (string, bool) {
	rel, err := filepath.Rel(r.Root, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Ready reports what would keep a commit from being made.
func (r *Repo) Ready() error {
	if op := r.OperationInProgress(); op != "" {
		return fmt.Errorf("a git %s is in progress: finish it, or run `git %[1]s --abort`, then try again", op)
	}
	for _, who := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		// Without useConfigOnly git makes a name up from the machine's.
		if _, err := r.run(call{args: []string{"var", who}, config: []string{"user.useConfigOnly=true"}}); err != nil {
			return errors.New("git does not know who you are: run `git config --global user.name \"Your Name\"` and `git config --global user.email you@example.com`")
		}
	}
	return nil
}

// OperationInProgress names the operation that git is in the middle of, if any.
func (r *Repo) OperationInProgress() string {
	markers := []struct{ file, operation string }{
		{"rebase-merge", "rebase"},
		{"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"},
	}
	for _, marker := range markers {
		if exists(filepath.Join(r.GitDir, marker.file)) {
			return marker.operation
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// setting is a value of git's configuration, or "" where it is not set.
func (r *Repo) setting(key ...string) string {
	value, _ := r.git(append([]string{"config", "--get"}, key...)...)
	return value
}
