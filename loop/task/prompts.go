package task

import (
	"maps"
	"slices"

	"ralph/assets"
	"ralph/config"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/picture"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/verify"
	"ralph/plan"
)

// Prompts writes what the executor is told. It is safe for concurrent use.
type Prompts struct {
	briefing Briefing
	repo     *gitops.Repo
	settings *config.Settings
	checks   *verify.Checks
	recorder *recorder.Recorder
	plans    *planstore.Store
	pictures *picture.Finder
}

// NewPrompts returns the prompts of a run.
func NewPrompts(briefing Briefing, repo *gitops.Repo, settings *config.Settings, checks *verify.Checks, rec *recorder.Recorder, plans *planstore.Store, pictures *picture.Finder) *Prompts {
	return &Prompts{briefing: briefing, repo: repo, settings: settings, checks: checks, recorder: rec, plans: plans, pictures: pictures}
}

type (
	// executorData fills the template of the instructions, which are the same for every task.
	executorData struct {
		Role, Dir, Context, Instructions string
		Checks, Documents, ContextFiles  []string
		Isolated                         bool
	}
	// taskData fills the template of one iteration's prompt.
	taskData struct {
		Title, Body, Changed            string
		Optional, Review                bool
		Notes, Learnings, Failed, Tries []string
		Red                             map[string]string
	}
)

var (
	executorPrompt = assets.NewPrompt[executorData]("executor")
	taskPrompt     = assets.NewPrompt[taskData]("task")
)

// ExecutorSpec describes an executor's session in a folder. help may be nil for one that is only prepared.
func (p *Prompts) ExecutorSpec(dir, model string, help agent.Help) agent.Spec {
	limits := p.recorder.Run().Limits
	return agent.Spec{
		Role:         event.Executor,
		Dir:          dir,
		Model:        model,
		Instructions: p.instructions(dir != p.repo.Root),
		Tools:        agent.ExecutorTools(help, p.plans.Current().Content.Format == plan.PRD),
		Settings:     p.settings,
		Timeout:      limits.IterationTimeout,
		Stall:        limits.StallTimeout,
	}
}

func (p *Prompts) instructions(isolated bool) string {
	current := p.plans.Current()
	data := executorData{
		Role:         p.briefing.Executor,
		Dir:          p.briefing.Dir,
		ContextFiles: p.briefing.ContextFiles,
		Context:      current.Content.Context,
		Documents:    current.Content.Siblings,
		Checks:       p.checks.Names(),
		Isolated:     isolated,
	}
	// A plan of one task holds nothing that the prompt does not.
	if path, inside := p.repo.Rel(current.Content.Path); inside && len(current.Content.Tasks) > 1 {
		data.Documents = append([]string{path}, data.Documents...)
	}
	own, err := plan.Instructions(current.Source, p.settings.PromptTemplate)
	if err != nil && p.recorder.FirstTime(err.Error()) {
		p.recorder.Warn("", "The agent goes without your instructions: "+err.Error())
	}
	data.Instructions = own
	return executorPrompt(data)
}

// forTask is an iteration's prompt. The task's work so far lies between two commits, in the workspace at root.
func (p *Prompts) forTask(t event.Task, root, base, latest string) (string, error) {
	changed, err := p.plans.Edited(base, latest)
	if err != nil {
		return "", err
	}
	progressRoot := p.repo.Root
	if p.plans.Files().HasProgress() {
		progressRoot = root
	}
	// The task that this one has started ahead of has no entry in this workspace's PROGRESS.md.
	learnings, err := plan.Learnings(progressRoot, p.recorder.Task(t.After).Learnings...)
	if err != nil {
		return "", err
	}
	data := taskData{
		Changed:   phrase.List(changed),
		Optional:  t.Optional,
		Review:    p.settings.Review,
		Notes:     t.UsersNotes(),
		Learnings: learnings,
		Failed:    recorder.Read(p.recorder, lastFailedTitles),
		Tries:     t.Tries,
		Red:       p.redChecks(t, root),
	}
	if len(t.CommentsAt(event.Sent)) > 0 {
		data.Notes = append(data.Notes, askForReplies)
	}
	data.Title, data.Body = p.plans.Current().Wording(t)
	return taskPrompt(data), nil
}

func lastFailedTitles(s *event.State) []string {
	const most = 5
	var titles []string
	for i := range s.Tasks {
		if s.Tasks[i].Status == event.Failed {
			titles = append(titles, s.Tasks[i].Title)
		}
	}
	return titles[max(len(titles)-most, 0):]
}

// redChecks is the output, by name, of the task's checks that were red before the run.
func (p *Prompts) redChecks(t event.Task, root string) map[string]string {
	red := recorder.Read(p.recorder, func(s *event.State) map[string]string { return maps.Clone(s.Red) })
	if len(red) == 0 {
		return nil
	}
	checks := p.checks.ForTask(root, t)
	maps.DeleteFunc(red, func(name, _ string) bool {
		return !slices.ContainsFunc(checks, func(c check.Check) bool { return c.Named(name) })
	})
	return red
}
