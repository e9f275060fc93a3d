package publish

import (
	"context"
	"fmt"
	"strconv"

	"ralph/loop/tracker"
	"ralph/plan/github"
)

// issueTracker is the tracker that a repository's issues are. Its List is in issues_list.go.
type issueTracker struct{ options Options }

func (t issueTracker) Name() string { return t.options.GitHub.Name() }

// Tell brings the label, the comment and the state of one issue up to date.
func (t issueTracker) Tell(ctx context.Context, news tracker.News, told *tracker.Told) error {
	number, err := strconv.Atoi(news.ID)
	if err != nil {
		return tracker.Refuse(fmt.Errorf("%q is not the number of an issue", news.ID))
	}
	err = t.syncIssue(ctx, number, news, told)
	if github.Gone(err) {
		told.Gone = true
		t.options.notice("Issue #%d was deleted or transferred, so Ralph no longer reports on it.", number)
		return nil
	}
	if err != nil {
		return refusalIfRefused(fmt.Errorf("issue #%d is not up to date: %w", number, err))
	}
	return nil
}

// refusalIfRefused tells GitHub's no to one request from an outage.
func refusalIfRefused(err error) error {
	if github.Refused(err) {
		return tracker.Refuse(err)
	}
	return err
}

func (t issueTracker) syncIssue(ctx context.Context, number int, news tracker.News, told *tracker.Told) error {
	// A pull request closes its issues when it is merged. One that Ralph has closed stays closed.
	leftToPull := news.PullCloses && told.Closed == tracker.No
	closed := news.Outcome == tracker.Done && news.Pushed && !leftToPull
	steps := []func() error{
		func() error { return t.syncLabel(ctx, number, told, news.Busy) },
		func() error { return t.syncComment(ctx, number, told, news) },
		func() error { return t.syncClosed(ctx, number, told, closed) },
	}
	// A locked conversation refuses the comment, which must not keep the issue open.
	var refusal error
	for _, step := range steps {
		err := step()
		if github.Refused(err) {
			refusal = err
		} else if err != nil {
			return err
		}
	}
	return refusal
}

func (t issueTracker) syncLabel(ctx context.Context, number int, told *tracker.Told, busy bool) error {
	return told.Sync(&told.Label, busy, func() error {
		return t.options.GitHub.SetInProgress(ctx, number, busy)
	})
}

func (t issueTracker) syncClosed(ctx context.Context, number int, told *tracker.Told, closed bool) error {
	return told.Sync(&told.Closed, closed, func() error {
		if err := t.options.GitHub.SetClosed(ctx, number, closed); err != nil {
			return err
		}
		if closed {
			t.options.notice("Closed issue #%d.", number)
		} else {
			t.options.notice("Reopened issue #%d.", number)
		}
		return nil
	})
}

func (t issueTracker) syncComment(ctx context.Context, number int, told *tracker.Told, news tracker.News) error {
	// The details are forgotten once an issue is closed, and its comment is final then.
	if news.Outcome == "" || news.Outcome == tracker.Done && news.Details == "" {
		return nil
	}
	text := headline(news) + "\n\n" + news.Details
	if tracker.Digest(text) == told.Digest {
		return nil
	}
	id, err := t.options.GitHub.Report(ctx, number, told.Comment, text)
	if err != nil {
		return err
	}
	told.Comment = id
	told.Digest = tracker.Digest(text)
	return nil
}

// headline is the first line of Ralph's comment.
func headline(news tracker.News) string {
	const done = "✅ Ralph finished this issue"
	switch {
	case news.Outcome == tracker.Failed:
		return "❌ Ralph could not finish this issue."
	case news.Outcome == tracker.Reopened:
		return "↩️ Ralph's work on this issue was rolled back."
	case news.Commit == "":
		return done + ". The work is not committed yet."
	case !news.Pushed:
		return fmt.Sprintf("%s on %s, which is not pushed yet.", done, asCode(news.Branch))
	case news.PullURL != "":
		return fmt.Sprintf("%s. The work is in %s.", done, news.PullURL)
	}
	return fmt.Sprintf("%s. The work is on %s, at %s.", done, asCode(news.Branch), news.Commit)
}
