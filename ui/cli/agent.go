package cli

import (
	"context"
	"errors"
	"sync"

	"ralph/config"
	"ralph/loop"
	"ralph/loop/agent"
	"ralph/loop/agent/copilot"
	"ralph/loop/proc"
)

// agentStarter starts a command's agents, and ends them with it. Copilot starts in the background, while the user or git is busy.
type agentStarter struct {
	host Host
	// confirm is nil if nobody can be asked.
	confirm  loop.Confirm
	announce func(text string)
	// worksForRun reports whether a run in this process will use the agent. It may be nil.
	worksForRun func() bool
	// installsUnasked says that a missing Copilot CLI may be installed without a question.
	installsUnasked bool
	// expectsCopilot says that the settings, as far as they are known, name Copilot.
	expectsCopilot bool

	others   otherAgents
	isClosed bool
	once     sync.Once
	cancel   context.CancelFunc
	// started is closed once the fields below are set.
	started chan struct{}
	agent   agent.Agent
	version string
	err     error
}

// start gives Copilot a head start. Another agent waits until it is needed, since its command may need the user's trust.
func (s *agentStarter) start() {
	if s.expectsCopilot {
		s.startCopilot()
	}
}

// contain marks what this process starts from now on as a run's, if it has one.
func (s *agentStarter) contain() {
	if s.worksForRun != nil && s.worksForRun() {
		_ = proc.Contain() // The run asks again, and reports a failure.
	}
}

// startCopilot does nothing when it is called again.
func (s *agentStarter) startCopilot() {
	s.once.Do(func() {
		ctx, cancel := context.WithCancel(context.Background())
		s.cancel = cancel
		s.started = make(chan struct{})
		go func() {
			defer close(s.started)
			s.contain()
			s.agent, s.version, s.err = s.host.StartAgent(ctx, s.host.ProcessTag)
		}()
	})
}

// connect returns the agents that the settings name, as one.
func (s *agentStarter) connect(ctx context.Context, settings *config.Settings) (agent.Agent, error) {
	router := agent.Router{Settings: settings, Members: map[string]agent.Agent{}}
	for _, name := range settings.AgentsInUse() {
		member, err := s.connectOne(ctx, name, settings)
		if err != nil {
			return nil, err
		}
		router.Members[name] = member
	}
	return router, nil
}

func (s *agentStarter) connectOne(ctx context.Context, name string, settings *config.Settings) (agent.Agent, error) {
	if name == config.Copilot {
		return s.connectCopilot(ctx)
	}
	s.contain()
	return s.others.connect(ctx, name, settings, s.host.ProcessTag)
}

// versionOf describes an agent that has been connected.
func (s *agentStarter) versionOf(name string) string {
	version, tested := s.version, copilot.Pinned
	if other := s.others.started[name]; other != nil {
		version, tested = other.Version, other.Tested()
	}
	if tested == "" {
		return "version " + version + "; Ralph is not tested with this agent"
	}
	return "version " + version + "; Ralph is tested with " + tested
}

// connectCopilot waits for Copilot, and offers to install it where that would help.
func (s *agentStarter) connectCopilot(ctx context.Context) (agent.Agent, error) {
	s.startCopilot()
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
	if s.started == nil && s.others.started == nil || s.isClosed {
		return
	}
	s.isClosed = true
	if s.started != nil {
		s.cancel()
		<-s.started
	}
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.others.close()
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
// The options are for loop.ConnectAgent. The project is nil outside a repository.
func newPlainAgentStarter(host Host, p *project, settings config.Settings) (*agentStarter, loop.Options) {
	starter := &agentStarter{host: host}
	options := loop.Options{Settings: settings, Agent: starter.connect, Credentials: credentialsOf(&settings)}
	if p != nil {
		options.Repo = p.repo
	}
	return starter, options
}
