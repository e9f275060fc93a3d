package publish

import (
	"context"
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/tracker"
	"ralph/plan"
	"ralph/plan/github"
)

// Feedback is the tracker whose tasks are the unresolved review threads and the failed checks of a branch's pull request.
type Feedback struct {
	Repo   *gitops.Repo
	GitHub *github.Client
	Branch string
}

// NoPull is the name of the empty plan that a branch without an open pull request has.
const NoPull = "no pull request"

// Name implements tracker.Tracker.
func (f *Feedback) Name() string { return f.GitHub.Name() + " feedback on " + f.Branch }

// findPull returns nil if the branch has no open pull request.
func (f *Feedback) findPull(ctx context.Context) (*github.Pull, error) {
	_, remote, err := f.Repo.Remote(f.Branch)
	if err != nil {
		return nil, err
	}
	return f.GitHub.FindPull(ctx, f.GitHub.Head(remote, f.Branch))
}

// locate notes the pull request's address, once.
func (f *Feedback) locate(ctx context.Context, b *branch) error {
	if b.Pull.URL != "" {
		return nil
	}
	open, err := f.findPull(ctx)
	if open != nil {
		b.Pull.URL = open.URL
	}
	return err
}

// List implements tracker.Tracker.
func (f *Feedback) List(ctx context.Context) (*plan.Plan, error) {
	open, err := f.findPull(ctx)
	if err != nil {
		return nil, err
	}
	if open == nil {
		return &plan.Plan{Format: plan.Feedback, Name: NoPull, Branch: f.Branch}, nil
	}
	tasks, notices, err := f.tasksOf(ctx, open)
	if err != nil {
		return nil, err
	}
	listed, err := plan.Assemble(plan.Feedback, fmt.Sprint("feedback on pull request ", open.Number), tasks)
	if err != nil {
		return nil, err
	}
	// Ralph never forces a push, so fixes that are made on an older commit could not be delivered.
	if listed.OpenTasks() > 0 && !f.Repo.IsAncestor(open.Head.SHA, f.Repo.Tip(f.Branch)) {
		return nil, fmt.Errorf("%s has commits that %s lacks here: run `git pull`, and then Ralph again", open.URL, f.Branch)
	}
	listed.Branch = f.Branch
	listed.Notices = notices
	return listed, nil
}

func (f *Feedback) tasksOf(ctx context.Context, open *github.Pull) (tasks []plan.Task, notices []string, err error) {
	threads, hasStrangers, err := f.GitHub.Threads(ctx, open)
	if err != nil {
		return nil, nil, err
	}
	for _, thread := range threads {
		tasks = append(tasks, threadTask(open.Number, thread))
	}
	if hasStrangers {
		notices = append(notices, "Review comments by people without write access are left out.")
	}
	if f.GitHub.AccessIsHidden() {
		notices = append(notices, github.HiddenAccessNotice)
	}
	runs, runsErr := f.GitHub.FailedCheckRuns(ctx, open.Head.SHA)
	statuses, statusesErr := f.GitHub.FailedStatuses(ctx, open.Head.SHA)
	for _, err := range []error{runsErr, statusesErr} {
		if err != nil && !github.Refused(err) {
			return nil, nil, err
		}
	}
	if runsErr != nil || statusesErr != nil {
		notices = append(notices, "A failed check may be missing: give the token read access to checks and commit statuses.")
	}
	return append(tasks, checkTasks(open.Head.SHA, slices.Concat(runs, statuses))...), notices, nil
}

// Tell implements tracker.Tracker. A thread hears of a fix only once that is pushed, and a check is answered by the push itself.
func (f *Feedback) Tell(ctx context.Context, news tracker.News, told *tracker.Told) error {
	answer, isThread := answerFor(news.ID)
	if !isThread || news.Outcome == tracker.Done && !news.Pushed {
		return nil
	}
	return told.SendChanges(news, func(outcome tracker.Outcome) error {
		answer.Outcome = outcome.Word()
		answer.Text = answerText(outcome, news)
		if err := f.GitHub.Answer(ctx, answer); err != nil {
			return refusalIfRefused(fmt.Errorf("a review thread of pull request %d is not answered: %w", answer.Pull, err))
		}
		return nil
	})
}

func answerText(outcome tracker.Outcome, news tracker.News) string {
	switch outcome {
	case tracker.Done:
		return fmt.Sprintf("✅ Ralph has worked on this, and pushed %s.\n\n%s", news.Commit, summaryItem(news.Note))
	case tracker.Failed:
		return "❌ Ralph could not do this.\n\n" + labelledLine("Reason", news.Note)
	default:
		return "↩️ Ralph's work on this was rolled back."
	}
}
