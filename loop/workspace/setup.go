package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/verify"
)

// dependencyFiles are those whose change calls for the set-up again.
var dependencyFiles = []string{"package.json", "*.lock", "*-lock.*", "*.lockb", "pyproject.toml", "requirements*.txt", "Gemfile"}

// setup installs what the project needs in a worktree.
type setup struct {
	command string // the user's, or "" to detect one
	dir     string // where it runs, from the root
	checks  *verify.Checks
}

// run sets up a worktree that holds the commit, unless it has those dependencies already.
func (s setup) run(ctx context.Context, task string, leased *lease, commit string) error {
	files := leased.files
	setUpAt := leased.folder.setUpAt
	command := cmp.Or(s.command, check.Setup(files.Abs(s.dir)))
	if command == "" || setUpAt != "" && !differIn(files.Repo, setUpAt, commit, dependencyFiles) {
		return nil
	}
	before, err := files.Snapshot()
	if err != nil {
		return err
	}
	// A pass is reused for the same tree. This one holds only for this folder, so it gets a name that no tree has.
	asCheck := check.Check{Check: config.Check{Name: "setup", Command: command}, Dir: s.dir}
	result, err := s.checks.Run(ctx, task, asCheck, files, files.Root+setUpAt+commit)
	if err != nil {
		return err
	}
	if !result.OK() {
		return fmt.Errorf("`%s` failed in a new worktree: name a command that works with --setup\n%s", command, result.Output)
	}
	leased.folder.setUpAt = commit
	_, err = files.IgnoreByproducts(before)
	return err
}

// differIn reports whether two trees, or commits, differ in a file that one of the globs names. In doubt they do.
func differIn(repo *gitops.Repo, a, b string, globs []string) bool {
	changed, err := repo.ChangedPaths(a, b)
	return err != nil || slices.ContainsFunc(changed, func(file string) bool { return check.Matches(globs, file) })
}
