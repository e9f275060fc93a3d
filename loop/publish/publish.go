// Package publish makes the remote and GitHub true to a run's state: it pushes, labels,
// comments, closes, reopens, and keeps the pull request. It works from the state and not
// from events, so that whatever one Sync missed, through an outage or a crash, the next
// makes good. It imports loop/event, plan, gitops and config.
package publish

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/event"
	"ralph/plan"
	"ralph/plan/github"
)

// Options are what publishing needs.
type Options struct {
	Repo     *gitops.Repo
	Settings config.Settings
	// GitHub is nil unless the plan is issues or there is to be a pull request.
	GitHub *github.Client
	// Issues are the numbers given with --issue.
	Issues []int
	// Memory is a file in the work tree's git directory that outlasts runs.
	Memory string
	Emit   func(event.Event)
}

// Connect opens the repository that githubRepo names, or else the remote's.
func Connect(repo *gitops.Repo, settings config.Settings) (*github.Client, error) {
	name := settings.GithubRepo
	if name == "" {
		var err error
		if _, name, err = repo.Remote(""); err != nil {
			return nil, fmt.Errorf("%w, or pass --repo OWNER/NAME", err)
		}
	}
	return github.Connect(name)
}

// Filter selects the issues that are the plan.
func (o Options) Filter() github.Filter {
	return github.Filter{Label: o.Settings.GithubLabel, Milestone: o.Settings.GithubMilestone, Assignee: o.Settings.GithubAssignee, Issues: o.Issues}
}

func (o Options) emit(body event.Body) {
	if o.Emit != nil {
		o.Emit(event.Event{Time: time.Now(), Body: body})
	}
}

func (o Options) notice(format string, args ...any) {
	o.emit(event.Notice{Text: fmt.Sprintf(format, args...)})
}

func (o Options) announceWaits() {
	o.GitHub.Waiting = func(wait time.Duration) {
		o.notice("Waiting %s for GitHub's rate limit.", wait.Round(time.Second))
	}
}

// Publisher publishes the runs of one work tree. One goroutine uses it at a time.
type Publisher struct {
	o      Options
	memory *memory
	// looked says that this process has looked for commits that the user pushed.
	looked bool
}

// New returns nil if the options leave nothing to publish.
func New(o Options) (*Publisher, error) {
	pushes := o.Settings.PR || o.Settings.AutoPush && o.Settings.PushStrategy != manual
	switch {
	case o.Settings.PR && !o.Settings.AutoCommit:
		return nil, errors.New("a pull request needs commits: leave out either --pr or --no-commit")
	case o.Settings.PR && o.GitHub == nil:
		return nil, errors.New("a pull request needs a GitHub repository: pass --repo OWNER/NAME")
	case !pushes && o.GitHub == nil:
		return nil, nil
	case pushes && o.Settings.AutoCommit:
		if _, _, err := o.Repo.Remote(""); err != nil {
			return nil, fmt.Errorf("there is nowhere to push: %w", err)
		}
	}
	if o.GitHub != nil {
		o.announceWaits()
	}
	m, err := recall(o.Memory)
	if err != nil {
		return nil, err
	}
	return &Publisher{o: o, memory: m}, nil
}

// Sync makes the remote and GitHub true to the state. With nothing new it sends nothing.
// Given a run that has not started, it only settles the issues that earlier runs left.
func (p *Publisher) Sync(ctx context.Context, s *event.State) error {
	if s.Run.Run == "" {
		if p.o.GitHub == nil {
			return nil
		}
		return errors.Join(p.syncIssues(ctx, s, &branch{ByPull: p.o.Settings.PR}), p.memory.save())
	}
	b := p.memory.branch(s.Run)
	b.ByPull = b.ByPull || p.o.Settings.PR
	if p.o.GitHub != nil && s.Run.Format == string(plan.GitHub) {
		p.noteIssues(s)
	}
	// What is finished must be on disk before anything that can fail or take long.
	if err := p.memory.save(); err != nil {
		return err
	}
	errs := []error{p.push(ctx, s, b)}
	if p.o.GitHub != nil {
		errs = append(errs, p.syncPull(ctx, s, b), p.syncIssues(ctx, s, b))
	}
	if now := (event.Published{Commit: b.Pushed, PullRequest: b.Pull.URL}); now != s.Published && b.Pushed != "" {
		p.o.emit(now)
	}
	return errors.Join(append(errs, p.memory.save())...)
}
