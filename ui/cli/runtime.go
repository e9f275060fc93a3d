package cli

import (
	"context"
	"errors"
	"sync"

	"ralph/loop/agent"
	"ralph/loop/agent/copilot"
	"ralph/loop/event"
	"ralph/loop/proc"
)

// copilotStarter starts the runtime in the background, while the user or git is busy.
type copilotStarter struct {
	host    Host
	version string
	once    sync.Once
	cancel  context.CancelFunc
	started chan struct{}
	runtime agent.Agent
	err     error
}

func (c *copilotStarter) start() {
	c.once.Do(func() {
		var ctx context.Context
		ctx, c.cancel = context.WithCancel(context.Background())
		c.started = make(chan struct{})
		go func() {
			defer close(c.started)
			c.runtime, c.version, c.err = c.host.StartAgent(ctx, c.host.ProcessTag)
		}()
	})
}

// runtime returns Copilot, and offers to install it where that would help.
func (s *session) runtime(ctx context.Context) (agent.Agent, error) {
	c := &s.copilot
	c.start()
	select {
	case <-c.started:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	unusable, ok := errors.AsType[*copilot.Unusable](c.err)
	if !ok {
		return c.runtime, c.err
	}
	install := s.options.Scripted || s.yes
	if !install && s.screen != nil {
		install, _ = s.screen.Confirm(ctx, "Install the Copilot CLI into your cache folder?", unusable.Error()) // leaving is a no
	}
	if !install {
		return nil, c.err
	}
	notice := "Installing the Copilot CLI " + copilot.Pinned + " into your cache folder with npm"
	s.busy(notice)
	s.emit(event.Notice{Text: "No usable Copilot CLI was found. " + notice + "."})
	if _, c.err = copilot.Install(ctx); c.err == nil {
		c.runtime, c.version, c.err = c.host.StartAgent(ctx, c.host.ProcessTag)
	}
	return c.runtime, c.err
}

// close sees that nothing which the session started outlives it.
func (s *session) close() {
	c := &s.copilot
	if c.started == nil {
		return
	}
	c.cancel()
	<-c.started
	closed := make(chan struct{})
	go func() {
		if c.runtime != nil {
			c.runtime.Close()
		}
		close(closed)
	}()
	select {
	case <-closed:
	case <-s.host.Hurry:
	}
	proc.Reap(s.host.ProcessTag)
}

// agent is the runtime as a run needs it.
func (s *session) agent(ctx context.Context) (agent.Agent, error) {
	runtime, err := s.runtime(ctx)
	if err != nil {
		return nil, err
	}
	return runtime, nil
}
