// Package publish makes the remote, GitHub and the run's tracker true to a run's state: it pushes, labels,
// comments, closes, reopens, and keeps the pull request. It works from the state and not
// from events, so that whatever one Sync missed, through an outage or a crash, the next
// makes good. It imports loop/event, loop/phrase, loop/tracker, plan, plan/github, gitops and config.
package publish

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/tracker"
	"ralph/plan/github"
)

// Options are what publishing needs.
type Options struct {
	Repo     *gitops.Repo
	Settings config.Settings
	// GitHub is nil unless the plan is issues or there is to be a pull request.
	GitHub *github.Client
	// Tracker has the run's tasks. If it is nil and GitHub is not, the tracker is the repository's issues.
	Tracker tracker.Tracker
	// Issues are the numbers given with --issue.
	Issues []int
	// Memory is a file in the work tree's git directory that outlasts runs.
	Memory string
	// IsLive reports whether a process has the run with that id. It may be nil if no other run can be live.
	IsLive func(run string) bool
	Emit   func(event.Event)
}

// Connect opens the repository that githubRepo names, or else the remote's.
func Connect(repo *gitops.Repo, settings config.Settings) (*github.Client, error) {
	if settings.GithubRepo != "" {
		return github.Connect(settings.GithubRepo)
	}
	_, address, err := repo.Remote("")
	if err != nil {
		return nil, fmt.Errorf("%w, or pass --repo OWNER/NAME", err)
	}
	return github.Connect(address)
}

// Filter selects the issues that are the plan.
func (o Options) Filter() github.Filter {
	return github.Filter{Label: o.Settings.GithubLabel, Milestone: o.Settings.GithubMilestone, Assignee: o.Settings.GithubAssignee, Issues: o.Issues}
}

// planKey tells the issues of one filter from those of another. Any other tracker has only one plan.
func (o Options) planKey() string {
	if o.Tracker != nil {
		return ""
	}
	return o.GitHub.Key(o.Filter())
}

// tracker is nil if there is none. A plan in a file has the issues, so that it settles what earlier runs left there.
func (o Options) tracker() tracker.Tracker {
	if o.Tracker == nil && o.GitHub != nil {
		return issueTracker{o}
	}
	return o.Tracker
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
	options Options
	tracker tracker.Tracker
	memory  *memory
	// lookedForUserPushes says that this process has asked git which commits the user pushed.
	lookedForUserPushes bool
}

// New returns nil if the options leave nothing to publish.
func New(o Options) (*Publisher, error) {
	pushes := o.Settings.PR || pushesAutomatically(o.Settings)
	switch {
	case o.Settings.PR && !o.Settings.AutoCommit:
		return nil, errors.New("a pull request needs commits: leave out either --pr or --no-commit")
	case o.Settings.PR && o.GitHub == nil:
		return nil, errors.New("a pull request needs a GitHub repository: pass --repo OWNER/NAME")
	case !pushes && o.tracker() == nil:
		return nil, nil
	case pushes && o.Settings.AutoCommit:
		if _, _, err := o.Repo.Remote(""); err != nil {
			return nil, fmt.Errorf("there is nowhere to push: %w", err)
		}
	}
	if o.GitHub != nil {
		o.announceWaits()
	}
	m, err := loadMemory(o.Memory)
	if err != nil {
		return nil, err
	}
	return &Publisher{options: o, tracker: o.tracker(), memory: m}, nil
}

// Sync makes the remote and GitHub true to the state. With nothing new it sends nothing.
// Given a run that has not started, it only settles the tasks that earlier runs left.
func (p *Publisher) Sync(ctx context.Context, s *event.State) error {
	// Runs that are live side by side share the memory, so they take turns, and each reads what the last has left.
	lock := flock.New(p.options.Memory + ".lock")
	if err := errors.Join(os.MkdirAll(filepath.Dir(lock.Path()), 0o700), lock.Lock()); err != nil {
		return fmt.Errorf("cannot record what is published: %w", err)
	}
	defer lock.Close()
	remembered, err := loadMemory(p.options.Memory)
	if err != nil {
		return err
	}
	p.memory = remembered
	if s.Run.Run == "" {
		return p.settleEarlierRuns(ctx, s)
	}
	b := p.memory.branchOf(s.Run)
	b.ByPull = b.ByPull || p.options.Settings.PR
	if p.tracker != nil && runsTrackedTasks(s) {
		p.recordTasks(s)
	}
	// What is finished must be on disk before anything that can fail or take long.
	if err := p.memory.save(); err != nil {
		return err
	}
	// Each step is worth trying even if the one before it failed.
	pushErr := p.push(ctx, s, b)
	var pullErr error
	if p.options.GitHub != nil {
		pullErr = p.syncPull(ctx, s, b)
	}
	trackerErr := p.tellTracker(ctx, s, b)
	published := event.Published{Commit: b.Pushed, PullRequest: b.Pull.URL}
	if b.Pushed != "" && published != s.Published {
		p.options.emit(published)
	}
	saveErr := p.memory.save()
	return errors.Join(pushErr, pullErr, trackerErr, saveErr)
}

func (p *Publisher) settleEarlierRuns(ctx context.Context, s *event.State) error {
	if p.tracker == nil {
		return nil
	}
	syncErr := p.tellTracker(ctx, s, &branch{ByPull: p.options.Settings.PR})
	saveErr := p.memory.save()
	return errors.Join(syncErr, saveErr)
}
