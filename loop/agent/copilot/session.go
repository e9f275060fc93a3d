package copilot

import (
	"context"
	"fmt"
	"time"

	sdk "github.com/github/copilot-sdk/go"
)

// session is one conversation in the runtime. Everything that the runtime sends is queued and handled
// by the goroutine that is in Say, so a Spec's callbacks never run at the same time.
type session struct {
	runtime *Runtime
	spec    Spec
	turn    turn
	worked  time.Duration
	replied bool

	made    chan struct{} // closed once the next three are set
	client  *sdk.Client
	session *sdk.Session
	err     error

	inbox  chan message
	closed chan struct{}
}

// message is a toolCall, a permission or a report.
type message interface{ message() }

type report struct{ data sdk.SessionEventData }

func (toolCall) message()   {}
func (permission) message() {}
func (report) message()     {}

func (s *session) post(m message) {
	select {
	case s.inbox <- m:
	case <-s.closed:
	}
}

// Prepare makes a session ahead of the Chat that will want it. The runtime reads the project's
// instruction files now, so call it once the agent has stopped editing, and Forget if they may have changed.
func (r *Runtime) Prepare(spec Spec) {
	s := r.begin(spec)
	r.mu.Lock()
	defer r.mu.Unlock()
	if old := r.spares[spec.shape()]; old != nil {
		old.close()
	}
	r.spares[spec.shape()] = s
}

// Forget drops the prepared sessions.
func (r *Runtime) Forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range r.spares {
		s.close()
	}
	clear(r.spares)
}

// open returns a fresh session. A failure to make it is reported by say.
func (r *Runtime) open(spec Spec) *session {
	r.mu.Lock()
	s := r.spares[spec.shape()]
	delete(r.spares, spec.shape())
	r.mu.Unlock()
	if s == nil {
		s = r.begin(spec)
	}
	s.spec = spec
	return s
}

func (r *Runtime) begin(spec Spec) *session {
	s := &session{runtime: r, made: make(chan struct{}), inbox: make(chan message, 1024), closed: make(chan struct{})}
	go func() {
		defer close(s.made)
		ctx, cancel := context.WithTimeout(context.Background(), 2*startTimeout)
		defer cancel()
		if s.client, s.err = r.live(ctx); s.err == nil && spec.Settings.Sandbox {
			s.err = r.CanSandbox(ctx)
		}
		if s.err == nil {
			s.session, s.err = s.client.CreateSession(ctx, s.config(spec))
		}
	}()
	return s
}

func (s *session) say(ctx context.Context, text string) (said string, err error) {
	select {
	case <-s.made:
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	if err = s.err; err == nil {
		_, err = s.session.Send(ctx, sdk.MessageOptions{Prompt: text})
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err == nil:
		return s.converse(ctx)
	case s.client == nil || s.runtime.died(ctx, s.client):
		return "", &Fault{Kind: Died, Message: fmt.Sprintf("the Copilot runtime stopped: %v", err)}
	}
	return "", &Fault{Kind: Rejected, Message: fmt.Sprintf("Copilot would not open a session: %v", err)}
}

func (s *session) steer(ctx context.Context, note string) error {
	if <-s.made; s.err != nil {
		return s.err
	}
	_, err := s.session.Send(ctx, sdk.MessageOptions{Prompt: note, Mode: "immediate"})
	return err
}

// closeTimeout keeps a runtime that hangs from holding up Ralph's exit.
const closeTimeout = 5 * time.Second

// abort stops the model and the commands that it left running. It is false if the runtime is gone.
func (s *session) abort() bool {
	if <-s.made; s.err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	return s.session.Abort(ctx) == nil
}

// close ends the session and deletes what the runtime stored of it, without making the caller wait.
func (s *session) close() {
	close(s.closed)
	s.runtime.closing.Go(func() {
		if !s.delete() && s.session != nil {
			s.runtime.mu.Lock()
			defer s.runtime.mu.Unlock()
			s.runtime.undeleted = append(s.runtime.undeleted, s.session.SessionID)
		}
	})
}

func (s *session) delete() bool {
	if !s.abort() {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = s.session.Disconnect() // the deletion tells whether the runtime is there
	return s.client.DeleteSession(ctx, s.session.SessionID) == nil
}
