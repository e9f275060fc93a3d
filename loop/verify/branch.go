package verify

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

// Baseline runs all checks on work that no task has made, so that no task is blamed for what was red already.
func (c *Checks) Baseline(ctx context.Context, files *gitops.WorkTree) error {
	checks := c.All()
	if len(checks) == 0 && !c.settings.Review && c.recorder.FirstTime("nothing verifies") {
		c.recorder.Warn("", "There is no check and no review, so finished tasks are unverified. Name a check with --check.")
	}
	return c.runOnBranch(ctx, files, checks, true)
}

// Final runs the checks that are for the run's end, and those that are not known to be green.
func (c *Checks) Final(ctx context.Context, files *gitops.WorkTree) error {
	results := recorder.Read(c.recorder, func(s *event.State) []event.CheckFinished { return slices.Clone(s.Checks) })
	due := slices.DeleteFunc(c.All(), func(each check.Check) bool { return !each.AtEnd && isGreen(results, each.Name) })
	return c.runOnBranch(ctx, files, due, false)
}

// runOnBranch runs checks for the run as a whole. The files that they leave behind stay out of commits.
func (c *Checks) runOnBranch(ctx context.Context, files *gitops.WorkTree, checks []check.Check, baseline bool) error {
	if len(checks) == 0 {
		return nil
	}
	before, err := files.Snapshot()
	if err != nil {
		return err
	}
	runErr := c.runEach(ctx, files, before.Tree, checks, baseline)
	if _, err := files.IgnoreByproducts(before); err != nil {
		return err
	}
	return runErr
}

func (c *Checks) runEach(ctx context.Context, files *gitops.WorkTree, tree string, checks []check.Check, baseline bool) error {
	nothingSpent := recorder.Read(c.recorder, func(s *event.State) bool { return s.Tokens.Counted() == 0 })
	for _, each := range checks {
		result, err := c.run(ctx, "", each, files, tree)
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

// PassingOnlyIn names a check that is red in the run's workspace and passes in the user's checkout, or returns "".
func (c *Checks) PassingOnlyIn(ctx context.Context, checkout *gitops.WorkTree) (string, error) {
	results := recorder.Read(c.recorder, func(s *event.State) []event.CheckFinished { return slices.Clone(s.Checks) })
	for _, each := range c.All() {
		ranRed := slices.ContainsFunc(results, func(result event.CheckFinished) bool { return result.Name == each.Name && !result.OK() })
		if !ranRed {
			continue
		}
		// The checkout is no tree that a result could be reused for.
		result, err := c.RunAside(ctx, "", each, checkout, rand.Text())
		if err != nil || result.OK() {
			return each.Name, err
		}
	}
	return "", nil
}
