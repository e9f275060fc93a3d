package gitops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Refusal is the error of a commit that one of the user's hooks rejected.
type Refusal struct{ Output string }

func (r *Refusal) Error() string { return "a git hook refused the commit:\n" + r.Output }

func asRefusal(err error) error {
	if e, ok := errors.AsType[*Error](err); ok && e.Code == refused {
		return &Refusal{e.Output}
	}
	return err
}

// CommitTree makes a commit that is on no branch. It runs no hooks, and is not signed.
func (r *Repo) CommitTree(tree, message string, parents ...string) (string, error) {
	return r.commitTree("--no-gpg-sign", tree, message, parents)
}

// CommitForBranch is CommitTree, signed if the user signs commits. Without a tree the commit is empty.
func (r *Repo) CommitForBranch(tree, message string, parents ...string) (string, error) {
	if tree == "" {
		empty, err := r.git("mktree")
		if err != nil {
			return "", err
		}
		tree = empty
	}
	if r.setting("--type=bool", "commit.gpgSign") == "true" {
		return r.commitTree("--gpg-sign", tree, message, parents)
	}
	return r.CommitTree(tree, message, parents...)
}

func (r *Repo) commitTree(signing, tree, message string, parents []string) (string, error) {
	args := []string{"commit-tree", signing, tree + "^{tree}"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return r.run(call{args: args, stdin: message})
}

// Commit is plain `git commit`, with the user's hooks and signing, of the tree and of the
// given paths as they are in the work tree. The error is a *Refusal when a hook said no.
func (r *Repo) Commit(ctx context.Context, tree string, paths []string, message string) error {
	if err := r.stageWith(tree, paths); err != nil {
		return err
	}
	return r.commitStaged(ctx, message)
}

// stageWith stages a tree, and then some paths as they are in the work tree.
func (r *Repo) stageWith(tree string, paths []string) error {
	if err := r.Stage(tree); err != nil {
		return err
	}
	return r.update("", paths, nil)
}

func (r *Repo) commitStaged(ctx context.Context, message string) error {
	_, err := r.do(ctx, call{
		args:   []string{"commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"},
		config: []string{"maintenance.auto=false", "core.safecrlf=false"}, stdin: message, hooks: true,
	})
	return asRefusal(err)
}

// TryMessage asks the commit-msg hook, if there is one, what it would say to a message.
func (r *Repo) TryMessage(ctx context.Context, message string) error {
	hook, err := r.git("rev-parse", "--path-format=absolute", "--git-path", "hooks/commit-msg")
	if err != nil {
		return err
	}
	if !exists(hook) {
		return nil
	}
	file := filepath.Join(r.GitDir, "RALPH_MSG")
	if err := os.WriteFile(file, []byte(message), 0o600); err != nil {
		return fmt.Errorf("write a message for the commit-msg hook: %w", err)
	}
	defer os.Remove(file)
	// An alias runs it in git's own shell on every system; `git hook run` needs git 2.36.
	_, err = r.do(ctx, call{
		args:   []string{"try-hook", hook, file},
		config: []string{`alias.try-hook=!f() { test ! -x "$1" || "$1" "$2" || exit 1; }; f`}, hooks: true,
	})
	return asRefusal(err)
}

// TrySigning signs a commit that goes nowhere, if the user signs commits, to find out whether that works.
func (r *Repo) TrySigning() error {
	if r.setting("--type=bool", "commit.gpgSign") != "true" {
		return nil
	}
	_, err := r.CommitForBranch("", "A test of signing\n")
	return err
}
