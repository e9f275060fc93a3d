package loop

import (
	"context"
	"slices"

	"ralph/loop/journal"
	"ralph/loop/publish"
)

// FoundFeedback is what a look at the current branch's pull request has found.
type FoundFeedback struct {
	// Source is nil if there is no feedback to work on.
	Source *journal.Source
	// Notices say what was left out, if there is no Source. Otherwise the run says so.
	Notices []string
	// Settled is set if there is a pull request, and nothing on it to work on.
	Settled *Finished
}

// FindFeedback finds out whether a start with --pr is to work on the review threads and failed checks of the current
// branch's pull request. A plan that has work left goes first. named is the plan of the command line, or nil.
func FindFeedback(ctx context.Context, o Options, named *journal.Source) (FoundFeedback, error) {
	branch := o.Repo.CurrentBranch()
	wantsAnotherBranch := o.Redo || o.Base != "" || o.Settings.Branch != "" && o.Settings.Branch != branch
	if !o.Settings.PR || o.Run != "" || branch == "" || wantsAnotherBranch {
		return FoundFeedback{}, nil
	}
	protected, err := o.Repo.Protected()
	if err != nil || slices.Contains(protected, branch) || planGoesFirst(ctx, o, named, branch) {
		return FoundFeedback{}, err
	}
	source := journal.Source{Feedback: journal.Feedback{Repo: o.Settings.GithubRepo, Branch: branch}}
	options, err := publishOptions(o, source, true)
	if err != nil {
		return FoundFeedback{}, err
	}
	// This goes by GitHub alone, so that a fix whose answer a crash has held up still counts as work.
	feedback, err := options.Tracker.List(ctx)
	if err != nil {
		return FoundFeedback{}, err
	}
	switch {
	case feedback.OpenTasks() > 0:
		return FoundFeedback{Source: &source}, nil
	case feedback.Name == publish.NoPull:
		return FoundFeedback{}, nil
	}
	settled := &Finished{"the pull request of " + branch + " has no unanswered review thread and no failed check"}
	return FoundFeedback{Notices: feedback.Notices, Settled: settled}, nil
}

// planGoesFirst is false only if the branch's plan is done, or if there is none.
func planGoesFirst(ctx context.Context, o Options, named *journal.Source, branch string) bool {
	if named == nil {
		source, isUnfinished := Unfinished(o.Repo)
		return isUnfinished && source.Feedback.Branch == ""
	}
	o.Source = *named
	chosen, err := chooseRun(ctx, o)
	// The start itself reports an error.
	return err != nil || chosen.finished == nil || chosen.resumes && chosen.stored.Branch != branch
}
