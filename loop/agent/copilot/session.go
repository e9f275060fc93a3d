package copilot

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
)

// session implements agent.Session. Everything that the runtime sends is queued, and handled by
// the goroutine that is in Send, so a Spec's functions never run at the same time.
type session struct {
	runtime *Runtime
	spec    agent.Spec

	made     chan struct{} // closed once the next four fields are set
	client   *sdk.Client
	remote   *sdk.Session
	err      error
	orphaned bool // the runtime died while it made the session

	files setupCopy

	inbox  chan inboxItem
	closed chan struct{}

	turn         *turn
	openCall     *toolCall // the call that the next message answers
	contextLimit int64     // in tokens, once the runtime has said it
}

// inboxItem is a toolCall, a permissionRequest or a report.
type inboxItem interface{ inboxItem() }

// report is an event of the runtime's.
type report struct{ data sdk.SessionEventData }

func (toolCall) inboxItem()          {}
func (permissionRequest) inboxItem() {}
func (report) inboxItem()            {}

func (s *session) post(item inboxItem) {
	select {
	case s.inbox <- item:
	case <-s.closed:
	}
}

// newSession has the runtime make a session in the background.
func (r *Runtime) newSession(spec agent.Spec) *session {
	s := &session{runtime: r, made: make(chan struct{}), inbox: make(chan inboxItem, 1024), closed: make(chan struct{})}
	go func() {
		defer close(s.made)
		s.err = s.create(spec)
	}()
	return s
}

func (s *session) create(spec agent.Spec) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*startTimeout)
	defer cancel()
	config, err := s.config(ctx, spec)
	if err != nil {
		return err
	}
	s.client, err = s.runtime.liveClient(ctx)
	if err != nil {
		return err
	}
	s.remote, err = s.client.CreateSession(ctx, config)
	if err == nil {
		return s.restrict(ctx)
	}
	if _, pingErr := s.client.Ping(ctx, ""); pingErr != nil {
		s.orphaned = true
		return err
	}
	// The runtime that answers may have replaced one that died just now. A real refusal comes again.
	s.remote, err = s.client.CreateSession(ctx, config)
	if err != nil {
		return err
	}
	return s.restrict(ctx)
}

// isLost reports whether the runtime that has this session is gone. That the client answers is no proof
// of the contrary: asked to make or delete any session, the SDK replaces a dead runtime without a word.
func (s *session) isLost(ctx context.Context) bool {
	if s.client == nil || s.runtime.hasDied(ctx, s.client) || s.orphaned {
		return true
	}
	if s.remote == nil {
		return false
	}
	// A session's own requests still go to the runtime that made it.
	probe, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	_, err := s.remote.RPC.Mode.Get(probe)
	_, wasAnswered := errors.AsType[*sdk.RPCError](err)
	return err != nil && !wasAnswered && probe.Err() == nil
}

// Send implements agent.Session.
func (s *session) Send(ctx context.Context, message agent.Message) (agent.Reply, error) {
	if s.openCall != nil {
		s.openCall.result <- message
		s.openCall = nil
	} else if err := s.prompt(ctx, message); err != nil {
		return agent.Reply{}, err
	}
	reply, err := s.follow(ctx)
	if err != nil {
		// Cancelling a context does not stop the runtime.
		s.abort()
	}
	return reply, err
}

// prompt starts a turn.
func (s *session) prompt(ctx context.Context, message agent.Message) error {
	select {
	case <-s.made:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	s.turn = newTurn()
	err := s.err
	if err == nil {
		text := message.WithExcerpts(s.withheld(ctx, message.ShownPaths()))
		_, err = s.remote.Send(ctx, sdk.MessageOptions{Prompt: text, Attachments: s.attachments(ctx, message.Images)})
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil:
		return nil
	case s.isLost(ctx):
		return &agent.Fault{Kind: agent.Died, Message: fmt.Sprintf("the Copilot runtime stopped: %v", err)}
	}
	return &agent.Fault{Kind: agent.Rejected, Message: fmt.Sprintf("Copilot would not open a session: %v", err)}
}

// Steer implements agent.Session.
func (s *session) Steer(ctx context.Context, note string) error {
	<-s.made
	if s.err != nil {
		return s.err
	}
	_, err := s.remote.Send(ctx, sdk.MessageOptions{Prompt: note, Mode: "immediate"})
	return err
}

// SwitchModel implements agent.Session.
func (s *session) SwitchModel(ctx context.Context, model string) error {
	return s.remote.SetModel(ctx, model, nil)
}

// closeTimeout keeps a runtime that hangs from holding up Ralph's exit.
const closeTimeout = 5 * time.Second

// abort stops the model and the commands that it left running. It is false if the runtime is gone.
func (s *session) abort() bool {
	<-s.made
	if s.err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	return s.remote.Abort(ctx) == nil
}

// Close implements agent.Session. It does not make the caller wait for the runtime.
func (s *session) Close() {
	// A model that waits for the result of a call does nothing by itself, and the deletion ends its commands. To end its turn
	// first would have the runtime ask GitHub something for each step of that turn, while the prompts of other sessions wait.
	isParked := s.openCall != nil && len(s.turn.calls) == 0
	release := sync.OnceFunc(func() { close(s.closed) })
	if !isParked {
		release()
	}
	s.runtime.closing.Go(func() {
		defer s.files.remove()
		isDeleted := (isParked || s.abort()) && s.delete()
		release()
		if s.remote == nil {
			return
		}
		if !isDeleted {
			s.runtime.deleteLater(s.remote.SessionID)
			return
		}
		_ = s.remote.Disconnect() // The session is gone, so this only frees what the SDK has kept of it.
	})
}

// delete removes what the runtime has stored of the session, and reports whether that worked.
func (s *session) delete() bool {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	return s.client.DeleteSession(ctx, s.remote.SessionID) == nil
}
