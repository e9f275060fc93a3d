package task

import (
	"path/filepath"

	"ralph/assets"
	"ralph/config"
	"ralph/gitops"
	"ralph/loop/event"
	"ralph/plan"
)

// Briefing is what the roles are told all through a run. It is read before the first task, so that no task can change it.
type Briefing struct {
	Executor, Reviewer string
	// Dir is where the user started the run, from the root.
	Dir string
	// ContextFiles are the files that --context names, from the root.
	ContextFiles []string
}

// ReadBriefing reads the roles' files, and finds a mistake in the settings that the prompts are made from.
func ReadBriefing(repo *gitops.Repo, dir string, settings *config.Settings) (Briefing, error) {
	executor, err := assets.Role(repo.Root, string(event.Executor))
	if err != nil {
		return Briefing{}, err
	}
	reviewer, err := assets.ReviewerRole(repo.Root)
	if err != nil {
		return Briefing{}, err
	}
	files, err := contextFiles(repo, dir, settings)
	if err != nil {
		return Briefing{}, err
	}
	if _, err := plan.Instructions(plan.Source{Root: repo.Root}, settings.PromptTemplate); err != nil {
		return Briefing{}, err
	}
	return Briefing{Executor: executor, Reviewer: reviewer, Dir: dir, ContextFiles: files}, nil
}

func contextFiles(repo *gitops.Repo, dir string, settings *config.Settings) ([]string, error) {
	// The repository's settings name files from its root, and a flag from where it was typed.
	if settings.Origin("context").InRepo {
		dir = ""
	}
	found, err := plan.ContextFiles(repo.Abs(dir), settings.Context)
	var paths []string
	for _, file := range found {
		path := file.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		paths = append(paths, filepath.ToSlash(path))
	}
	return paths, err
}
