package loop

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"ralph/gitops"
	"ralph/loop/journal"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/proc"
	"ralph/loop/publish"
	"ralph/loop/tracker"
	"ralph/plan"
	"ralph/plan/github"
)

// LoadPlan reads a plan from its files or its text, as a run would.
func LoadPlan(o Options, source journal.Source) (*plan.Plan, error) {
	_, loaded, err := planstore.Load(o.Repo.Root, source, Secrets(o.Repo, o.Credentials))
	return loaded, err
}

// Resumes reports whether a start with this plan would go on with a stored run. The start itself reports any error.
func Resumes(ctx context.Context, o Options, source journal.Source) bool {
	o.Source = source
	chosen, err := chooseRun(ctx, o)
	return err == nil && chosen.resumes
}

// LoadBeads reads the issues of the Beads folder at that path from the root, as a run would.
func LoadBeads(ctx context.Context, o Options, folder string) (*plan.Plan, error) {
	return loadPlan(ctx, o, journal.Source{Beads: folder})
}

// loadPlan is LoadPlan for any source, a tracker too.
func loadPlan(ctx context.Context, o Options, source journal.Source) (*plan.Plan, error) {
	if !source.IsTracked() {
		return LoadPlan(o, source)
	}
	options, err := publishOptions(o, source, source.IsOnGitHub())
	if err != nil {
		return nil, err
	}
	return publish.List(ctx, options)
}

// publishOptions says where a run's work goes, and where its tasks come from.
func publishOptions(o Options, source journal.Source, needsGitHub bool) (publish.Options, error) {
	options := publish.Options{Repo: o.Repo, Settings: o.Settings, Memory: Store(o.Repo).File("published.json")}
	options.IsLive = func(run string) bool {
		_, isLive := Store(o.Repo).HolderOfRun(run)
		return isLive
	}
	// A run keeps to the issues that it was started on, whatever the settings say by now.
	if issues := source.GitHub; issues != nil {
		options.Settings.GithubRepo = issues.Repo
		options.Settings.GithubLabel = issues.Label
		options.Settings.GithubMilestone = issues.Milestone
		options.Settings.GithubAssignee = issues.Assignee
		options.Issues = issues.Numbers
	}
	options.Settings.GithubRepo = cmp.Or(source.Feedback.Repo, options.Settings.GithubRepo)
	var err error
	if needsGitHub {
		options.GitHub, err = publish.Connect(o.Repo, options.Settings)
		if err != nil {
			return options, err
		}
	}
	options.Tracker, err = trackerOf(o, source, options.GitHub)
	return options, err
}

// trackerOf is nil for a plan in a file, and for GitHub's issues, which publish knows by itself.
func trackerOf(o Options, source journal.Source, client *github.Client) (tracker.Tracker, error) {
	place := tracker.Place{Dir: o.Repo.Root, Env: proc.Environ(o.Credentials)}
	commands := o.Settings.Tracker
	switch {
	case source.Feedback.Branch != "":
		return &publish.Feedback{Repo: o.Repo, GitHub: client, Branch: source.Feedback.Branch}, nil
	case source.Beads != "":
		place.Dir = filepath.Dir(o.Repo.Abs(source.Beads))
		return tracker.Beads{Place: place, Folder: source.Beads}, nil
	case !source.Command:
		return nil, nil
	case commands.List == "":
		return nil, errors.New("no command lists your tracker's tasks: set one with `ralph config set tracker.list COMMAND`")
	}
	return tracker.Command{Place: place, ListLine: commands.List, TellLine: commands.Tell}, requireTrustedTracker(o, source)
}

// planName is what the user is shown for a plan.
func planName(repo *gitops.Repo, p *plan.Plan) string {
	if path, inside := repo.Rel(p.Path); inside {
		return path
	}
	if p.Format.IsTracked() {
		return p.Name
	}
	return cmp.Or(p.Path, phrase.Line(p.Tasks[0].Title, 40))
}
