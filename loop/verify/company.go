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

// sitting is one round while its checks run. First the analyses run beside the other checks. If anything fails
// there, it may have been disturbed, or have needed an earlier check's output. So whatever has not passed then runs alone.
type sitting struct {
	round
	all     *Checks
	subject check.Subject

	mu      sync.Mutex
	results map[string]check.Result // by name
	// suspect is the check that has failed in company, or "".
	suspect string
}

// errFailedInCompany stops the other checks.
var errFailedInCompany = errors.New("a check has failed beside others")

// run returns the results in the order of the round's checks.
func (s *sitting) run(ctx context.Context) ([]check.Result, error) {
	err := s.runInCompany(ctx)
	if err == nil || errors.Is(err, errFailedInCompany) {
		err = s.runAlone(ctx)
	}
	var results []check.Result
	for _, each := range s.checks {
		if result, ran := s.results[each.Name]; ran {
			results = append(results, result)
		}
	}
	return results, err
}

// runInCompany does nothing unless there is time to be gained.
func (s *sitting) runInCompany(ctx context.Context) error {
	analyses := slices.DeleteFunc(s.all.habits.quickestToFailFirst(s.checks), func(c check.Check) bool { return c.Kind != check.Analysis })
	if len(analyses) == 0 || len(s.checks) == 1 || !s.mayKeepCompany() {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(s.checks), func(c check.Check) bool { return c.Kind == check.Analysis })
	company, ctx := errgroup.WithContext(ctx)
	// Analysers are hungry for memory, and a monorepo may have dozens.
	const fewest = 3
	company.SetLimit(max(runtime.NumCPU()/2, fewest))
	company.Go(func() error { return s.runBeside(ctx, others...) })
	for _, each := range analyses {
		company.Go(func() error { return s.runBeside(ctx, each) })
	}
	return company.Wait()
}

// mayKeepCompany is false if a failure is to be expected, since that check would have to run twice.
func (s *sitting) mayKeepCompany() bool {
	isRed := func(c check.Check) bool { return s.all.redBefore(c.Name).Output != "" }
	return !s.all.habits.disturbEachOther.Load() && !slices.ContainsFunc(s.checks, isRed)
}

// runBeside runs checks one after another while others are running too.
func (s *sitting) runBeside(ctx context.Context, checks ...check.Check) error {
	subject := s.subject
	subject.InCompany = true
	for _, each := range checks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		result, err := s.runOne(ctx, each, subject)
		if err != nil {
			return err
		}
		// A check that the user has cut short is meant to fail.
		if !result.OK() && !result.CutShort {
			s.noteSuspect(each.Name)
			return errFailedInCompany
		}
		s.record(result)
	}
	return nil
}

func (s *sitting) noteSuspect(name string) {
	s.all.recorder.Emit(s.task, event.CheckStopped{Name: name, Reason: "it failed beside other checks, so it runs alone"})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.suspect = name
}

// runAlone runs the checks that have no result yet, one at a time.
func (s *sitting) runAlone(ctx context.Context) error {
	var spared []string
	for _, each := range s.all.habits.quickestToFailFirst(s.checks) {
		if _, ran := s.results[each.Name]; ran {
			continue
		}
		if s.isLost() && !s.all.habits.isWorthRunningAfterAFailure(each) {
			spared = append(spared, "`"+each.Name+"`")
			continue
		}
		result, err := s.runOne(ctx, each, s.subject)
		if err != nil {
			return err
		}
		s.record(result)
		if result.OK() && each.Name == s.suspect && !s.all.habits.disturbEachOther.Swap(true) {
			s.all.recorder.Notice(s.task, "The check `"+each.Name+"` failed beside the others and passes alone, so from now on they run one at a time.")
		}
	}
	if len(spared) > 0 {
		s.all.recorder.Notice(s.task, "A check has failed, so the next claim is the one to run "+phrase.List(spared)+".")
	}
	return nil
}

// isLost reports whether a result so far refutes the round's claim.
func (s *sitting) isLost() bool {
	for _, result := range s.results {
		if s.refutes != nil && s.refutes(result) {
			return true
		}
	}
	return false
}

// runOne runs a check where the user can watch it and cut it short.
func (s *sitting) runOne(ctx context.Context, each check.Check, on check.Subject) (check.Result, error) {
	ctx, done := s.all.running.start(ctx, s.task, each.Name)
	defer done()
	emit := func(body event.Body) { s.all.recorder.Emit(s.task, body) }
	result, err := s.all.runner.Run(ctx, each, on, emit)
	if err != nil {
		emit(event.CheckStopped{Name: each.Name, Reason: err.Error()})
		return result, err
	}
	s.all.habits.learn(result)
	return result, nil
}

// record is the only way in which a result gets into the run's state.
func (s *sitting) record(result check.Result) {
	result.Output = withoutRoot(result.Output, s.subject.Root)
	result.Baseline = s.baseline
	result.RedBefore = s.all.isNoWorse(result.CheckFinished)
	s.all.recorder.Emit(s.task, result.CheckFinished)
	if result.CutShort {
		s.all.recorder.Notice(s.task, "You cut the check `"+result.Name+"` short, so it has not passed.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.results[result.Name] = result
}
