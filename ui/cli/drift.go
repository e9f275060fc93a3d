package cli

import (
	"fmt"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/proc"
)

// driftReport says how far the base branch has moved.
type driftReport struct {
	Commits int    `json:"commits"` // how many the run lacks
	Tip     string `json:"tip"`
}

// reportWithBase is the status of a run, with how it stands to its base branch.
func reportWithBase(repo *gitops.Repo, found *loop.Found) statusReport {
	report := newStatusReport(found)
	drift := loop.DriftOf(repo, &found.State)
	report.Merged = drift.Merged
	if drift.HasMoved() {
		report.BaseMoved = &driftReport{Commits: drift.Commits, Tip: drift.Tip}
	}
	return report
}

func baseText(report statusReport) string {
	switch {
	case report.Merged:
		return "\nThe run is merged into " + report.BaseBranch + ".\n"
	case report.BaseMoved != nil:
		return "\n" + syncAdvice(loop.Drift{Branch: report.BaseBranch, Commits: report.BaseMoved.Commits}, report.Branch) + "\n"
	}
	return ""
}

func syncAdvice(drift loop.Drift, branch string) string {
	return fmt.Sprintf("%s: `ralph sync%s` brings it up to date.", drift, runFlag(branch))
}

// stepToMerge is the next step of a run that is done, and has a base branch.
func stepToMerge(s *event.State, drift loop.Drift) string {
	switch {
	case drift.Merged:
		return "the run is merged into " + drift.Branch + ", and `ralph clean` removes what it has stored."
	case drift.HasMoved():
		return syncAdvice(drift, s.Run.Branch)
	}
	return fmt.Sprintf("look at the work with `git log -p %s..%s`, and take it with `ralph merge%s`.", proc.Quote(drift.Branch), proc.Quote(s.Run.Branch), runFlag(s.Run.Branch))
}
