package cli

import (
	"path/filepath"

	"ralph/gitops"
	"ralph/plan"
)

// project is the repository that the user is in, and their place in it.
type project struct {
	repo *gitops.Repo
	// dir is the user's folder, from the root. It is "" at the root.
	dir string
}

func findProject(dir string) (*project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	repo, err := gitops.Open(dir)
	if err != nil {
		return nil, err
	}
	fromRoot, _ := repo.Rel(dir)
	if fromRoot == "." {
		fromRoot = ""
	}
	return &project{repo: repo, dir: fromRoot}, nil
}

// here is the full name of the user's folder.
func (p *project) here() string { return p.repo.Abs(p.dir) }

// discoverPlans lists the plans that can be found from the user's folder, and the one that the settings name.
func (p *project) discoverPlans(named string) ([]plan.Found, error) {
	return plan.Discover(p.repo.Root, p.here(), named)
}

// fromRoot names a path as a run stores it.
func (p *project) fromRoot(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.here(), path)
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	if rel, ok := p.repo.Rel(path); ok {
		return rel
	}
	return path
}

// fromHere names a plan as the user would type it in the current folder.
func (p *project) fromHere(src plan.Source) string {
	if rel, err := filepath.Rel(p.here(), src.Path); err == nil {
		return filepath.ToSlash(rel)
	}
	return src.Path
}
