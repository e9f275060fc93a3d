package gitops

import (
	"fmt"
	"strings"
)

// keptRefs lie outside every run's refs, so that cleaning runs away leaves them.
const keptRefs = "refs/ralph/kept/"

// Kept is something that Ralph has taken out of the user's checkout or off their branch, and that may be theirs.
type Kept struct {
	// Name is the start of its commit's id.
	Name string `json:"name"`
	What string `json:"what"`
}

// KeepForGood keeps saved files until the user gives them up by name, which it returns.
func (r *Repo) KeepForGood(saved Saved, what string) (string, error) {
	if err := saved.check(); err != nil {
		return "", err
	}
	commit, err := r.CommitTree(saved.tree, what+"\n", saved.commit)
	if err != nil {
		return "", err
	}
	name := commit[:12]
	return name, r.all([]string{"update-ref", keptRefs + name, commit})
}

// ListKept lists all that is kept for good, the oldest first.
func (r *Repo) ListKept() ([]Kept, error) {
	listed, err := r.git("for-each-ref", "--sort=committerdate", "--format=%(refname:lstrip=3) %(subject)", keptRefs)
	var kept []Kept
	for line := range strings.Lines(listed) {
		name, what, _ := strings.Cut(strings.TrimSpace(line), " ")
		kept = append(kept, Kept{Name: name, What: what})
	}
	return kept, err
}

// DropKept gives up what is kept under a name.
func (r *Repo) DropKept(name string) error {
	kept, err := r.ListKept()
	if err != nil {
		return err
	}
	for _, each := range kept {
		if each.Name == name {
			return r.all([]string{"update-ref", "-d", keptRefs + name})
		}
	}
	return fmt.Errorf("nothing is kept under the name %q: `ralph status` lists what is", name)
}
