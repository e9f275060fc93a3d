package gitops

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Repo is one work tree of a repository.
type Repo struct {
	Root      string
	GitDir    string // this work tree's own
	CommonDir string // shared by all work trees

	// Intercept, if set, sees the arguments of each git command first. An error from it is returned in place of running the command.
	Intercept func(args []string) error
	Hidden    []string // variables that hooks do not get

	objects objects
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
	r.Root, r.GitDir, r.CommonDir = filepath.Clean(lines[0]), filepath.Clean(lines[1]), filepath.Clean(lines[2])
	r.objects.repo = r
	return r, nil
}

// Create makes a folder a repository of its own, with one commit on main by the named author.
// It takes none of the user's hooks or signing.
func Create(dir, author string) (*Repo, error) {
	r := &Repo{Root: dir}
	err := r.all(
		[]string{"init", "--quiet", "--initial-branch=main", "--object-format=sha1"},
		[]string{"config", "user.name", author}, []string{"config", "user.email", "ralph@localhost"},
		[]string{"config", "commit.gpgSign", "false"}, []string{"config", "core.hooksPath", ".git/hooks"},
		[]string{"add", "--all"}, []string{"commit", "--quiet", "--no-verify", "--message=Start the project"},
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
	for _, op := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if exists(filepath.Join(r.GitDir, op[0])) {
			return op[1]
		}
	}
	return ""
}

// RemoveStaleLocks removes the locks that a git which died with Ralph, at about that time, left behind.
// A git that outlived Ralph is first given a moment to finish.
func (r *Repo) RemoveStaleLocks(branch string, died time.Time) {
	const moment = 3 * time.Second
	for _, lock := range []string{
		filepath.Join(r.GitDir, "index.lock"), filepath.Join(r.GitDir, "HEAD.lock"), filepath.Join(r.CommonDir, "refs", "heads", branch+".lock"),
	} {
		for deadline := time.Now().Add(moment); exists(lock) && time.Now().Before(deadline); {
			time.Sleep(lockPause)
		}
		if info, err := os.Stat(lock); err == nil && info.ModTime().Sub(died).Abs() < 10*moment {
			_ = os.Remove(lock) // if it stays, git's own message says what to do
		}
	}
}

// AwaitUnlocked waits a few seconds for the index's lock to go, and otherwise says what to do about it.
func (r *Repo) AwaitUnlocked() error {
	const patience = 10 * time.Second
	lock := filepath.Join(r.GitDir, "index.lock")
	for deadline := time.Now().Add(patience); exists(lock); time.Sleep(lockPause) {
		if time.Now().After(deadline) {
			return fmt.Errorf("git's index is locked: let the git command that is running finish, or if there is none, delete %s", lock)
		}
	}
	return nil
}

// Ignored returns those of the paths that git ignores and does not track.
func (r *Repo) Ignored(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// check-ignore refuses to be told that paths are literal. With ./ it takes no leading colon for magic,
	// and without the index it takes no name for a glob.
	out, err := r.run(call{args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, stdin: "./" + strings.Join(paths, "\x00./") + "\x00", hooks: true})
	if saidNo(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	listed, err := r.git("ls-files", "-z")
	tracked := splitNUL(listed)
	var ignored []string
	for _, path := range splitNUL(out) {
		if _, ok := slices.BinarySearch(tracked, path[len("./"):]); !ok {
			ignored = append(ignored, path[len("./"):])
		}
	}
	return ignored, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}
