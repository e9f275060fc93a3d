package schedule

import (
	"fmt"
	"slices"
	"strings"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// Verdict is how a run ends that has nothing left to start. It is the one place where a run is declared done:
// every task is done or skipped, the branch has their commits, and each of the named checks is green there.
func Verdict(run *event.State, checks []string) event.RunEnded {
	var faults []string
	for _, status := range []event.Status{event.Failed, event.Blocked, event.Pending, event.Running} {
		if n := run.Count(status); n > 0 {
			faults = append(faults, phrase.Count(n, "task")+" "+string(status))
		}
	}
	for i := range run.Tasks {
		if t := &run.Tasks[i]; t.Status == event.WaitsForYes {
			faults = append(faults, fmt.Sprintf("task %d waits for your yes", t.Number))
		}
	}
	if at := run.Checkout; at.Obstacle != "" {
		faults = append(faults, fmt.Sprintf("the branch lacks the finished work, since %s: %s", at.Obstacle, at.Advice()))
	}
	for _, name := range checks {
		result := slices.IndexFunc(run.Checks, func(c event.CheckFinished) bool { return c.Name == name })
		switch {
		case result < 0:
			faults = append(faults, fmt.Sprintf("the check %q has not run", name))
		case run.Checks[result].CutShort:
			faults = append(faults, fmt.Sprintf("the check %q was cut short", name))
		case run.Checks[result].Shown() == event.CheckRedBefore:
			faults = append(faults, fmt.Sprintf("the check %q is red, and was red before the run", name))
		case !run.Checks[result].OK():
			faults = append(faults, fmt.Sprintf("the check %q is red", name))
		}
	}
	if len(faults) > 0 {
		return event.RunEnded{Exit: event.ExitUnfinished, Reason: strings.Join(faults, ", ")}
	}
	return run.EndingWhenDone()
}
