package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/journal"
	"ralph/loop/tracker"
	"ralph/plan"
)

// trackerSource is the plan in the tracker of that format, or nil if that is no tracker's.
func (s *session) trackerSource(format plan.Format) (*journal.Source, error) {
	switch format {
	case plan.GitHub:
		return issuesSource(&s.options.Settings, nil), nil
	case plan.Command:
		return &journal.Source{Command: true}, nil
	case plan.Beads:
		folder, found := s.project.beadsFolder()
		if !found {
			return nil, errors.New("there is no " + tracker.BeadsFolder + " folder here or at the root: make one with `bd init`")
		}
		return &journal.Source{Beads: folder}, nil
	default:
		return nil, nil
	}
}

func issuesSource(settings *config.Settings, numbers []int) *journal.Source {
	return &journal.Source{GitHub: &journal.Issues{
		Repo:      settings.GithubRepo,
		Label:     settings.GithubLabel,
		Milestone: settings.GithubMilestone,
		Assignee:  settings.GithubAssignee,
		Numbers:   numbers,
	}}
}

func isBeadsFolder(name string) bool { return filepath.Base(name) == tracker.BeadsFolder }

// beadsFolder is the nearest one from the user's folder up to the root, by its path from there.
func (p *project) beadsFolder() (string, bool) {
	for dir := p.dir; ; dir = path.Dir(dir) {
		folder := path.Join(dir, tracker.BeadsFolder)
		if info, err := os.Stat(p.repo.Abs(folder)); err == nil && info.IsDir() {
			return folder, true
		}
		if folder == tracker.BeadsFolder {
			return "", false
		}
	}
}

// discover lists the plans that can be found in the project: those in files, and then that of Beads.
func (f *planFinder) discover(ctx context.Context) ([]plan.Found, error) {
	s := f.session
	configured := s.options.Settings.LocalPlanFile
	all, err := s.project.discoverPlans(configured)
	folder, usesBeads := s.project.beadsFolder()
	configuredWins := configured != "" && len(all) > 0 && !f.hasNothingToRun(all[0])
	if err != nil || !usesBeads || configuredWins {
		return all, err
	}
	beads := plan.Found{Source: plan.Source{Path: s.project.repo.Abs(folder), Format: plan.Beads}}
	beads.Plan, beads.Err = loop.LoadBeads(ctx, s.options, folder)
	// Someone who has cloned a project with Beads, and does not use it, means their own plan.
	hasOpenPlan := slices.ContainsFunc(all, func(found plan.Found) bool { return !f.hasNothingToRun(found) })
	if hasOpenPlan && errors.Is(beads.Err, exec.ErrNotFound) {
		return all, nil
	}
	return append(all, beads), nil
}

// orFeedback is the feedback on the current branch's pull request if that is what --pr has to work on, and otherwise the named plan.
func (f *planFinder) orFeedback(ctx context.Context, named *journal.Source) (*journal.Source, error) {
	var err error
	f.feedback, err = loop.FindFeedback(ctx, f.session.options, named)
	return cmp.Or(f.feedback.Source, named), err
}
