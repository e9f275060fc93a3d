package acp

import (
	"context"
	"fmt"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// session implements agent.Session. Everything that the agent sends is queued, and handled by
// the goroutine that is in Send, so a Spec's functions never run at the same time.
type session struct {
	agent *Agent
	spec  agent.Spec
	inbox *inbox

	made     chan struct{} // closed once the next five fields are set
	remote   *remote
	dir      string
	copy     *fileCopy // nil for the executor, which works on the files themselves
	withdraw func()
	err      error

	notes    notes
	turn     *turn       // nil before the first prompt
	calls    []*toolCall // the calls of Ralph's tools that are not yet handed on
	openCall *toolCall   // the call that the next message answers
	meter    meter
}

// newSession has the agent make a session in the background.
func (a *Agent) newSession(spec agent.Spec) *session {
	s := &session{agent: a, inbox: newInbox(), made: make(chan struct{}), dir: spec.Dir, withdraw: func() {}}
	go func() {
		defer close(s.made)
		s.err = s.create(spec)
	}()
	return s
}

func (s *session) create(spec agent.Spec) error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	kind := s.agent.kind
	live, err := s.agent.liveProcess(ctx)
	if err != nil {
		return kind.fault(agent.Died, err.Error())
	}
	servers, err := s.equip(ctx, spec)
	if err != nil {
		return kind.fault(agent.Rejected, err.Error())
	}
	s.remote, err = openRemote(ctx, live, kind, s.dir, servers)
	if err != nil {
		return kind.faultOfOpening(live, err)
	}
	live.route(s.remote.id, s.inbox)
	err = s.remote.choose(ctx, modelOption, spec.Model)
	if err == nil {
		err = s.remote.choose(ctx, effortOption, spec.Settings.ReasoningEffort)
	}
	if err != nil {
		return kind.faultOfOpening(live, fmt.Errorf("its model or reasoning effort cannot be set: %w", err))
	}
	return nil
}

// equip gives the session its folder, and returns its MCP servers. An agent may write
// without asking, so a role that is to change nothing gets a copy of the files.
func (s *session) equip(ctx context.Context, spec agent.Spec) ([]sdk.McpServer, error) {
	ours, withdraw, err := s.agent.tools.offer(spec.Tools, s.awaitResult)
	if err != nil {
		return nil, err
	}
	s.withdraw = withdraw
	if spec.Role == event.Executor {
		return append(serversOf(spec.Settings.MCPServers), ours), nil
	}
	s.copy, err = s.agent.copies.take()
	if err != nil {
		return nil, err
	}
	s.dir = s.copy.dir
	return []sdk.McpServer{ours}, s.refreshCopy(ctx, spec.Dir)
}

func (s *session) refreshCopy(ctx context.Context, original string) error {
	if s.copy == nil {
		return nil
	}
	return s.copy.fill(original, projectFiles(ctx, original), s.agent.setup.Load())
}

// Send implements agent.Session.
func (s *session) Send(ctx context.Context, message agent.Message) (agent.Reply, error) {
	select {
	case <-s.made:
	case <-ctx.Done():
		return agent.Reply{}, context.Cause(ctx)
	}
	if s.err != nil {
		return agent.Reply{}, s.err
	}
	switch {
	case s.turn == nil:
		if err := s.begin(ctx, message); err != nil {
			return agent.Reply{}, err
		}
	case s.openCall != nil:
		s.answerCall(ctx, message)
	default:
		s.notes.add(message.Text)
	}
	reply, err := s.follow(ctx)
	if err == nil {
		return reply, nil
	}
	s.abort()
	if s.turn.inReply {
		s.countReply(event.Tokens{})
	}
	return reply, err
}

// Steer implements agent.Session. The protocol has no way into a turn, so that is ended after its next tool, and the note is the next prompt.
func (s *session) Steer(_ context.Context, note string) error {
	s.notes.add(note)
	return nil
}

// SwitchModel implements agent.Session.
func (s *session) SwitchModel(ctx context.Context, model string) error {
	return s.remote.choose(ctx, modelOption, model)
}

// Close implements agent.Session. It does not make the caller wait for the agent.
func (s *session) Close() {
	s.inbox.closeOnce.Do(func() { s.agent.closing.Go(s.release) })
}

func (s *session) release() {
	<-s.made
	s.withdraw()
	s.abort()
	close(s.inbox.closed)
	if s.remote != nil {
		s.remote.close()
	}
	if s.copy != nil {
		s.agent.copies.giveBack(s.copy)
	}
}

// notes are what the model is to hear in its next prompt. Any goroutine may add one.
type notes struct {
	mu    sync.Mutex
	texts []string
}

func (n *notes) add(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.texts = append(n.texts, text)
}

func (n *notes) areWaiting() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(n.texts) > 0
}

func (n *notes) take() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	taken := n.texts
	n.texts = nil
	return taken
}
