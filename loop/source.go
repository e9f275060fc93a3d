package loop

import (
	"cmp"
	"context"

	"ralph/gitops"
	"ralph/loop/journal"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
	"ralph/loop/publish"
	"ralph/plan"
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

// loadPlan is LoadPlan for any source, issues too.
func loadPlan(ctx context.Context, o Options, source journal.Source) (*plan.Plan, error) {
	if source.GitHub == nil {
		return LoadPlan(o, source)
	}
	options, err := publishOptions(o, source, true)
	if err != nil {
		return nil, err
	}
	return publish.Issues(ctx, options)
}

// publishOptions says where a run's work goes, and where its issues come from.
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
	if !needsGitHub {
		return options, nil
	}
	client, err := publish.Connect(o.Repo, options.Settings)
	options.GitHub = client
	return options, err
}

// planName is what the user is shown for a plan.
func planName(repo *gitops.Repo, p *plan.Plan) string {
	if path, inside := repo.Rel(p.Path); inside {
		return path
	}
	if p.Format == plan.GitHub {
		return p.Name
	}
	return cmp.Or(p.Path, phrase.Line(p.Tasks[0].Title, 40))
}
