package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ralph/loop/event"
)

// The values of pushStrategy.
const (
	perTask = "per-task"
	manual  = "manual"
)

// pushTimeout leaves room for a pre-push hook that runs the tests.
const pushTimeout = 15 * time.Minute

// verified is the commit to publish. While a task runs the branch may be ahead of it, by a commit that the agent made.
func verified(s *event.State) string {
	if c := s.Checkpoint(s.Current); c != nil && c.Head == s.Head && c.Tip != "" {
		return c.Tip
	}
	return s.Head
}

func isTaskCommit(c event.Checkpoint) bool { return c.Kind == event.AtTask && !c.Undone }

func (p *Publisher) pushIsDue(s *event.State, b *branch) bool {
	settings := p.o.Settings
	switch {
	case s.Run.NoCommit, !b.ByPull && (!settings.AutoPush || settings.PushStrategy == manual):
		return false
	case b.Pushed == "" && !slices.ContainsFunc(s.Checkpoints, isTaskCommit):
		return false
	}
	return settings.PushStrategy == perTask || s.End != nil && s.End.Exit != event.ExitInterrupted
}

func (p *Publisher) push(ctx context.Context, s *event.State, b *branch) error {
	commit := verified(s)
	if commit == b.Pushed || !p.pushIsDue(s, b) {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, pushTimeout, errors.New("git push did not end within "+pushTimeout.String()))
	defer cancel()
	if err := p.o.Repo.Push(ctx, b.Name, commit); err != nil {
		return fmt.Errorf("%s is not pushed; its commits are safe here, and Ralph tries again as the run goes on or is run again: %w", b.Name, err)
	}
	b.Pushed = commit
	p.o.notice("Pushed %s at %.7s.", b.Name, commit)
	return p.memory.save()
}

// onRemote also finds what the user pushed, by git's remote-tracking branches.
func (p *Publisher) onRemote(commit string) bool {
	pushed, err := p.o.Repo.Pushed(commit, commit+"^@")
	return pushed && err == nil
}
