package verify

import (
	"context"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

// Baseline runs all checks on work that no task has made, so that no task is blamed for what was red already.
func (c *Checks) Baseline(ctx context.Context, checkout *gitops.WorkTree) error {
	checks := c.All()
	if len(checks) == 0 && !c.settings.Review && c.recorder.FirstTime("nothing verifies") {
		c.recorder.Warn("", "There is no check and no review, so finished tasks are unverified. Name a check with --check.")
	}
	return c.runOnBranch(ctx, checkout, checks, true)
}

// Final runs the checks that are for the run's end, and those that are not known to be green.
func (c *Checks) Final(ctx context.Context, checkout *gitops.WorkTree) error {
	results := recorder.Read(c.recorder, func(s *event.State) []event.CheckFinished { return slices.Clone(s.Checks) })
	due := slices.DeleteFunc(c.All(), func(each check.Check) bool { return !each.AtEnd && isGreen(results, each.Name) })
	return c.runOnBranch(ctx, checkout, due, false)
}

// runOnBranch runs checks for the run as a whole. The files that they leave behind stay out of commits.
func (c *Checks) runOnBranch(ctx context.Context, checkout *gitops.WorkTree, checks []check.Check, baseline bool) error {
	if len(checks) == 0 {
		return nil
	}
	before, err := checkout.Snapshot()
	if err != nil {
		return err
	}
	runErr := c.runEach(ctx, checkout, before.Tree, checks, baseline)
	if _, err := checkout.IgnoreByproducts(before); err != nil {
		return err
	}
	return runErr
}

func (c *Checks) runEach(ctx context.Context, checkout *gitops.WorkTree, tree string, checks []check.Check, baseline bool) error {
	nothingSpent := recorder.Read(c.recorder, func(s *event.State) bool { return s.Tokens.Counted() == 0 })
	for _, each := range checks {
		result, err := c.run(ctx, "", each, checkout, tree)
		if err != nil {
			return err
		}
		result.Baseline = baseline
		c.recorder.Emit("", result.CheckFinished)
		// Later on, a missing program may be the agent's doing, and is a red check like any other.
		if result.NotFound && nothingSpent {
			return cannotRun(each, strings.Join(strings.Fields(result.Output), " "))
		}
	}
	return nil
}
