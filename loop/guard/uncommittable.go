package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ralph/gitops"
	"ralph/loop/phrase"
)

// Uncommittable says, in words for the agent, which parts of its work could not reach the branch, or must not.
// Work with such a part is never done: its checks would pass on something that no clone gets.
func (g *Guard) Uncommittable(w Work) ([]string, error) {
	var reasons []string
	for _, entry := range w.Entries {
		reason, err := g.whyNotInCommit(entry)
		if err != nil {
			return nil, err
		}
		if reason != "" {
			reasons = append(reasons, reason)
		}
	}
	for _, change := range w.Changes {
		reason, err := g.whyNotOnBranch(change, w.Tree)
		if err != nil {
			return nil, err
		}
		if reason != "" {
			reasons = append(reasons, reason)
		}
	}
	return reasons, nil
}

// whyNotInCommit is for work that lies in another repository.
func (g *Guard) whyNotInCommit(entry gitops.Entry) (string, error) {
	isUsers := g.Work.StaysOut(entry.Path) || g.Work.InUntrackedFolder(entry.Path)
	if entry.Nested && entry.Untracked && !isUsers && !gitops.Regenerated(entry.Path, true) {
		return unknownRepository(entry.Path), nil
	}
	if !entry.Dirty {
		return "", nil
	}
	edited, err := gitops.NestedAt(g.Work.Repo, entry.Path).EditedSince(g.Since)
	if err != nil || len(edited) == 0 {
		return "", err
	}
	return fmt.Sprintf("%s is a submodule, so no commit of this project can hold your change to %s. Take that back. %s",
		entry.Path, phrase.List(edited), submoduleAdvice), nil
}

const submoduleAdvice = "If the task cannot be done outside the submodule, call give_up and say what has to change there."

func unknownRepository(path string) string {
	return fmt.Sprintf("%s is a git repository of its own, so no commit can hold its files. If they belong to the project, remove %[1]s/.git. "+
		"If you only needed them for a while, remove the folder. If you did not make it, leave it alone and call give_up.", strings.TrimSuffix(path, "/"))
}

// whyNotOnBranch is for a change that a commit could hold.
func (g *Guard) whyNotOnBranch(change gitops.Change, tree string) (string, error) {
	if change.Submodule != "" {
		nested := gitops.NestedAt(g.Work.Repo, change.Path)
		switch {
		case !nested.IsSubmodule():
			return unknownRepository(change.Path), nil
		case nested.IsOnlyHere(change.Submodule, g.Home):
			return fmt.Sprintf("The submodule %s is at commit %.12s, which no remote has, so no clone of the project could check it out. Move it back. %s",
				change.Path, change.Submodule, submoduleAdvice), nil
		}
		return "", nil
	}
	if g.linksByFullPath(change.Path) {
		return change.Path + " is a link that has this folder's full path in it, so no clone could follow it. Make it a relative link.", nil
	}
	gains, err := g.Work.GainsSecret(g.Base, tree, change)
	if err != nil || !gains {
		return "", err
	}
	return change.Path + " now holds a secret, which no commit may. Take it out, and have the code read it from the environment.", nil
}

// linksByFullPath reports whether a file is a link into the work tree that holds only as long as that stays where it is.
func (g *Guard) linksByFullPath(path string) bool {
	target, err := os.Readlink(filepath.Join(g.Work.Root, path))
	if err != nil || !filepath.IsAbs(target) {
		return false
	}
	inside, err := filepath.Rel(g.Work.Root, target)
	return err == nil && filepath.IsLocal(inside)
}
