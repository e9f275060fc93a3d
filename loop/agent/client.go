package agent

import (
	"cmp"
	"context"
	"sync"
	"time"

	"ralph/loop/event"
)

// Client opens conversations with an agent. They share one wait after a rate limit, since a limit on one is a limit on all.
type Client struct {
	agent  Agent
	onWait func(event.Waiting)

	mu           sync.Mutex
	notBefore    time.Time
	limitedUntil map[string]time.Time // by model
}

// NewClient returns a client that tells onWait when its conversations begin to wait, and when that is over.
func NewClient(agent Agent, onWait func(event.Waiting)) *Client {
	return &Client{agent: agent, onWait: onWait, limitedUntil: map[string]time.Time{}}
}

// Prepare is Agent.Prepare.
func (c *Client) Prepare(spec Spec) { c.agent.Prepare(spec) }

// DropPrepared is Agent.DropPrepared.
func (c *Client) DropPrepared() { c.agent.DropPrepared() }

// Close is Agent.Close.
func (c *Client) Close() { c.agent.Close() }

// holdOff makes every conversation wait because of a fault.
func (c *Client) holdOff(fault *Fault, wait time.Duration) {
	reason := cmp.Or(fault.Agent, "Copilot") + "'s server failed"
	if fault.Kind == RateLimited {
		reason = "rate limit"
	}
	until := time.Now().Add(wait)
	c.mu.Lock()
	defer c.mu.Unlock()
	if until.After(c.notBefore) {
		c.notBefore = until
		c.onWait(event.Waiting{Reason: reason + ": " + fault.Message, Until: until})
	}
}

// awaitTurn returns once no wait is in force.
func (c *Client) awaitTurn(ctx context.Context) error {
	// Another conversation may make the wait longer meanwhile.
	for left := c.waitLeft(); left > 0; left = c.waitLeft() {
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return context.Cause(ctx)
}

// waitLeft is how long the wait still lasts. The first caller to find it over says so.
func (c *Client) waitLeft() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	left := time.Until(c.notBefore)
	if left <= 0 && !c.notBefore.IsZero() {
		c.notBefore = time.Time{}
		c.onWait(event.Waiting{})
	}
	return left
}
