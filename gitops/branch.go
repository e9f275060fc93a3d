package gitops

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const heads = "refs/heads/"

// Protected lists the branches that no run may be on: main, master and each remote's default.
func (r *Repo) Protected() ([]string, error) {
	branches := []string{"main", "master"}
	defaults, err := r.git("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD")
	if err != nil {
		return branches, err
	}
	return append(branches, strings.Fields(defaults)...), nil
}

// CheckBranchName returns an error that says why git cannot have a branch of that name, or nil if it can.
func (r *Repo) CheckBranchName(name string) error {
	_, err := r.git("check-ref-format", heads+name)
	ambiguous := name == "HEAD" || strings.HasPrefix(name, "-") || strings.HasPrefix(name, "refs/")
	if err != nil || ambiguous {
		return fmt.Errorf("%q cannot be a branch's name: choose another with --branch", name)
	}

	// Git stores branches like files, so a and a/b cannot both exist.
	firstPart, _, _ := strings.Cut(name, "/")
	neighbours, err := r.git("for-each-ref", "--format=%(refname:lstrip=2)", heads+firstPart)
	if err != nil {
		return err
	}
	for other := range strings.FieldsSeq(neighbours) {
		if strings.HasPrefix(name, other+"/") || strings.HasPrefix(other, name+"/") {
			return fmt.Errorf("git cannot have a branch %q beside the branch %q: choose another name with --branch", name, other)
		}
	}
	return nil
}

// CurrentBranch is the branch that is checked out, or "".
func (r *Repo) CurrentBranch() string {
	// This is asked twice a task, and reading the file spares a process. With reftables the file names only a stand-in.
	head, _ := os.ReadFile(filepath.Join(r.GitDir, "HEAD"))
	branch, isNamed := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: "+heads)
	if isNamed && branch != ".invalid" {
		return branch
	}
	branch, _ = r.git("branch", "--show-current") // A HEAD that cannot be read is on no branch.
	return branch
}

// Switch checks out an existing branch. Git refuses if that would overwrite anything.
func (r *Repo) Switch(branch string) error {
	_, err := r.run(call{args: []string{"switch", "--quiet", "--no-guess", branch}, hooks: true})
	return err
}

// SetHead puts HEAD on the branch and the branch at the commit, and touches no file.
// Without a branch HEAD is detached.
func (r *Repo) SetHead(branch, commit string) error {
	if branch == "" {
		return r.all([]string{"update-ref", "-m", "ralph", "--no-deref", "HEAD", commit})
	}
	return r.all(
		[]string{"update-ref", "-m", "ralph", heads + branch, commit},
		[]string{"symbolic-ref", "-m", "ralph", "HEAD", heads + branch},
	)
}
