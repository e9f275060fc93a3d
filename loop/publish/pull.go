package publish

import (
	"context"
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/tracker"
	"ralph/plan/github"
)

// syncPull describes only what is pushed: the pull request must not promise to close an issue whose work it lacks.
func (p *Publisher) syncPull(ctx context.Context, s *event.State, b *branch) error {
	if !b.ByPull || b.Pushed != verifiedCommit(s) {
		return nil
	}
	// The pull request describes the run that opened it, and keeps that run's Closes lines.
	if feedback, answers := p.tracker.(*Feedback); answers {
		return feedback.locate(ctx, b)
	}
	want := pull{URL: b.Pull.URL, Head: b.Pushed, Digest: tracker.Digest(Receipt(s)), Draft: shouldBeDraft(s, b)}
	if want == b.Pull {
		return nil
	}
	if err := p.updatePull(ctx, s, b, want.Draft); err != nil {
		return fmt.Errorf("the pull request of %s is not up to date: %w", b.Name, err)
	}
	want.URL = b.Pull.URL
	b.Pull = want
	return nil
}

func shouldBeDraft(s *event.State, b *branch) bool {
	if s.End != nil {
		return s.End.Exit != event.ExitDone
	}
	// A finished run that is only opened again does not call its reviewers back.
	if b.Pull.Head == b.Pushed && s.Count(event.Done, event.Skipped) == len(s.Tasks) {
		return b.Pull.Draft
	}
	return true
}

func (p *Publisher) updatePull(ctx context.Context, s *event.State, b *branch, draft bool) error {
	open, err := p.findOrOpenPull(ctx, s, b, draft)
	if err != nil || open == nil {
		return err
	}
	if open.URL != b.Pull.URL {
		b.Pull = pull{URL: open.URL, Draft: open.Draft}
		b.Fork = open.FromFork()
		p.options.notice("Pull request: %s", open.URL)
	}
	if !open.ClosesIssues() && !b.OffDefault && runsIssues(s) {
		p.options.notice("GitHub closes no issue on a merge into %s, which is not the default branch, so Ralph closes each once its work is pushed.", open.Base.Ref)
	}
	b.OffDefault = !open.ClosesIssues()
	if body := withReceipt(open.Body, s); body != open.Body {
		if err := p.options.GitHub.SetBody(ctx, open, body); err != nil {
			return err
		}
	}
	// If Ralph wants what it wanted last time, a change by hand since then stands.
	if draft == b.Pull.Draft {
		return nil
	}
	err = p.options.GitHub.SetDraft(ctx, open, draft)
	if draft && github.Refused(err) {
		p.options.notice("The pull request cannot be a draft, though the run is not finished. %v", err)
		return nil
	}
	return err
}

// findOrOpenPull returns nil if the branch has no open pull request and needs none.
func (p *Publisher) findOrOpenPull(ctx context.Context, s *event.State, b *branch, draft bool) (*github.Pull, error) {
	_, remote, err := p.options.Repo.Remote(b.Name)
	if err != nil {
		return nil, err
	}
	head := p.options.GitHub.Head(remote, b.Name)
	// If someone closed or merged it, only new commits are a reason for another.
	if b.Pull.Head == b.Pushed {
		return p.options.GitHub.FindPull(ctx, head)
	}
	proposal := github.Proposal{Head: head, Base: s.Run.BaseBranch, Title: pullTitle(s), Body: Receipt(s), Draft: draft}
	return p.options.GitHub.OpenPull(ctx, proposal)
}

// pullTitle is the title of the run's only task, or else the plan's name.
func pullTitle(s *event.State) string {
	const maxTitleSize = 120
	var titles []string
	for i := range s.Tasks {
		t := &s.Tasks[i]
		belongsToRun := t.Iteration > 0 || !t.Marked && !t.Dropped
		if t.StepOf == "" && belongsToRun {
			titles = append(titles, t.Title)
		}
	}
	title := "Ralph: " + s.Run.Plan
	if len(titles) == 1 {
		title = titles[0]
	}
	// A squash merge makes the title a commit's subject, where "fixes #1" takes effect.
	return breakLinks(oneLine(title, maxTitleSize))
}

// withReceipt renews the receipt in a description, and keeps what people wrote around it.
func withReceipt(body string, s *event.State) string {
	before, rest, found := strings.Cut(body, receiptStart)
	_, after, _ := strings.Cut(rest, receiptEnd)
	if !found && body != "" {
		before += "\n\n"
	}
	budget := min(receiptBudget, github.BodyLimit-len(before)-len(after))
	return before + receiptWithin(s, budget) + after
}
