// Package proof finds out whether a task's tests bite: whether they fail on the code as it was before the task.
// It owns which files are taken back, which commands run only the changed tests, and what their results mean.
// The caller owns the work tree. It imports gitops, loop/check, loop/proc, loop/testreport and its own testfile.
package proof

import (
	"context"
	"errors"
	"io"
	"slices"

	"ralph/gitops"
	"ralph/loop/check"
)

// Result says what a task's tests show.
type Result string

// The results of a proof.
const (
	// Proven tests fail without the change, and pass with it.
	Proven Result = "proven"
	// Unproven tests pass without the change too.
	Unproven Result = "unproven"
	// None means that there was nothing to prove, or no way to tell.
	None Result = "none"
)

// Evidence is a result, and what it rests on.
type Evidence struct {
	Result Result
	// DoesNotCompile says, with Proven, that without the change the tests only fail to compile or import, which shows less.
	DoesNotCompile bool
	// Tests are, with Proven, those that fail without the change, or their files if the runner names none.
	// With Unproven they are the test files that ran.
	Tests []string
	// Reason says, with None, why: a short clause for people.
	Reason string
}

// Bench is a work tree that holds the task's work, with dependencies installed.
type Bench interface {
	Root() string
	// TakeBack makes these files as they were before the task, and removes those that are new.
	TakeBack(paths []string) error
	// Restore undoes TakeBack. It is called between any two calls of that.
	Restore() error
	// Run returns an error only if the context has ended. A timeout is a failure.
	Run(ctx context.Context, c check.Check, out io.Writer) (passed bool, err error)
}

// Change is a task's work.
type Change struct {
	Files []gitops.Change
	// Before returns a file's text before the task, or "" if it is new.
	Before func(path string) (string, error)
	// Checks are the run's checks, which show how the project runs its tests.
	Checks []check.Check
}

// The reasons for None.
const (
	noTestFile       = "no test file was added or changed"
	noTestChanged    = "no test was added or changed"
	onlyTests        = "nothing but tests changed"
	onlyDependencies = "nothing but tests and project settings changed"
	noRunner         = "no check runs the changed tests"
	cannotRun        = "the tests could not be run"
	noTestRan        = "none of the changed tests ran"
	failEitherWay    = "the tests fail with the change too"
	failsElsewhere   = "without the change the check fails before it reaches the tests"
	oldCodeIsBroken  = "the earlier code does not build with the new dependencies"
)

func none(reason string) Evidence { return Evidence{Result: None, Reason: reason} }

// Applies reports whether there may be something to prove, and if not, why. It looks at names only.
func Applies(files []gitops.Change) (yes bool, reason string) {
	sorted := sortFiles(files)
	switch {
	case len(sorted.changedTests) == 0:
		return false, noTestFile
	case len(sorted.code) > 0:
		return true, ""
	case len(sorted.manifests) > 0:
		return false, onlyDependencies
	default:
		return false, onlyTests
	}
}

// Prove runs the changed tests without the change, and if they fail, with it. It leaves the bench restored,
// but what the tests have built there, in files that git ignores, may be from the earlier code.
func Prove(ctx context.Context, change Change, bench Bench) (evidence Evidence, err error) {
	if yes, reason := Applies(change.Files); !yes {
		return none(reason), nil
	}
	w, err := readWork(change, bench.Root())
	if err != nil {
		return Evidence{}, err
	}
	l := &lab{bench: bench, work: w, controls: map[controlKey]outcome{}}
	defer func() { err = errors.Join(err, l.show(withChange)) }()
	return l.prove(ctx)
}

// prove tries the commands that run only the changed tests, and then whole checks for what those have left open.
func (l *lab) prove(ctx context.Context) (Evidence, error) {
	// The commands are planned first, while the tree still holds the whole change.
	trials, leftOver := l.work.narrowTrials()
	if len(trials) == 0 && len(leftOver) == 0 {
		return none(noTestChanged), nil
	}
	var findings []Evidence
	var maybeNotRun []string
	for _, t := range trials {
		finding, err := l.judge(ctx, t)
		if err != nil {
			return Evidence{}, err
		}
		findings = append(findings, finding)
		// A command that Ralph has put together may lack something that the project's own has.
		switch finding.Reason {
		case cannotRun:
			leftOver = append(leftOver, t.files...)
		case noTestRan, failEitherWay:
			leftOver = append(leftOver, t.files...)
			maybeNotRun = append(maybeNotRun, paths(t.files)...)
		}
	}
	for _, t := range l.work.checkTrials(leftOver) {
		if strongest(findings).Result == Proven {
			break
		}
		finding, err := l.judge(ctx, t)
		if err != nil {
			return Evidence{}, err
		}
		if finding.Result == Unproven {
			// A check that passes says nothing of tests that are skipped or red when they run alone: it may leave them out.
			finding.Tests = except(finding.Tests, maybeNotRun)
		}
		findings = append(findings, finding)
	}
	return strongest(findings), nil
}

// strongest joins the findings that show the most.
func strongest(findings []Evidence) Evidence {
	for _, joined := range []Evidence{{Result: Proven}, {Result: Proven, DoesNotCompile: true}, {Result: Unproven}} {
		for _, finding := range findings {
			if finding.Result == joined.Result && finding.DoesNotCompile == joined.DoesNotCompile {
				joined.Tests = append(joined.Tests, finding.Tests...)
			}
		}
		if len(joined.Tests) > 0 {
			slices.Sort(joined.Tests)
			joined.Tests = slices.Compact(joined.Tests)
			return joined
		}
	}
	if len(findings) == 0 {
		return none(noRunner)
	}
	return findings[0]
}
