package loop

import (
	"slices"

	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/journal"
)

// fixListedChecks settles which commands of the plan and the workflows are checks of the run. They are read until its
// first task starts and never again, since from then on an agent may have edited those files.
func (c *choice) fixListedChecks(o Options) {
	if c.plan == nil {
		return
	}
	var planned []journal.ListedCheck
	for _, command := range c.plan.Commands {
		planned = append(planned, journal.ListedCheck{Command: command, Dir: c.stored.Dir})
	}
	if hasBegun(&c.state) {
		kept := slices.DeleteFunc(slices.Clone(c.stored.Checks), func(each journal.ListedCheck) bool { return each.Workflow != "" })
		if !slices.Equal(kept, planned) {
			c.notices = append(c.notices, "The plan's commands have changed, and the run keeps those that it began with: change its checks with --check or --skip-check.")
		}
		return
	}
	c.stored.Checks = planned
	search := check.Search{Root: o.Repo.Root, Dir: c.stored.Dir, Settings: &o.Settings, Listed: listedChecks(c.stored)}
	for _, step := range search.FromWorkflows() {
		c.stored.Checks = append(c.stored.Checks, journal.ListedCheck(step))
	}
}

// hasBegun reports whether an agent has worked in the run.
func hasBegun(state *event.State) bool {
	return slices.ContainsFunc(state.Tasks, func(t event.Task) bool { return t.Iteration > 0 })
}

func listedChecks(stored journal.Run) []check.Listed {
	var listed []check.Listed
	for _, each := range stored.Checks {
		listed = append(listed, check.Listed(each))
	}
	return listed
}

// checkSearch is how a run with these options finds its checks.
func (o *Options) checkSearch() check.Search {
	return check.Search{Root: o.Repo.Root, Dir: o.Dir, Settings: &o.Settings, Listed: o.listed}
}
