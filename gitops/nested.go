package gitops

import (
	"os"
	"path"
	"slices"
	"time"
)

// Nested is a repository inside a work tree: a submodule, or one that the project does not know of.
type Nested struct {
	outer *Repo
	path  string
}

// NestedAt is the repository at a path of a work tree.
func NestedAt(outer *Repo, path string) Nested { return Nested{outer: outer, path: path} }

// IsSubmodule reports whether .gitmodules names it, without which no clone can fetch it.
func (n Nested) IsSubmodule() bool { return submoduleName(n.outer, n.path) != "" }

func (n Nested) repo() *Repo {
	return &Repo{Root: n.outer.Abs(n.path), Intercept: n.outer.Intercept, Hidden: n.outer.Hidden}
}

// EditedSince lists, from the outer root, its files with uncommitted changes that are newer than a moment. Build output is not listed.
func (n Nested) EditedSince(moment time.Time) ([]string, error) {
	status, err := n.repo().Status()
	if err != nil {
		return nil, err
	}
	var edited []string
	for _, entry := range status.Entries {
		file := path.Join(n.path, entry.Path)
		isOutput := entry.Untracked && Regenerated(entry.Path, false)
		if !isOutput && n.lastWritten(file).After(moment) {
			edited = append(edited, file)
		}
	}
	return edited, nil
}

// lastWritten goes by the nearest folder for a file that is gone, since a deletion counts as a write to that.
func (n Nested) lastWritten(file string) time.Time {
	for ; file != "."; file = path.Dir(file) {
		if info, err := os.Lstat(n.outer.Abs(file)); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// IsOnlyHere reports whether a commit of it is on no remote, as far as this repository or its original in the user's checkout knows.
// A clone of the project could not check such a commit out. Of a submodule that is not checked out, nothing is known.
func (n Nested) IsOnlyHere(commit, home string) bool {
	if !exists(n.outer.Abs(n.path + "/.git")) {
		return false
	}
	original := NestedAt(&Repo{Root: home, Hidden: n.outer.Hidden}, n.path)
	return !slices.ContainsFunc([]Nested{n, original}, func(each Nested) bool {
		// Git fails for a commit that the repository lacks.
		branches, _ := each.repo().git("for-each-ref", "--count=1", "--contains", commit, "refs/remotes")
		return branches != ""
	})
}
