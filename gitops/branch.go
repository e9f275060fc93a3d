package gitops

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const heads = "refs/heads/"

// Protected lists the branches that no run may be on: main, master and each remote's default.
func (r *Repo) Protected() ([]string, error) {
	branches := []string{"main", "master"}
	out, err := r.git("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD")
	return append(branches, strings.Fields(out)...), err
}

// CheckBranchName says why there cannot be a branch of that name, if so.
func (r *Repo) CheckBranchName(name string) error {
	if _, err := r.git("check-ref-format", heads+name); err != nil || name == "HEAD" || strings.HasPrefix(name, "-") || strings.HasPrefix(name, "refs/") {
		return fmt.Errorf("%q cannot be a branch's name: choose another with --branch", name)
	}
	top, _, _ := strings.Cut(name, "/")
	out, err := r.git("for-each-ref", "--format=%(refname:lstrip=2)", heads+top)
	for other := range strings.FieldsSeq(out) {
		if strings.HasPrefix(name, other+"/") || strings.HasPrefix(other, name+"/") {
			return fmt.Errorf("git cannot have a branch %q beside the branch %q: choose another name with --branch", name, other)
		}
	}
	return err
}

// CurrentBranch is the branch that is checked out, or "".
func (r *Repo) CurrentBranch() string {
	branch, _ := r.git("branch", "--show-current") // no answer is no branch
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
	return r.all([]string{"update-ref", "-m", "ralph", heads + branch, commit}, []string{"symbolic-ref", "-m", "ralph", "HEAD", heads + branch})
}

// MovedHere reports whether the branch was moved on from the commit while this work tree had it
// checked out. Git then writes the same line to the branch's log and to this HEAD's.
func (r *Repo) MovedHere(branch, from string) bool {
	log := func(ref string) []string {
		out, _ := r.git("log", "--walk-reflogs", "--max-count=500", "--format=%H %gs", ref, "--") // no log, no evidence
		return strings.Split(out, "\n")
	}
	here := log("HEAD")
	for _, line := range log(heads + branch) {
		if line == "" || from != "" && strings.HasPrefix(line, from) {
			break
		}
		if slices.Contains(here, line) {
			return true
		}
	}
	return false
}

// Pushed reports whether a remote has any commit that head has and target has not.
func (r *Repo) Pushed(head, target string) (bool, error) {
	all, err := r.git("rev-list", "--count", head, "--not", target)
	if err != nil {
		return false, err
	}
	local, err := r.git("rev-list", "--count", head, "--not", target, "--remotes")
	return all != local, err
}

// Remote is the remote that a branch is pushed to, and its URL.
func (r *Repo) Remote(branch string) (name, url string, err error) {
	out, err := r.git("remote")
	remotes := strings.Fields(out)
	if err != nil || len(remotes) == 0 {
		return "", "", fmt.Errorf("this repository has no remote: add one with `git remote add origin URL`")
	}
	name = remotes[0]
	for _, wanted := range []string{"origin", r.setting("remote.pushDefault"), r.setting("branch." + branch + ".pushRemote")} {
		if slices.Contains(remotes, wanted) {
			name = wanted
		}
	}
	return name, r.setting("remote." + name + ".url"), nil
}

// setting is a value of git's configuration, or "" where it is not set.
func (r *Repo) setting(key ...string) string {
	value, _ := r.git(append([]string{"config", "--get"}, key...)...)
	return value
}

// Push sends a commit to the remote's branch of that name: never forced, and never to its default branch.
func (r *Repo) Push(ctx context.Context, branch, commit string) error {
	remote, _, err := r.Remote(branch)
	if err != nil {
		return err
	}
	// The remote is asked, since a clone need not know its default branch.
	head, err := r.do(ctx, call{args: []string{"ls-remote", "--symref", remote, "HEAD"}})
	if err != nil {
		return err
	}
	if strings.HasPrefix(head, "ref: "+heads+branch+"\t") {
		return fmt.Errorf("%s is the default branch of %s, which Ralph never pushes to: use another --branch", branch, remote)
	}
	_, err = r.do(ctx, call{
		args:  []string{"push", "--quiet", "--no-follow-tags", remote, commit + ":" + heads + branch},
		hooks: true, needs: r.pushTokens(remote),
	})
	return err
}

// pushTokens are the variables that a credential helper, such as gh's, may sign in with. The pre-push hook
// inherits them, so they are given only where a helper serves the remote: there any hook could ask it anyway.
func (r *Repo) pushTokens(remote string) []string {
	url, _ := r.git("remote", "get-url", "--push", remote) // the push says what is wrong with the remote
	if helper, _ := r.git("config", "--get-urlmatch", "credential.helper", url); helper == "" || !strings.HasPrefix(url, "http") {
		return nil
	}
	return []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
}
