package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/agent/copilot"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

func newDoctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check git, Copilot, the sign-in, the settings, the plan and the checks", Example: "  ralph doctor", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd.Context(), a) },
	}
}

func runDoctor(ctx context.Context, a *app) error {
	starter := newPlainAgentStarter(a.host)
	defer starter.close()
	starter.start()

	d := &doctor{out: a.host.Streams.Out}
	p, projectErr := a.openProject()
	if projectErr != nil {
		d.report("git", "", projectErr)
	} else {
		d.report("git", p.repo.Root, p.repo.Ready())
	}
	settings, settingsErr := config.Load(a.rootOrNone(), nil)
	d.report("settings", "valid", settingsErr)
	d.examineAgent(ctx, starter, p, &settings)
	if projectErr == nil && settingsErr == nil {
		d.examinePlans(a, &settings)
		d.examineChecks(p, &settings)
	}
	if d.foundFault {
		return exitError(event.ExitUnfinished)
	}
	return nil
}

// doctor prints a line for each thing that a run needs.
type doctor struct {
	out        io.Writer
	foundFault bool
}

// report prints the finding, or the error in its place.
func (d *doctor) report(subject, finding string, err error) {
	if err != nil {
		finding = err.Error()
		d.foundFault = true
	}
	fmt.Fprintf(d.out, "%s %-9s%s\n", tick(err == nil), subject, event.Printable(finding))
}

// examineAgent takes a nil project outside a repository.
func (d *doctor) examineAgent(ctx context.Context, starter *agentStarter, p *project, settings *config.Settings) {
	connected, err := starter.connect(ctx)
	if err != nil {
		d.report("Copilot", "", err)
		return
	}
	d.report("Copilot", "version "+starter.version+"; Ralph is tested with "+copilot.Pinned, nil)
	if p != nil {
		d.examineSetup(ctx, connected, p)
	}
	err = connected.Ready(ctx, agent.Needs{Models: settings.Models(settings.DefaultModel)})
	d.report("sign-in", "ready", err)
	if err != nil {
		return
	}
	if quota, err := connected.Quota(ctx); err != nil || quota.Unit != "" {
		d.report("quota", phrase.Quota(quota), err)
	}
}

func (d *doctor) examineSetup(ctx context.Context, connected agent.Agent, p *project) {
	setup, err := loop.LoadAgentSetup(ctx, loop.Options{Repo: p.repo, Credentials: copilot.Credentials}, connected)
	if err != nil {
		d.report("set-up", "", err)
	}
	for _, line := range slices.Concat(setupLines(setup), setup.Commands) {
		d.report("set-up", line, nil)
	}
	for _, warning := range setup.Warnings {
		d.report("set-up", "", errors.New(warning))
	}
}

func (d *doctor) examinePlans(a *app, settings *config.Settings) {
	plans, err := a.project.discoverPlans(settings.LocalPlanFile)
	if len(plans) == 0 {
		d.report("plan", "none yet: `ralph plan GOAL` writes one", err)
	}
	for _, found := range plans {
		if found.Err != nil {
			d.report("plan", "", found.Err)
			continue
		}
		p := found.Plan
		d.report("plan", fmt.Sprintf("%s (%s), %d of %d tasks open", a.shortPath(p.Path), p.Format, p.OpenTasks(), len(p.Tasks)), nil)
	}
}

func (d *doctor) examineChecks(p *project, settings *config.Settings) {
	found := p.findChecks(settings)
	checks := found.Checks
	if len(checks) == 0 {
		d.report("check", "none found, so only the reviewer verifies: name one with --check", nil)
	}
	for _, c := range checks {
		var err error
		if program := c.Missing(p.repo.Root); program != "" {
			err = fmt.Errorf("%s needs %s, which was not found: install it, or pass --skip-check %[1]q", c.Name, program)
		}
		d.report("check", c.Describe(), err)
	}
	for _, leftOut := range found.LeftOut {
		d.report("check", leftOut.Name+" is left out: "+leftOut.Reason, nil)
	}
}
