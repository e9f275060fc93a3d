package copilot

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"ralph/loop/event"
)

// Chat is a conversation in a fresh context that rides out Copilot's passing faults:
// it waits for rate limits and server errors, and starts again in a new runtime if the old one dies.
type Chat struct {
	runtime *Runtime
	spec    Spec
	opening string
	current atomic.Pointer[session]
}

const (
	// retries is how often in a row a server error or a dead runtime is tried again. A rate limit always is.
	retries = 5
	// resumption is all that a model needs to hear after a wait.
	resumption = "The connection was interrupted. Go on from where you were."
)

// Chat opens a conversation.
func (r *Runtime) Chat(spec Spec) *Chat {
	c := &Chat{runtime: r, spec: spec}
	c.current.Store(r.open(spec))
	return c
}

// Say sends a message and returns when the model's turn is over or a final tool has succeeded,
// with the last thing that the model said. The error is a *Fault, or the context's cause.
func (c *Chat) Say(ctx context.Context, text string) (string, error) {
	if c.opening == "" {
		c.opening = text
	}
	pause := backoff.ExponentialBackOff{InitialInterval: 3 * time.Second, Multiplier: 2, MaxInterval: 5 * time.Minute}
	for failures := 0; ; {
		if err := c.runtime.await(ctx); err != nil {
			return "", err
		}
		s := c.current.Load()
		said, err := s.say(ctx, text)
		fault, ok := errors.AsType[*Fault](err)
		if !ok || fault.Kind != RateLimited && fault.Kind != ServerError && fault.Kind != Died {
			return said, err
		}
		if s.turn.replied {
			// It got somewhere since the last fault, so this is a new one.
			pause.Reset()
			if fault.Kind != Died {
				failures = 0
			}
		}
		if fault.Kind != RateLimited {
			if failures++; failures > retries {
				return said, fault
			}
		}
		if fault.Kind == Died {
			c.spec.Emit(event.Notice{Warning: true, Text: "The Copilot runtime stopped; starting it again."})
		} else {
			c.runtime.holdOff(fault, max(fault.Wait, pause.NextBackOff()))
		}
		text = resumption
		if fault.Kind == Died || !s.replied {
			s.close()
			c.current.Store(c.runtime.open(c.spec))
			text = c.opening
		}
	}
}

// Steer puts a note before the model at its next request.
func (c *Chat) Steer(ctx context.Context, note string) error {
	return c.current.Load().steer(ctx, note)
}

// Close ends the conversation, and the commands that it left running.
func (c *Chat) Close() { c.current.Load().close() }

// holdOff makes every chat wait, since a limit on one is a limit on all.
func (r *Runtime) holdOff(fault *Fault, wait time.Duration) {
	reason := "Copilot's server failed"
	if fault.Kind == RateLimited {
		reason = "rate limit"
	}
	until := time.Now().Add(wait)
	r.mu.Lock()
	defer r.mu.Unlock()
	if until.After(r.notBefore) {
		r.notBefore = until
		r.OnWait(event.Waiting{Reason: reason + ": " + fault.Message, Until: until})
	}
}

func (r *Runtime) await(ctx context.Context) error {
	for {
		r.mu.Lock()
		left := time.Until(r.notBefore)
		if left <= 0 && !r.notBefore.IsZero() {
			r.notBefore = time.Time{}
			r.OnWait(event.Waiting{})
		}
		r.mu.Unlock()
		if left <= 0 {
			return nil
		}
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
