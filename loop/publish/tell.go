package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"ralph/loop/event"
	"ralph/plan/github"
)

// syncIssues tells GitHub how the issues stand. It also settles what earlier runs
// left: a label after a crash, or an issue whose work has since been pushed.
func (p *Publisher) syncIssues(ctx context.Context, s *event.State, b *branch) error {
	issues := p.memory.Issues[p.options.GitHub.Name()]
	p.recordPushes(issues, s, b)
	busy := busyIssues(s)
	var errs []error
	for _, number := range slices.Sorted(maps.Keys(issues)) {
		is := issues[number]
		isAnotherRuns := is.Run != s.Run.Run && p.options.IsLive != nil && p.options.IsLive(is.Run)
		if is.Gone || isAnotherRuns {
			continue
		}
		err := p.syncIssue(ctx, number, is, busy[strconv.Itoa(number)], b.ByPull)
		if err == nil {
			continue
		}
		if github.Gone(err) {
			is.Gone = true
			p.options.notice("Issue #%d was deleted or transferred, so Ralph no longer reports on it.", number)
			continue
		}
		errs = append(errs, fmt.Errorf("issue #%d is not up to date: %w", number, err))
		// After an outage or a rate limit, the other issues would fail too.
		if !github.Refused(err) {
			break
		}
	}
	return errors.Join(errs...)
}

// recordPushes notes which finished issues have their work on the remote. Asking git
// what the user has pushed is slow, so that is done only at the start and the end.
func (p *Publisher) recordPushes(issues map[int]*issue, s *event.State, b *branch) {
	asksGit := !p.lookedForUserPushes || s.End != nil
	p.lookedForUserPushes = true
	for _, is := range issues {
		if is.Gone || is.Outcome != finished || is.Pushed || is.Commit == "" {
			continue
		}
		if is.Run == s.Run.Run && b.Pushed == verifiedCommit(s) {
			is.Pushed = true
		} else if asksGit {
			is.Pushed = p.onRemote(is.Commit)
		}
	}
}

// syncIssue brings the label, the comment and the state of one issue up to date.
func (p *Publisher) syncIssue(ctx context.Context, number int, is *issue, busy, byPull bool) error {
	b := p.memory.Runs[is.Run]
	// A pull request closes its issues when it is merged. One that Ralph has closed stays closed.
	leftToPull := (byPull || b.ByPull) && is.Closed == no
	closed := is.Outcome == finished && is.Pushed && !leftToPull
	steps := []func() error{
		func() error { return p.syncLabel(ctx, number, is, busy) },
		func() error { return p.syncComment(ctx, number, is, b) },
		func() error { return p.syncClosed(ctx, number, is, closed) },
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
	if refusal == nil && is.Closed == yes {
		is.Details = ""
	}
	return refusal
}

func (p *Publisher) syncLabel(ctx context.Context, number int, is *issue, busy bool) error {
	return p.memory.syncFact(&is.Label, busy, func() error {
		return p.options.GitHub.SetInProgress(ctx, number, busy)
	})
}

func (p *Publisher) syncClosed(ctx context.Context, number int, is *issue, closed bool) error {
	return p.memory.syncFact(&is.Closed, closed, func() error {
		if err := p.options.GitHub.SetClosed(ctx, number, closed); err != nil {
			return err
		}
		if closed {
			p.options.notice("Closed issue #%d.", number)
		} else {
			p.options.notice("Reopened issue #%d.", number)
		}
		return nil
	})
}

func (p *Publisher) syncComment(ctx context.Context, number int, is *issue, b *branch) error {
	// The details are forgotten once an issue is closed, and its comment is final then.
	if is.Outcome == "" || is.Outcome == finished && is.Details == "" {
		return nil
	}
	text := headline(is, b) + "\n\n" + is.Details
	if digest(text) == is.Digest {
		return nil
	}
	id, err := p.options.GitHub.Report(ctx, number, is.Comment, text)
	if err != nil {
		return err
	}
	is.Comment = id
	is.Digest = digest(text)
	return nil
}

// headline is the first line of Ralph's comment.
func headline(is *issue, b *branch) string {
	const done = "✅ Ralph finished this issue"
	switch {
	case is.Outcome == failed:
		return "❌ Ralph could not finish this issue."
	case is.Outcome == undone:
		return "↩️ Ralph's work on this issue was rolled back."
	case is.Commit == "":
		return done + ". The work is not committed yet."
	case !is.Pushed:
		return fmt.Sprintf("%s on %s, which is not pushed yet.", done, asCode(b.Name))
	case b.Pull.URL != "":
		return fmt.Sprintf("%s. The work is in %s.", done, b.Pull.URL)
	}
	return fmt.Sprintf("%s. The work is on %s, at %s.", done, asCode(b.Name), is.Commit)
}
