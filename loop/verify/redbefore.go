package verify

import (
	"slices"

	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
)

// A check that was red before the run must not be held against a task, unless the task has made it worse.
// Where its output names the tests that fail, Ralph tells that by itself. Otherwise the reviewer has to.

// stillRed is what the reviewer is told of a check that failed before the run, and fails now.
type stillRed struct {
	Name, Before, Now string
	// Compared says that no test fails now which did not before.
	Compared bool
}

// redBefore is how a check failed on the branch. Its Output is "" if it was not red before the run.
func (c *Checks) redBefore(name string) event.CheckFinished {
	return recorder.Read(c.recorder, func(s *event.State) event.CheckFinished {
		return event.CheckFinished{Output: s.Red[name], TestReport: s.RedTests[name]}
	})
}

// isNoWorse reports whether a check has failed as it did before the run, as far as its output tells.
func (c *Checks) isNoWorse(now event.CheckFinished) bool {
	return !now.OK() && !now.CutShort && (now.Baseline || c.redBefore(now.Name).Output != "" && c.howItIsWorse(now) == "")
}

// howItIsWorse is a clause to follow "The check failed", or "" unless the check is known to be worse than before the run.
func (c *Checks) howItIsWorse(now event.CheckFinished) string {
	before := c.redBefore(now.Name)
	// A build that failed has hidden the tests that would have failed too.
	if len(before.FailedTests) == 0 || before.DoesNotBuild {
		return ""
	}
	if now.DoesNotBuild {
		return ". It was red before the run too, but then it did build"
	}
	var broken []string
	for _, test := range now.FailedTests {
		// The state has the names as events carry them.
		if !slices.Contains(before.FailedTests, c.recorder.Mask(test)) {
			broken = append(broken, test)
		}
	}
	if len(broken) == 0 {
		return ""
	}
	return ". It was red before the run too, but not over " + phrase.List(broken)
}

// mayStayRed reports whether a task can be done while a check that was red before the run still is.
// That takes a reviewer, to see that it was not the task to mend it.
func (v *Verifier) mayStayRed(task string, c check.Check) bool {
	isGate := slices.ContainsFunc(v.Recorder.Task(task).Gates, c.Named)
	return v.Reviewer != nil && !isGate && v.Checks.redBefore(c.Name).Output != ""
}

func (v *Verifier) describeStillRed(now event.CheckFinished) stillRed {
	before := v.Checks.redBefore(now.Name)
	compared := len(before.FailedTests) > 0 && !before.DoesNotBuild && len(now.FailedTests) > 0
	return stillRed{Name: now.Name, Before: before.Output, Now: v.Secrets.CleanCode(now.Output), Compared: compared}
}
