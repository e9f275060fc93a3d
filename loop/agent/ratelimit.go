package agent

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"ralph/loop/event"
)

const (
	// longestWait is how long a rate limit is waited out. Beyond that the user is better served by a run that has ended and says when to come back.
	longestWait = 6 * time.Hour
	// shortestLeave is how long a model is left alone while another can take over. To try it costs a prompt each time.
	shortestLeave = 5 * time.Minute
)

// noteLimit records that a model cannot be used for a while.
func (c *Client) noteLimit(model string, wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.limitedUntil[model] = time.Now().Add(wait)
}

// soonestOf picks the model that a session wants, or its fallback if that can be used sooner. It returns how long it is until then.
func (c *Client) soonestOf(wanted, fallback string) (model string, wait time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	forWanted := max(time.Until(c.limitedUntil[wanted]), 0)
	forFallback := max(time.Until(c.limitedUntil[fallback]), 0)
	if fallback != "" && forFallback < forWanted {
		return fallback, forFallback
	}
	return wanted, forWanted
}

// rideOutLimit has the conversation go on with its fallback model, or wait. pause is the wait if the fault names none,
// and waited is how long the conversation has waited for rate limits already. The error says that the wait is too long.
func (c *Conversation) rideOutLimit(ctx context.Context, fault *Fault, pause, waited time.Duration) error {
	fallback := c.spec.Settings.FallbackModel
	leave := max(fault.Wait, pause)
	if fallback != "" && c.spec.Model != fallback {
		leave = max(leave, shortestLeave)
	}
	c.client.noteLimit(c.spec.Model, leave)
	model, wait := c.client.soonestOf(c.wanted, fallback)
	switch {
	case wait > longestWait:
		resets := time.Now().Add(wait).Format("2006-01-02 15:04 MST")
		return &Fault{Kind: RateLimited, Message: fmt.Sprintf("rate limit until %s: run again then, or name a --model-fallback. %s", resets, fault.Message)}
	case fault.Wait == 0 && waited > longestWait:
		return &Fault{Kind: RateLimited, Message: fmt.Sprintf("a rate limit has lasted for %s: run again later. %s", longestWait, fault.Message)}
	case wait > 0:
		c.client.holdOff(fault, wait)
	}
	if model == c.spec.Model {
		return nil
	}
	c.spec.Emit(event.Notice{Warning: true, Text: fmt.Sprintf("%s takes over, because of a rate limit: %s", cmp.Or(model, "The first model"), fault.Message)})
	c.spec.Model = model
	// A session that cannot change its model is replaced, and so is one that would have to go back to the agent's own choice.
	c.answered = c.answered && model != "" && c.session.SwitchModel(ctx, model) == nil
	return nil
}
