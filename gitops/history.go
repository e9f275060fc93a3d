package gitops

import (
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/object"
)

// Commit is what Ralph needs to know of a commit.
type Commit struct {
	ID, Tree, Parent, Message string
}

// Subject is the message's first line.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Trailer is the value of the message's last trailer with that key.
func (c Commit) Trailer(key string) (value string) {
	for line := range strings.Lines(c.Message) {
		if rest, ok := strings.CutPrefix(line, key+": "); ok {
			value = strings.TrimSpace(rest)
		}
	}
	return value
}

// ReadCommit reads a commit by its id or a full ref's name.
func (r *Repo) ReadCommit(name string) (Commit, error) {
	encoded, err := r.objects.read(name + "^{commit}")
	if err != nil {
		return Commit{}, err
	}
	c, err := object.DecodeCommit(&r.objects, encoded)
	if err != nil {
		return Commit{}, err
	}
	commit := Commit{ID: c.Hash.String(), Tree: c.TreeHash.String(), Message: c.Message}
	if len(c.ParentHashes) > 0 {
		commit.Parent = c.ParentHashes[0].String()
	}
	return commit, nil
}

// Tip is the commit that a branch is at, or "" if there is no such branch.
func (r *Repo) Tip(branch string) string {
	c, _ := r.ReadCommit(heads + branch) // A branch that cannot be read has no tip.
	return c.ID
}

// IsAncestor reports whether the first commit is in the second's history.
func (r *Repo) IsAncestor(ancestor, of string) bool {
	if ancestor == of {
		return true
	}
	_, err := r.git("merge-base", "--is-ancestor", ancestor, of)
	return err == nil
}

// MergeBase is the latest commit that two have in common, or "" if they have none.
func (r *Repo) MergeBase(a, b string) string {
	base, _ := r.git("merge-base", a, b)
	return strings.TrimSpace(base)
}

// Subjects are those of the last few commits that one commit has beyond another, oldest first.
func Subjects(repo *Repo, from, to string, most int) ([]string, error) {
	out, err := repo.git("log", "-z", "--no-merges", "--no-show-signature", "--reverse", "--format=%s", "--max-count="+strconv.Itoa(most), from+".."+to)
	return splitNUL(out), err
}
