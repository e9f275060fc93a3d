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
	all   []string          // by their full names; PROGRESS.md is the last
	paths map[string]string // the path from the root of each that a commit holds, by its full name
	inGit map[string]bool   // those paths
	// Outside are the full names of the others: those that git ignores, that lie outside the repository, or that are kept off the branch.
	Outside []string
}

func fullNames(root string, p *plan.Plan) []string {
	return append(p.Files(), plan.ProgressPath(root))
}

// FindFiles sorts a plan's files by whether commits hold them.
func FindFiles(repo *gitops.Repo, p *plan.Plan, commitProgress bool) (Files, error) {
	return sortFiles(repo, p.Path, fullNames(repo.Root, p), commitProgress)
}

func sortFiles(repo *gitops.Repo, planPath string, names []string, commitProgress bool) (Files, error) {
	files := Files{all: names, paths: map[string]string{}, inGit: map[string]bool{}}
	for _, name := range files.all {
		path, inside := repo.Rel(followLinks(name))
		keptOff := !commitProgress && name == plan.ProgressPath(repo.Root) && name != planPath
		if inside && !keptOff {
			files.paths[name] = path
			files.inGit[path] = true
		}
	}
	ignored, err := repo.Ignored(files.InGit())
	if err != nil {
		return Files{}, fmt.Errorf("find out whether git ignores the plan: %w", err)
	}
	for _, path := range ignored {
		delete(files.inGit, path)
	}
	for _, name := range files.all {
		if !files.inGit[files.paths[name]] {
			delete(files.paths, name)
			files.Outside = append(files.Outside, followLinks(name))
		}
	}
	return files, nil
}

func followLinks(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

// HasProgress reports whether commits hold PROGRESS.md.
func (f Files) HasProgress() bool { return len(f.all) > 0 && f.paths[f.progress()] != "" }

func (f Files) progress() string { return f.all[len(f.all)-1] }

// IsLog reports whether a path is one of the files that only ever gain lines, and not one that has the tasks.
func IsLog(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return name == "progress.md" || name == "progress.txt"
}

// InGit lists the paths of those that a commit can hold.
func (f Files) InGit() []string { return slices.Sorted(maps.Keys(f.inGit)) }

// Has reports whether a path is one of those.
func (f Files) Has(path string) bool { return f.inGit[path] }

// Owns reports whether a path is the plan's, Ralph's own or that of Beads, so that a change to it is no edit to the project.
func (f Files) Owns(path string) bool {
	return f.Has(path) || strings.HasPrefix(path, ".ralph/") || strings.HasPrefix(path, ".ghcralph/") || strings.Contains("/"+path, "/.beads/")
}

// Moves maps each of the plan's files that some changes rename to its new path. PROGRESS.md has its one place.
func (f Files) Moves(changes []gitops.Change) map[string]string {
	moves := map[string]string{}
	for _, change := range changes {
		if f.Has(change.From) && !f.Has(change.Path) && !IsLog(change.From) {
			moves[change.From] = change.Path
		}
	}
	return moves
}

// Without leaves the plan's files out of some changes. A plan that is renamed counts as a change.
func (f Files) Without(changes []gitops.Change) []gitops.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c gitops.Change) bool { return f.Has(c.Path) && c.From == "" })
}
