package verify

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// roundRunner runs the checks of one round. First the analyses run beside the other checks. If anything fails
// there, it may have been disturbed, or have needed an earlier check's output. So whatever has not passed then runs alone.
type roundRunner struct {
	round
	owner   *Checks
	subject check.Subject

	mu      sync.Mutex
	results map[string]check.Result // by name
	// failedTogether is the check that has failed beside others, or "".
	failedTogether string
}

// errFailedTogether stops the other checks.
var errFailedTogether = errors.New("a check has failed beside others")

// run returns the results in the order of the round's checks.
func (r *roundRunner) run(ctx context.Context) ([]check.Result, error) {
	err := r.runTogether(ctx)
	if err == nil || errors.Is(err, errFailedTogether) {
		err = r.runAlone(ctx)
	}
	var results []check.Result
	for _, each := range r.checks {
		if result, ran := r.results[each.Name]; ran {
			results = append(results, result)
		}
	}
	return results, err
}

// runTogether does nothing unless there is time to be gained.
func (r *roundRunner) runTogether(ctx context.Context) error {
	analyses := slices.DeleteFunc(r.owner.history.quickestToFailFirst(r.checks), func(c check.Check) bool { return c.Kind != check.Analysis })
	if len(analyses) == 0 || len(r.checks) == 1 || !r.mayRunTogether() {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(r.checks), func(c check.Check) bool { return c.Kind == check.Analysis })
	group, ctx := errgroup.WithContext(ctx)
	// Analysers are hungry for memory, and a monorepo may have dozens.
	const fewest = 3
	group.SetLimit(max(runtime.NumCPU()/2, fewest))
	group.Go(func() error { return r.runBeside(ctx, others...) })
	for _, each := range analyses {
		group.Go(func() error { return r.runBeside(ctx, each) })
	}
	return group.Wait()
}

// mayRunTogether is false if a failure is to be expected, since that check would have to run twice.
func (r *roundRunner) mayRunTogether() bool {
	isRed := func(c check.Check) bool { return r.owner.redBefore(c.Name).Output != "" }
	return !r.owner.history.disturbEachOther.Load() && !slices.ContainsFunc(r.checks, isRed)
}

// runBeside runs checks one after another while others are running too.
func (r *roundRunner) runBeside(ctx context.Context, checks ...check.Check) error {
	subject := r.subject
	subject.BesideOthers = true
	for _, each := range checks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		result, err := r.runOne(ctx, each, subject)
		if err != nil {
			return err
		}
		// A check that the user has cut short is meant to fail.
		if !result.OK() && !result.CutShort {
			r.noteFailedTogether(each.Name)
			return errFailedTogether
		}
		r.record(result)
	}
	return nil
}

func (r *roundRunner) noteFailedTogether(name string) {
	r.owner.recorder.Emit(r.task, event.CheckStopped{Name: name, Reason: "it failed beside other checks, so it runs alone"})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failedTogether = name
}

// runAlone runs the checks that have no result yet, one at a time.
func (r *roundRunner) runAlone(ctx context.Context) error {
	var spared []string
	for _, each := range r.owner.history.quickestToFailFirst(r.checks) {
		if _, ran := r.results[each.Name]; ran {
			continue
		}
		if r.isRefuted() && !r.owner.history.isWorthRunningAfterAFailure(each) {
			spared = append(spared, "`"+each.Name+"`")
			continue
		}
		result, err := r.runOne(ctx, each, r.subject)
		if err != nil {
			return err
		}
		r.record(result)
		if result.OK() && each.Name == r.failedTogether && !r.owner.history.disturbEachOther.Swap(true) {
			r.owner.recorder.Notice(r.task, "The check `"+each.Name+"` failed beside the others and passes alone, so from now on they run one at a time.")
		}
	}
	if len(spared) > 0 {
		r.owner.recorder.Notice(r.task, "A check has failed, so the next claim is the one to run "+phrase.List(spared)+".")
	}
	return nil
}

// isRefuted reports whether a result so far refutes the round's claim.
func (r *roundRunner) isRefuted() bool {
	for _, result := range r.results {
		if r.refutes != nil && r.refutes(result) {
			return true
		}
	}
	return false
}

// runOne runs a check where the user can watch it and cut it short.
func (r *roundRunner) runOne(ctx context.Context, each check.Check, on check.Subject) (check.Result, error) {
	ctx, done := r.owner.running.start(ctx, r.task, each.Name)
	defer done()
	emit := func(body event.Body) { r.owner.recorder.Emit(r.task, body) }
	result, err := r.owner.runner.Run(ctx, each, on, emit)
	if err != nil {
		emit(event.CheckStopped{Name: each.Name, Reason: err.Error()})
		return result, err
	}
	r.owner.history.learn(result)
	return result, nil
}

// record is the only way in which a result gets into the run's state.
func (r *roundRunner) record(result check.Result) {
	result.Output = withoutRoot(result.Output, r.subject.Root)
	result.Baseline = r.baseline
	result.RedBefore = r.owner.isNoWorse(result.CheckFinished)
	r.owner.recorder.Emit(r.task, result.CheckFinished)
	if result.CutShort {
		r.owner.recorder.Notice(r.task, "You cut the check `"+result.Name+"` short, so it has not passed.")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.results[result.Name] = result
}
