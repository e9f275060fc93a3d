package cli

import (
	"context"
	"errors"
	"sync"

	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/agent/copilot"
	"ralph/loop/proc"
)

// agentStarter starts the agent in the background, while the user or git is busy, and ends it with the command.
type agentStarter struct {
	host Host
	// confirm is nil if nobody can be asked.
	confirm  loop.Confirm
	announce func(text string)
	// worksForRun reports whether a run in this process will use the agent. It may be nil.
	worksForRun func() bool
	// installsUnasked says that a missing Copilot CLI may be installed without a question.
	installsUnasked bool

	isClosed bool
	once     sync.Once
	cancel   context.CancelFunc
	// started is closed once the fields below are set.
	started chan struct{}
	agent   agent.Agent
	version string
	err     error
}

// start does nothing when it is called again.
func (s *agentStarter) start() {
	s.once.Do(func() {
		ctx, cancel := context.WithCancel(context.Background())
		s.cancel = cancel
		s.started = make(chan struct{})
		go func() {
			defer close(s.started)
			if s.worksForRun != nil && s.worksForRun() {
				_ = proc.Contain() // The run asks again, and reports a failure.
			}
			s.agent, s.version, s.err = s.host.StartAgent(ctx, s.host.ProcessTag)
		}()
	})
}

// connect waits for the agent, and offers to install Copilot where that would help.
func (s *agentStarter) connect(ctx context.Context) (agent.Agent, error) {
	s.start()
	select {
	case <-s.started:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	unusable, ok := errors.AsType[*copilot.Unusable](s.err)
	if ok && s.mayInstall(ctx, unusable) {
		s.err = s.installAndStart(ctx)
	}
	return s.agent, s.err
}

func (s *agentStarter) mayInstall(ctx context.Context, why *copilot.Unusable) bool {
	if s.installsUnasked {
		return true
	}
	if s.confirm == nil {
		return false
	}
	yes, _ := s.confirm(ctx, "Install the Copilot CLI into your cache folder?", why.Error()) // Leaving the question is a no.
	return yes
}

func (s *agentStarter) installAndStart(ctx context.Context) error {
	s.announce("No usable Copilot CLI was found. Installing the Copilot CLI " + copilot.Pinned + " into your cache folder with npm.")
	_, err := copilot.Install(ctx)
	if err != nil {
		return err
	}
	s.agent, s.version, err = s.host.StartAgent(ctx, s.host.ProcessTag)
	return err
}

// close sees that nothing which the agent started outlives the command.
func (s *agentStarter) close() {
	if s.started == nil || s.isClosed {
		return
	}
	s.isClosed = true
	s.cancel()
	<-s.started
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		if s.agent != nil {
			s.agent.Close()
		}
	}()
	select {
	case <-closed:
	case <-s.host.Hurry:
	}
	proc.Reap(s.host.ProcessTag)
}

// newPlainAgentStarter is for a command that only asks the agent something, and never installs it.
func newPlainAgentStarter(host Host) *agentStarter {
	return &agentStarter{host: host}
}
