package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ralph/config"
	"ralph/loop/agent"
	"ralph/loop/agent/copilot"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/plan"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check git, Copilot, the sign-in, the settings, the plan and the checks", Example: "  ralph doctor", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context()) },
	}
}

func (a *app) doctor(ctx context.Context) (failed error) {
	report := func(what, finding string, err error) {
		if err != nil {
			finding, failed = err.Error(), exit(event.ExitUnfinished)
		}
		fmt.Fprintf(a.Out, "%s %-9s%s\n", tick(err == nil), what, event.Printable(finding))
	}
	settings, settingsErr := config.Load(a.rootOrNone(), nil)
	s := a.newSession(output{plain: true}, settings)
	defer s.close()
	s.copilot.start()
	if err := a.enter(); err != nil {
		report("git", "", err)
	} else {
		report("git", a.repo.Root, a.repo.Ready())
	}
	report("settings", "valid", settingsErr)
	if runtime, err := s.runtime(ctx); err != nil {
		report("Copilot", "", err)
	} else {
		report("Copilot", "version "+s.copilot.version+"; Ralph is tested with "+copilot.Pinned, nil)
		report("sign-in", "ready", runtime.Ready(ctx, agent.Needs{Models: []string{settings.DefaultModel, settings.ReviewModel, settings.PlanModel, settings.EscalationModel}}))
	}
	if a.repo == nil || settingsErr != nil {
		return failed
	}
	found, err := plan.Discover(a.repo.Root, a.repo.Abs(a.dir), settings.LocalPlanFile)
	if len(found) == 0 {
		report("plan", "none yet: `ralph plan GOAL` writes one", err)
	}
	for _, f := range found {
		if f.Err != nil {
			report("plan", "", f.Err)
			continue
		}
		report("plan", fmt.Sprintf("%s (%s), %d of %d tasks open", a.short(f.Plan.Path), f.Plan.Format, f.Plan.OpenTasks(), len(f.Plan.Tasks)), nil)
	}
	checks := check.Find(a.repo.Root, a.dir, &settings)
	if len(checks) == 0 {
		report("check", "none found, so only the reviewer verifies: name one with --check", nil)
	}
	for _, c := range checks {
		var err error
		if program := c.Missing(a.repo.Root); program != "" {
			err = fmt.Errorf("%s needs %s, which was not found: install it, or pass --skip-check %[1]q", c.Name, program)
		}
		report("check", c.Command, err)
	}
	return failed
}
