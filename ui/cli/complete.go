package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
)

// completer answers the shell's requests for completions. It has nowhere to report an error, so it offers nothing then.
type completer struct{ app *app }

func (c completer) register(cmd *cobra.Command) {
	for flag, complete := range map[string]cobra.CompletionFunc{
		"file": c.plans, "run": c.runs, "skip-check": c.checks,
		"model": c.models, "model-plan": c.models, "model-review": c.models, "model-escalation": c.models,
		"format": cobra.FixedCompletions([]string{"prd", "checklist", "headings", "specs", "prose", "github"}, cobra.ShellCompDirectiveNoFileComp),
	} {
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // Not every command has each flag.
	}
}

func (c completer) plans(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	p, err := c.app.openProject()
	if err != nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	plans, _ := p.discoverPlans("")
	var paths []string
	for _, found := range plans {
		path := p.fromHere(found.Source)
		if found.Err == nil && strings.HasPrefix(path, typed) {
			paths = append(paths, path)
		}
	}
	return paths, cobra.ShellCompDirectiveDefault
}

func (c completer) models(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	models, _ := listModels(cmd.Context(), c.app, cmd.Flags())
	var names []string
	for _, model := range models {
		names = append(names, model.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (c completer) checks(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	settings, err := c.app.loadSettings(nil)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var names []string
	for _, each := range callableChecks(c.app.project, settings) {
		names = append(names, event.Printable(each.Name))
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}

// stateFor is that of the run which a command line is about.
func (c completer) stateFor(cmd *cobra.Command) event.State {
	name, _ := cmd.Flags().GetString("run")
	found, _ := whichRun{name: name}.find(c.app)
	return found.State
}

func (c completer) runs(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	p, err := c.app.openProject()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	runs, _ := loop.Runs(p.repo)
	var branches []string
	for _, run := range runs {
		branches = append(branches, run.Branch)
	}
	return branches, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (c completer) checkpoints(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	state := c.stateFor(cmd)
	var commits []string
	for _, checkpoint := range state.Checkpoints {
		if !checkpoint.Folded {
			commits = append(commits, cobra.CompletionWithDesc(checkpoint.Short(), checkpoint.Subject))
		}
	}
	return commits, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// tasks offers those that a command could be meant for.
func (c completer) tasks(isMeant func(*event.Task) bool) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		state := c.stateFor(cmd)
		var numbers []string
		for _, t := range tasksWhere(&state, isMeant) {
			numbers = append(numbers, cobra.CompletionWithDesc(strconv.Itoa(t.Number), event.Printable(t.Title)))
		}
		return numbers, cobra.ShellCompDirectiveNoFileComp
	}
}

func (c completer) keptNames(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	p, err := c.app.openProject()
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	kept, _ := gitops.ShelfOf(p.repo).List()
	var names []string
	for _, each := range kept {
		names = append(names, cobra.CompletionWithDesc(each.Name, event.Printable(each.What)))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
