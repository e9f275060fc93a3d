package proof

import (
	"context"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/testreport"
)

// judge runs one trial as often as it takes to tell what its tests show: once, twice or three times.
func (l *lab) judge(ctx context.Context, t trial) (Evidence, error) {
	without, err := l.run(ctx, t.check, withoutChange)
	if err != nil {
		return Evidence{}, err
	}
	if without.passed && !without.NoTests {
		return t.unproven(), nil
	}
	with, err := l.run(ctx, t.check, withChange)
	if err != nil {
		return Evidence{}, err
	}
	if reason := whyUnfit(with, without); reason != "" {
		return none(reason), nil
	}
	return l.compare(ctx, t, with, without)
}

// compare judges a trial that has failed without the change, and has run to its end with it.
func (l *lab) compare(ctx context.Context, t trial, with, without outcome) (Evidence, error) {
	biting, err := l.notRedBefore(ctx, t, except(without.Failed, with.Failed))
	if err != nil {
		return Evidence{}, err
	}
	if len(biting) > 0 {
		return Evidence{Result: Proven, Tests: biting}, nil
	}
	stillRed, err := l.notRedBefore(ctx, t, with.Failed)
	switch {
	case err != nil:
		return Evidence{}, err
	case len(stillRed) > 0:
		return none(failEitherWay), nil
	case without.DoesNotCompile && !with.compilesNoMoreThan(without):
		return l.judgeCompileFailure(ctx, t)
	default:
		return t.judgeUnnamed(with, without), nil
	}
}

// whyUnfit says why the run with the change cannot show that a test passes, or "" if it can.
// It may be red, as long as it has reached its end and has failed nowhere new.
func whyUnfit(with, without outcome) (reason string) {
	switch {
	case with.NoTests, without.NoTests:
		return noTestRan
	case with.passed:
		return ""
	case !with.Ran, with.DoesNotCompile && len(with.Broken) == 0:
		return cannotRun
	case with.Incomplete, len(except(with.Broken, without.Broken)) > 0:
		return failEitherWay
	case len(except(with.Failed, without.Failed)) > 0 && !without.DoesNotCompile:
		// A runner that stops at its first failure may never have reached the other tests.
		return failEitherWay
	default:
		return ""
	}
}

// compilesNoMoreThan reports whether all that failed to compile in another run has failed in this one too.
func (o outcome) compilesNoMoreThan(other outcome) bool {
	return !o.passed && o.DoesNotCompile && len(except(other.Broken, o.Broken)) == 0
}

// notRedBefore keeps the failures that are due to the task's tests. A test that the task did not write may
// fail because a table or a fixture has changed, or because it was failing all along. Only a run as before the task tells which.
func (l *lab) notRedBefore(ctx context.Context, t trial, failed []string) ([]string, error) {
	if own := t.ownAmong(failed); len(own) > 0 {
		return own, nil
	}
	if len(failed) == 0 {
		return nil, nil
	}
	before, err := l.runControl(ctx, t)
	return except(failed, before.Failed), err
}

// runControl runs a trial's tests as they were before the task, at most once.
func (l *lab) runControl(ctx context.Context, t trial) (outcome, error) {
	if t.control == "" {
		return outcome{passed: true}, nil
	}
	control := t.check
	control.Command = t.control
	key := controlKey{dir: control.Dir, command: control.Command}
	if before, hasRun := l.controls[key]; hasRun {
		return before, nil
	}
	before, err := l.run(ctx, control, beforeTask)
	l.controls[key] = before
	return before, err
}

// judgeCompileFailure makes sure that the earlier code does not merely miss a dependency which the task has dropped.
func (l *lab) judgeCompileFailure(ctx context.Context, t trial) (Evidence, error) {
	losesLines := func(file gitops.Change) bool { return file.Removed > 0 }
	if slices.ContainsFunc(l.work.manifests, losesLines) {
		before, err := l.runControl(ctx, t)
		if err != nil {
			return Evidence{}, err
		}
		if !before.passed && before.DoesNotCompile {
			return none(oldCodeIsBroken), nil
		}
	}
	return Evidence{Result: Proven, DoesNotCompile: true, Tests: paths(t.files)}, nil
}

// judgeUnnamed judges a run that has failed without the change, though none of the task's tests is named for it.
func (t trial) judgeUnnamed(with, without outcome) Evidence {
	switch {
	case !with.passed && (with.DoesNotCompile || !without.Ran):
		return none(failEitherWay)
	case without.Ran, len(without.Failed) > 0:
		// The task's tests have passed. What failed is an older test, or a threshold for coverage.
		return t.unproven()
	case t.isWholeCheck && with.Ran:
		// This runner's output can be read, and there was none. So an earlier step has failed, which may be a linter.
		return none(failsElsewhere)
	default:
		// The tests have crashed or hung, or their runner is not known.
		return Evidence{Result: Proven, DoesNotCompile: t.builds && with.Ran, Tests: paths(t.files)}
	}
}

func (t trial) unproven() Evidence { return Evidence{Result: Unproven, Tests: paths(t.files)} }

// ownAmong keeps the names of those tests that the task has written or rewritten.
func (t trial) ownAmong(names []string) []string {
	titles := changedTitles(t.files)
	var own []string
	for _, name := range names {
		if slices.ContainsFunc(titles, func(title string) bool { return hasTitle(name, title) }) {
			own = append(own, name)
		}
	}
	return own
}

// hasTitle reports whether a runner's name for a test ends in a title, or in one of its subtests or parameters.
func hasTitle(name, title string) bool {
	name = testreport.Separator + name
	title = testreport.Separator + title
	if strings.HasSuffix(name, title) {
		return true
	}
	last := name[strings.LastIndex(name, testreport.Separator):]
	rest, found := strings.CutPrefix(last, title)
	return found && strings.IndexAny(rest, "/[(") == 0
}

// except returns the names that are not among the others.
func except(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
