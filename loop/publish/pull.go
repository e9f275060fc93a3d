package publish

import (
	"context"
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/plan/github"
)

// syncPull describes only what is pushed: the pull request must not promise to close an issue whose work it lacks.
func (p *Publisher) syncPull(ctx context.Context, s *event.State, b *branch) error {
	if !b.ByPull || b.Pushed != verified(s) {
		return nil
	}
	want := pull{URL: b.Pull.URL, Head: b.Pushed, Digest: digest(Receipt(s)), Draft: s.End == nil || s.End.Exit != event.ExitDone}
	if s.End == nil && b.Pull.Head == b.Pushed && s.Count(event.Done, event.Skipped) == len(s.Tasks) {
		// A finished run that is only opened again does not call its reviewers back.
		want.Draft = b.Pull.Draft
	}
	if want == b.Pull {
		return nil
	}
	err := p.propose(ctx, s, b, want.Draft)
	if err != nil {
		return fmt.Errorf("the pull request of %s is not up to date: %w", b.Name, err)
	}
	want.URL = b.Pull.URL
	b.Pull = want
	return nil
}

func (p *Publisher) propose(ctx context.Context, s *event.State, b *branch, draft bool) error {
	_, remote, err := p.o.Repo.Remote(b.Name)
	if err != nil {
		return err
	}
	client := p.o.GitHub
	head := client.Head(remote, b.Name)
	var open *github.Pull
	if b.Pull.Head == b.Pushed {
		// If someone closed or merged it, only new commits are a reason for another.
		open, err = client.FindPull(ctx, head)
	} else {
		open, err = client.OpenPull(ctx, github.Proposal{Head: head, Base: s.Run.BaseBranch, Title: title(s), Body: Receipt(s), Draft: draft})
	}
	if open == nil {
		return err
	}
	if open.URL != b.Pull.URL {
		b.Pull, b.Fork = pull{URL: open.URL, Draft: open.Draft}, open.FromFork()
		p.o.notice("Pull request: %s", open.URL)
	}
	if body := withReceipt(open.Body, s); body != open.Body {
		if err := client.SetBody(ctx, open, body); err != nil {
			return err
		}
	}
	if draft == b.Pull.Draft {
		// Whoever changed it by hand since then meant to.
		return nil
	}
	if err = client.SetDraft(ctx, open, draft); draft && github.Refused(err) {
		p.o.notice("The pull request cannot be a draft, though the run is not finished. %v", err)
		return nil
	}
	return err
}

func title(s *event.State) string {
	var titles []string
	for i := range s.Tasks {
		if t := &s.Tasks[i]; t.StepOf == "" && (t.Iteration > 0 || !t.Marked && !t.Dropped) {
			titles = append(titles, t.Title)
		}
	}
	if len(titles) != 1 {
		titles = []string{"Ralph: " + s.Run.Plan}
	}
	// A squash merge makes the title a commit's subject, where "fixes #1" takes effect.
	return unlink(oneLine(titles[0], 120))
}

// withReceipt renews the receipt in a description, and keeps what people wrote around it.
func withReceipt(body string, s *event.State) string {
	before, rest, found := strings.Cut(body, receiptStart)
	_, after, _ := strings.Cut(rest, receiptEnd)
	if !found && body != "" {
		before += "\n\n"
	}
	return before + receipt(s, min(receiptBudget, github.BodyLimit-len(before)-len(after))) + after
}
