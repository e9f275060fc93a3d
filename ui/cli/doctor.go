package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

func newDoctorCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check git, the agent, the sign-in, the settings, the plan and the checks", Example: "  ralph doctor", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runDoctor(cmd.Context(), a, cmd.Flags()) },
	}
	config.AddFlags(cmd.Flags(), "agent")
	return cmd
}

func runDoctor(ctx context.Context, a *app, flags *pflag.FlagSet) error {
	d := &doctor{out: a.host.Streams.Out}
	p, projectErr := a.openProject()
	if projectErr != nil {
		d.report("git", "", projectErr)
	} else {
		d.report("git", p.repo.Root, p.repo.Ready())
	}
	settings, settingsErr := config.Load(a.rootOrNone(), flags)
	d.report("settings", "valid", settingsErr)
	d.examineAgent(ctx, a.host, p, settings)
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
	fmt.Fprintf(d.out, "%s %-8s %s\n", tick(err == nil), subject, event.Printable(finding))
}

// examineAgent takes a nil project outside a repository.
func (d *doctor) examineAgent(ctx context.Context, host Host, p *project, settings config.Settings) {
	starter, options := newPlainAgentStarter(host, p, settings)
	defer starter.close()
	connected, err := loop.ConnectAgent(ctx, options)
	if err != nil {
		subject := "agent"
		if len(settings.AgentsInUse()) == 1 {
			subject = phrase.Agent(settings.Agent)
		}
		d.report(subject, "", err)
		return
	}
	for _, name := range settings.AgentsInUse() {
		d.report(phrase.Agent(name), starter.versionOf(name), nil)
	}
	if p != nil {
		d.examineSetup(ctx, connected, options)
	}
	err = connected.Ready(ctx, agent.Needs{Models: settings.Models(settings.DefaultModel), Settings: &settings})
	d.report("sign-in", "ready", err)
	if err != nil {
		return
	}
	if quota, err := connected.Quota(ctx); err != nil || quota.Unit != "" {
		d.report("quota", phrase.Quota(quota), err)
	}
}

func (d *doctor) examineSetup(ctx context.Context, connected agent.Agent, options loop.Options) {
	setup, err := loop.LoadAgentSetup(ctx, options, connected)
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
