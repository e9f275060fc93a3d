package loop

import (
	"context"
	"fmt"
	"slices"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/task"
	"ralph/plan"
)

// DryRunReport is what a run would do.
type DryRunReport struct {
	Format   string       `json:"format"`
	Branch   string       `json:"branch,omitempty"`
	Resumes  bool         `json:"resumes,omitempty"`
	Tasks    []DryRunTask `json:"tasks"` // in the order they would run
	Checks   []string     `json:"checks"`
	Commands []string     `json:"commands,omitempty"` // from the repository's settings and workflows, and from the plan
	Context  []string     `json:"context,omitempty"`
	Limits   event.Limits `json:"limits"`
	Notices  []string     `json:"notices,omitempty"`
	// Agent is "" for Copilot.
	Agent string `json:"agent,omitempty"`
	// Setup is what the agent would load of the user's own configuration.
	Setup agent.Setup `json:"setup,omitzero"`
	// Forecast is nil if no earlier run here has finished a task.
	Forecast *Forecast `json:"forecast,omitempty"`
	// Parallel is how many tasks would run at once.
	Parallel int `json:"parallel"`
	// KeptFlags are those that a resumed run has from an earlier command line.
	KeptFlags []string `json:"keptFlags,omitempty"`
}

// DryRunTask is a task of a DryRunReport.
type DryRunTask struct {
	ID        string       `json:"id"`
	Title     string       `json:"title"`
	Status    event.Status `json:"status"`
	Body      string       `json:"body"`
	Criteria  []string     `json:"criteria,omitempty"`
	DependsOn []string     `json:"dependsOn,omitempty"`
	// PartOf has the ids of the epics that the task is in.
	PartOf []string `json:"partOf,omitempty"`
	// Wave counts the groups of open tasks that could run side by side, from 1.
	Wave int `json:"wave,omitempty"`
}

// DryRun works out what Start would do. It does without an agent if there is none, and writes nothing.
func DryRun(ctx context.Context, o Options) (DryRunReport, error) {
	chosen, err := chooseRun(ctx, o)
	switch {
	case chosen.plan == nil && err == nil:
		// The plan is only on the run's branch, and a dry run does not go there.
		_, err = loadPlan(ctx, o, o.Source)
		return DryRunReport{}, err
	case chosen.plan != nil && isFinishedElsewhere(err):
		chosen.notices = []string{err.Error()}
	case err != nil:
		return DryRunReport{}, err
	}
	chosen.fixListedChecks(o)
	o.listed = listedChecks(chosen.stored)
	var kept []string
	if chosen.resumes {
		o, kept, err = o.resuming(chosen.stored)
		if err != nil {
			return DryRunReport{}, err
		}
	}
	briefing, err := task.ReadBriefing(o.Repo, o.Dir, &o.Settings)
	if err != nil {
		return DryRunReport{}, err
	}
	report := DryRunReport{
		Format:    string(chosen.plan.Format),
		Branch:    chosen.stored.Branch,
		Resumes:   chosen.resumes,
		Tasks:     dryRunTasks(chosen.plan, o.Redo),
		Checks:    []string{},
		Commands:  allRepositoryCommands(o),
		Context:   briefing.ContextFiles,
		Limits:    limitsOf(o),
		Notices:   slices.Clone(chosen.plan.Notices),
		Parallel:  o.Settings.Parallel,
		KeptFlags: kept,
		Agent:     agentUnlessCopilot(&o.Settings),
	}
	report.Setup = setupIfKnown(ctx, o)
	report.Forecast = forecast(ctx, o, chosen.plan.OpenTasks())
	if report.Forecast != nil {
		report.Notices = append(report.Notices, report.Forecast.warnings(report.Limits)...)
	}
	found := o.checkSearch().Run()
	for _, c := range found.Checks {
		report.Checks = append(report.Checks, event.Printable(c.Describe()))
	}
	for _, leftOut := range found.LeftOut {
		report.Notices = append(report.Notices, event.Printable(leftOut.Notice()))
	}
	report.Notices = append(report.Notices, chosen.notices...)
	secrets := Secrets(o.Repo, o.Credentials)
	for _, texts := range [][]string{report.KeptFlags, report.Checks, report.Commands, report.Notices} {
		for i, text := range texts {
			texts[i] = secrets.Clean(text)
		}
	}
	return report, nil
}

// setupIfKnown does not fail, since a dry run has to work without Copilot.
func setupIfKnown(ctx context.Context, o Options) agent.Setup {
	connected, err := connectUnasked(ctx, o)
	if err != nil {
		warning := fmt.Sprintf("Your %s set-up is not listed, since %[1]s does not start: `ralph doctor` says why.", agentsInWords(&o.Settings))
		return agent.Setup{Warnings: []string{warning}}
	}
	setup, err := LoadAgentSetup(ctx, o, connected)
	if err != nil {
		return agent.Setup{Warnings: []string{event.Printable(err.Error())}}
	}
	return setup
}

func dryRunTasks(p *plan.Plan, redo bool) []DryRunTask {
	if redo {
		for i := range p.Tasks {
			p.Tasks[i].Done = false
		}
	}
	waves := map[string]int{}
	for i, wave := range p.Waves() {
		for _, t := range wave {
			waves[t.ID] = i + 1
		}
	}
	tasks := make([]DryRunTask, len(p.Tasks))
	for i, t := range p.Tasks {
		tasks[i] = DryRunTask{
			ID:        t.ID,
			Title:     event.Printable(t.Title),
			Status:    statusOf(t),
			Body:      event.Printable(t.Body),
			Criteria:  t.Criteria,
			DependsOn: t.DependsOn,
			PartOf:    t.PartOf,
			Wave:      waves[t.ID],
		}
	}
	return tasks
}

func statusOf(t plan.Task) event.Status {
	switch {
	case t.Done:
		return event.Done
	case t.Dropped:
		return event.Skipped
	}
	return event.Pending
}
