package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ralph/loop/event"
	"ralph/plan"
)

// A completion has nowhere to report an error, so it offers nothing then.

func (a *app) completeRun(cmd *cobra.Command) {
	for flag, complete := range map[string]cobra.CompletionFunc{
		"file": a.completePlans, "skip-check": a.completeChecks,
		"model": a.completeModels, "model-plan": a.completeModels, "model-review": a.completeModels, "model-escalation": a.completeModels,
		"format": cobra.FixedCompletions([]string{"prd", "checklist", "headings", "specs", "prose", "github"}, cobra.ShellCompDirectiveNoFileComp),
	} {
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // not every command has each flag
	}
}

func (a *app) completePlans(_ *cobra.Command, _ []string, typed string) (paths []string, _ cobra.ShellCompDirective) {
	if a.enter() == nil {
		found, _ := plan.Discover(a.repo.Root, a.repo.Abs(a.dir), "")
		for _, f := range found {
			if path := a.fromHere(f.Source); f.Err == nil && strings.HasPrefix(path, typed) {
				paths = append(paths, path)
			}
		}
	}
	return paths, cobra.ShellCompDirectiveDefault
}

func (a *app) completeModels(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	models, _ := a.models(cmd.Context())
	return models, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeChecks(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	checks, _, _ := a.checks()
	for _, c := range checks {
		names = append(names, event.Printable(c.Name))
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeCheckpoints(*cobra.Command, []string, string) (commits []string, _ cobra.ShellCompDirective) {
	_, s, _ := a.lastRun()
	for _, c := range s.Checkpoints {
		if !c.Folded {
			commits = append(commits, cobra.CompletionWithDesc(c.Short(), c.Subject))
		}
	}
	return commits, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
