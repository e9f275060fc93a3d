package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ralph/config"
	"ralph/loop/event"
)

// The values of pushStrategy.
const (
	perTask = "per-task"
	manual  = "manual"
)

// pushTimeout leaves room for a pre-push hook that runs the tests.
const pushTimeout = 15 * time.Minute

// verifiedCommit is the commit to publish. While a task runs the branch may be ahead of it, by a commit that the agent made.
func verifiedCommit(s *event.State) string {
	if c := s.Checkpoint(s.Current); c != nil && c.Head == s.Head && c.Tip != "" {
		return c.Tip
	}
	return s.Head
}

func isTaskCommit(c event.Checkpoint) bool { return c.Kind == event.AtTask && !c.Undone }

func pushesAutomatically(settings config.Settings) bool {
	return settings.AutoPush && settings.PushStrategy != manual
}

func (p *Publisher) pushIsDue(s *event.State, b *branch) bool {
	wanted := b.ByPull || pushesAutomatically(p.options.Settings)
	hasWork := b.Pushed != "" || slices.ContainsFunc(s.Checkpoints, isTaskCommit)
	if s.Run.NoCommit || !wanted || !hasWork {
		return false
	}
	runIsOver := s.End != nil && s.End.Exit != event.ExitInterrupted
	return p.options.Settings.PushStrategy == perTask || runIsOver
}

func (p *Publisher) push(ctx context.Context, s *event.State, b *branch) error {
	commit := verifiedCommit(s)
	if commit == b.Pushed || !p.pushIsDue(s, b) {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, pushTimeout, errors.New("git push did not end within "+pushTimeout.String()))
	defer cancel()
	if err := p.options.Repo.Push(ctx, b.Name, commit); err != nil {
		return fmt.Errorf("%s is not pushed; its commits are safe here, and Ralph tries again as the run goes on or is run again: %w", b.Name, err)
	}
	b.Pushed = commit
	p.options.notice("Pushed %s at %.7s.", b.Name, commit)
	return p.memory.save()
}

// onRemote also finds what the user pushed, by git's remote-tracking branches.
func (p *Publisher) onRemote(commit string) bool {
	pushed, err := p.options.Repo.Pushed(commit, commit+"^@")
	return pushed && err == nil
}
