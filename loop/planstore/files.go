package planstore

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/plan"
)

// Files are the files that hold a plan, its marks and PROGRESS.md, whether they exist or not.
type Files struct {
	all   []string        // by their full names
	inGit map[string]bool // those that a commit can hold, by their paths from the root
	// Outside are the full names of those that git ignores, or that lie outside the repository.
	Outside []string
}

func fullNames(root string, p *plan.Plan) []string {
	return append(p.Files(), plan.ProgressPath(root))
}

// FindFiles sorts a plan's files by whether git sees them.
func FindFiles(repo *gitops.Repo, p *plan.Plan) (Files, error) {
	files := Files{all: fullNames(repo.Root, p), inGit: map[string]bool{}}
	for _, name := range files.all {
		if target, err := filepath.EvalSymlinks(name); err == nil {
			name = target
		}
		if path, inside := repo.Rel(name); inside {
			files.inGit[path] = true
		} else {
			files.Outside = append(files.Outside, name)
		}
	}
	ignored, err := repo.Ignored(files.InGit())
	if err != nil {
		return Files{}, fmt.Errorf("find out whether git ignores the plan: %w", err)
	}
	for _, path := range ignored {
		delete(files.inGit, path)
		files.Outside = append(files.Outside, repo.Abs(path))
	}
	return files, nil
}

// InGit lists the paths of those that a commit can hold.
func (f Files) InGit() []string { return slices.Sorted(maps.Keys(f.inGit)) }

// Has reports whether a path is one of those.
func (f Files) Has(path string) bool { return f.inGit[path] }

// Owns reports whether a path is the plan's or Ralph's own, so that a change to it is no edit to the project.
func (f Files) Owns(path string) bool {
	return f.Has(path) || strings.HasPrefix(path, ".ralph/") || strings.HasPrefix(path, ".ghcralph/")
}

// Without leaves the plan's files out of some changes. A plan that is renamed counts as a change.
func (f Files) Without(changes []gitops.Change) []gitops.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c gitops.Change) bool { return f.Has(c.Path) && c.From == "" })
}
