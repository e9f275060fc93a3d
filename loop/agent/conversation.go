package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"ralph/loop/event"
)

const (
	// retries is how often in a row a server error or a dead agent is tried again. A rate limit is for as long as longestWait.
	retries = 5
	// resumption is all that a model needs to hear after a wait.
	resumption = "The connection was interrupted. Go on from where you were."
)

// Conversation is a session that keeps to its time limits and rides out passing faults. It waits
// for rate limits and server errors, and starts again from its first prompt if the agent dies.
type Conversation struct {
	client *Client
	spec   Spec
	clock  *clock
	rut    rut
	// wanted is the model that was asked for. The spec has the one in use, which may be its fallback.
	wanted string

	opening  Message // the first prompt
	replies  int     // how often the model has answered, in all
	answered bool    // the model has answered in the present session

	mu      sync.Mutex // lets Steer read the session while Send replaces it
	session Session
	notes   []string // all that Steer has been given
}

// Open begins a conversation in a fresh context.
func (c *Client) Open(spec Spec) *Conversation {
	conversation := &Conversation{client: c, clock: newClock(spec.Timeout, spec.Stall), wanted: spec.Model}
	spec.Model, _ = c.soonestOf(spec.Model, spec.Settings.FallbackModel)
	conversation.spec = conversation.watch(spec)
	conversation.session = c.agent.Open(conversation.spec)
	return conversation
}

// watch returns the spec with functions that keep the clock and the count of replies true.
// The clock stands still while they run, since they may wait for the user.
func (c *Conversation) watch(spec Spec) Spec {
	watched := spec
	watched.Alive = func() {
		c.clock.stop()
		c.clock.start()
	}
	watched.Acted = c.rut.acted
	watched.Waits = c.awaitCommand
	watched.Permit = func(ctx context.Context, action Action) string {
		c.clock.stop()
		defer c.clock.start()
		return spec.Permit(ctx, action)
	}
	watched.Emit = func(body event.Body) {
		c.clock.stop()
		defer c.clock.start()
		c.clock.observe(body)
		if _, replied := body.(event.Used); replied {
			c.replies++
			c.answered = true
		}
		spec.Emit(body)
		c.watchForRut(body)
	}
	return watched
}

// awaitCommand lets a model that has stopped wait for its command, unless its last words were a claim.
// The agent wakes it at no cost, where a prompt of Ralph's may be billed.
func (c *Conversation) awaitCommand(said string) {
	if claimInWords(said).Kind == Finished {
		c.clock.expire(c.clock.stalled)
		return
	}
	patience := c.clock.patience()
	c.spec.Emit(event.Notice{Text: fmt.Sprintf("The agent waits for a command in the background, for up to %s.", patience.Round(time.Second))})
	c.clock.allowSilence(patience)
}

// watchForRut sees all output, while Send waits for the session. It warns as a call ends where it can, since a note cuts a running command loose.
func (c *Conversation) watchForRut(body event.Body) {
	_, replied := body.(event.Used)
	_, callEnded := body.(event.ToolFinished)
	if (replied || callEnded) && c.rut.takeWarning() {
		// A warning that does not arrive changes nothing: the model is stopped all the same.
		_ = c.session.Steer(context.Background(), rutWarning)
	}
	if !replied {
		return
	}
	if stuck := c.rut.requested(); stuck != nil {
		c.clock.expire(stuck)
	}
}

// Send gives the model a message, answers its calls of helper tools, and returns when it has stopped or has called
// a final tool. After such a call, the next message is its result. The error is a *Fault, or the context's cause.
func (c *Conversation) Send(ctx context.Context, message Message) (Reply, error) {
	if c.opening.Text == "" {
		message = c.withImages(ctx, message)
		message.Excerpts = c.spec.Excerpts
		c.opening = message
	}
	if !message.isMistake {
		c.rut = rut{}
	}
	for {
		reply, err := c.sendWithRetries(ctx, message)
		if err != nil || reply.Call == nil {
			return reply, err
		}
		tool, _ := c.spec.FindTool(reply.Call.Tool) // a session returns calls of no other tools
		if tool.Final() {
			return reply, nil
		}
		message = tool.answer(ctx, reply.Call)
		if !message.isMistake {
			c.rut.acted(reply.Call.Tool + string(reply.Call.Arguments))
		}
	}
}

func (c *Conversation) sendWithRetries(ctx context.Context, message Message) (Reply, error) {
	pause := backoff.ExponentialBackOff{InitialInterval: 3 * time.Second, Multiplier: 2, MaxInterval: 5 * time.Minute}
	failures := 0
	since := time.Now()
	for {
		repliesBefore := c.replies
		reply, err := c.sendOnce(ctx, message)
		if c.dropsImages(err) {
			message = c.startOver()
			continue
		}
		if !IsFault(err, RateLimited, ServerError, Died) {
			return reply, err
		}
		fault, _ := errors.AsType[*Fault](err)
		// A fault after the model has answered is a new one. That does not hold for an agent that dies,
		// which starts over each time and could die at the same point for ever.
		if c.replies > repliesBefore && fault.Kind != Died {
			pause.Reset()
			failures = 0
			since = time.Now()
		}
		if fault.Kind != RateLimited {
			failures++
		}
		if failures > retries {
			return reply, fault
		}
		if err := c.rideOut(ctx, fault, pause.NextBackOff(), time.Since(since)); err != nil {
			return reply, err
		}
		message = Message{Text: resumption}
		if !c.answered {
			message = c.startOver()
		}
	}
}

// rideOut gets the conversation ready to be tried again after a passing fault. If the session cannot go on, it counts as unanswered.
func (c *Conversation) rideOut(ctx context.Context, fault *Fault, pause, waited time.Duration) error {
	switch fault.Kind {
	case RateLimited:
		return c.rideOutLimit(ctx, fault, pause, waited)
	case Died:
		c.spec.Emit(event.Notice{Warning: true, Text: cmp.Or(fault.Agent, "The Copilot runtime") + " stopped; starting it again."})
		c.answered = false
	default:
		c.client.holdOff(fault, pause)
	}
	return nil
}

// sendOnce sends a message with the clock running.
func (c *Conversation) sendOnce(ctx context.Context, message Message) (Reply, error) {
	if err := c.client.awaitTurn(ctx); err != nil {
		return Reply{}, err
	}
	timed, finish := c.clock.run(ctx)
	defer finish()
	reply, err := c.session.Send(timed, message)
	if ctx.Err() != nil {
		return reply, context.Cause(ctx)
	}
	return reply, err
}

// startOver replaces a session that cannot go on with a fresh one, and returns its prompt: the first, with the notes since.
func (c *Conversation) startOver() Message {
	c.session.Close()
	fresh := c.client.agent.Open(c.spec)
	c.rut = rut{}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.session = fresh
	prompt := c.opening
	prompt.Text = strings.Join(append([]string{prompt.Text}, c.notes...), "\n\n")
	return prompt
}

// Steer puts a note before the model at its next request. Any goroutine may call it.
func (c *Conversation) Steer(ctx context.Context, note string) error {
	c.mu.Lock()
	session := c.session
	c.notes = append(c.notes, note)
	c.mu.Unlock()
	return session.Steer(ctx, note)
}

// Close ends the conversation, and the commands that it left running.
func (c *Conversation) Close() { c.session.Close() }
