package gitops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Remote is the remote that a branch is pushed to, and its URL.
func (r *Repo) Remote(branch string) (name, url string, err error) {
	out, err := r.git("remote")
	remotes := strings.Fields(out)
	if err != nil || len(remotes) == 0 {
		return "", "", errors.New("this repository has no remote: add one with `git remote add origin URL`")
	}
	name = remotes[0]
	preferred := []string{r.setting("branch." + branch + ".pushRemote"), r.setting("remote.pushDefault"), "origin"}
	for _, candidate := range preferred {
		if slices.Contains(remotes, candidate) {
			name = candidate
			break
		}
	}
	return name, r.setting("remote." + name + ".url"), nil
}

// Pushed reports whether a remote has any commit that head has and target has not.
// The history of merged, which are commits of another branch, does not count.
func (r *Repo) Pushed(head, target string, merged ...string) (bool, error) {
	count := append([]string{"rev-list", "--count", head, "--not", target}, merged...)
	all, err := r.git(count...)
	if err != nil {
		return false, err
	}
	local, err := r.git(append(count, "--remotes")...)
	return all != local, err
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
	url, _ := r.git("remote", "get-url", "--push", remote) // The push itself reports a remote that is wrong.
	helper, _ := r.git("config", "--get-urlmatch", "credential.helper", url)
	if helper == "" || !strings.HasPrefix(url, "http") {
		return nil
	}
	return []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
}
