package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
)

// callable are the checks that a name may stand for: the run's, and the scripts even where others are configured.
func (a *attempt) callable() []check.Check {
	return slices.Concat(a.knownChecks(a.space.Root), check.Scripts(a.space.Root))
}

// checksFor picks the checks for a task that changed these files; nil stands for any.
// A script that has never passed and is another task's gate waits for that task.
func (a *attempt) checksFor(t event.Task, files []string) []check.Check {
	waiting := peek(a.Run, func(s *event.State) (gates []string) {
		for i := range s.Tasks {
			if s.Tasks[i].Status != event.Done {
				gates = append(gates, s.Tasks[i].Gates...)
			}
		}
		return slices.DeleteFunc(gates, func(gate string) bool {
			return slices.ContainsFunc(s.Checks, func(c event.CheckFinished) bool { return c.OK() && strings.EqualFold(c.Name, gate) })
		})
	})
	checks := slices.DeleteFunc(a.knownChecks(a.space.Root), func(c check.Check) bool {
		return c.AtEnd || files != nil && !c.Covers(files) || c.Script && slices.ContainsFunc(waiting, c.Named)
	})
	for _, gate := range t.Gates {
		if c, err := check.Lookup(a.callable(), gate); err == nil && !slices.ContainsFunc(checks, named(gate)) && !slices.ContainsFunc(a.settings.SkipChecks, c.Named) {
			checks = append(checks, c)
		}
	}
	return checks
}

// verify runs the checks. If they change files, as a formatter does, they run once more on the result.
func (it *iteration) verify(ctx context.Context, w guard.Work) (_ guard.Work, e evidence, err error) {
	for range 2 {
		var objected error
		if e, objected = it.runChecks(ctx, it.space, w.Tree); len(e.Checks) == 0 && ctx.Err() == nil {
			return w, e, objected
		}
		changed, err := it.space.IgnoreByproducts(w.Snapshot)
		if objected != nil || err != nil || !changed {
			return w, e, cmp.Or(err, objected)
		}
		if w, err = it.inspect(ctx); err != nil {
			return w, e, err
		}
	}
	return w, e, nil
}

func (it *iteration) runChecks(ctx context.Context, space *gitops.WorkTree, tree string) (e evidence, err error) {
	t := it.task(it.id)
	var faults []string
	for _, gate := range t.Gates {
		if _, err := check.Lookup(it.callable(), gate); err != nil {
			faults = append(faults, fmt.Sprintf("The task must pass ralph_verify(%s), but %v.", gate, err))
		}
	}
	it.checks = ""
	for _, c := range it.checksFor(t, append([]string{}, it.files...)) {
		if t.Phase != event.PhaseLanding { // a crash has to find a commit that is not settled yet
			it.phase(event.PhaseChecking)
		}
		result, err := it.runCheck(ctx, it.id, c, space, tree)
		if err != nil {
			return e, err
		}
		it.emit(it.id, result.CheckFinished)
		if e.Checks = append(e.Checks, result.CheckFinished); it.checks != event.CheckFailed && (it.checks == "" || result.Outcome != event.CheckPassed) {
			it.checks = result.Outcome
		}
		before := peek(it.Run, func(s *event.State) string { return s.Red[c.Name] })
		switch {
		case result.OK():
		case before != "" && it.settings.Review && !slices.ContainsFunc(t.Gates, c.Named):
			e.StillRed = append(e.StillRed, stillRed{c.Name, before, it.secrets.Clean(result.Output)})
		default:
			faults = append(faults, fmt.Sprintf("The check `%s` failed:\n%s", c.Name, result.Output))
		}
	}
	if len(faults) > 0 {
		return e, &objection{text: strings.Join(faults, "\n\n")}
	}
	return e, nil
}
