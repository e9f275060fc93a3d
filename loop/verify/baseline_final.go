package verify

import (
	"context"
	"path"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

// Baseline runs all checks on work that no task has made, so that no task is blamed for what was red already.
func (c *Checks) Baseline(ctx context.Context, bench Bench) ([]check.Result, error) {
	results, err := c.BaselineOf(ctx, c.All(), bench)
	if err != nil {
		return nil, err
	}
	nothingLanded := recorder.Read(c.recorder, (*event.State).Finished) == 0
	for _, result := range results {
		// Later on, a missing program may be the agent's doing, and is a red check like any other.
		if result.NotFound && nothingLanded {
			return nil, cannotRun(result.Check, strings.Join(strings.Fields(result.Output), " "))
		}
	}
	return results, nil
}

// BaselineOf is Baseline for some checks. One that lacks its program is merely red.
func (c *Checks) BaselineOf(ctx context.Context, checks []check.Check, bench Bench) ([]check.Result, error) {
	if len(checks) == 0 {
		return nil, nil
	}
	now, err := bench.Files().Snapshot()
	if err != nil {
		return nil, err
	}
	out, err := c.runRoundOnSnapshot(ctx, round{checks: checks, bench: bench, snapshot: now, baseline: true})
	return out.results, err
}

// WarnIfNothingVerifies tells the user, once, of a run that has neither a check nor a review.
func (c *Checks) WarnIfNothingVerifies() {
	if len(c.All()) == 0 && !c.settings.Review && c.recorder.FirstTime("nothing verifies") {
		c.recorder.Warn("", "There is no check and no review, so finished tasks are unverified. Name a check with --check.")
	}
}

// Final sees to it that every check has a result on the tree that the run ends with. That includes those
// that are only for the run's end, and those whose paths the last task did not touch.
func (c *Checks) Final(ctx context.Context, bench Bench) error {
	checks := c.All()
	if len(checks) == 0 {
		return nil
	}
	now, err := bench.Files().Snapshot()
	if err != nil {
		return err
	}
	results := recorder.Read(c.recorder, func(s *event.State) []event.CheckFinished { return slices.Clone(s.Checks) })
	results = slices.DeleteFunc(results, func(result event.CheckFinished) bool { return result.Tree != now.Tree })
	due := dueAtTheEnd(checks, results)
	if len(due) == 0 {
		return nil
	}
	_, err = c.runRoundOnSnapshot(ctx, round{checks: due, bench: bench, snapshot: now})
	return err
}

// dueAtTheEnd are the checks that some results do not settle, each with those before it in its folder, which may build what it needs.
func dueAtTheEnd(checks []check.Check, results []event.CheckFinished) []check.Check {
	var due []check.Check
	dueIn := map[string]bool{}
	for _, each := range slices.Backward(checks) {
		isSettled := slices.ContainsFunc(results, func(result event.CheckFinished) bool {
			return result.Name == each.Name && (result.OK() || result.RedBefore)
		})
		dir := path.Clean(each.Dir)
		dueIn[dir] = dueIn[dir] || !isSettled
		if dueIn[dir] {
			due = append(due, each)
		}
	}
	slices.Reverse(due)
	return due
}

// PassingOnlyIn names a check that is red in the run's workspace and passes in the user's checkout, or returns "".
func (c *Checks) PassingOnlyIn(ctx context.Context, checkout *gitops.WorkTree) (string, error) {
	results := recorder.Read(c.recorder, func(s *event.State) []event.CheckFinished { return slices.Clone(s.Checks) })
	for _, each := range c.All() {
		ranRed := slices.ContainsFunc(results, func(result event.CheckFinished) bool {
			return result.Name == each.Name && !result.OK() && !result.CutShort
		})
		if !ranRed {
			continue
		}
		result, err := c.RunAside(ctx, "", each, checkout.Root)
		if err != nil || result.OK() {
			return each.Name, err
		}
	}
	return "", nil
}
