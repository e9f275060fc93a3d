package agent

import (
	"context"
	"fmt"
	"time"

	"ralph/loop/event"
)

// clock ends a conversation that has worked too long, or whose model has fallen silent.
// Only the goroutine that is in Send uses it.
type clock struct {
	timeout, stall    time.Duration
	timedOut, stalled *Fault

	worked time.Duration
	since  time.Time
	timer  *time.Timer
	// expire cancels the Send that is being timed. It is nil between two.
	expire context.CancelCauseFunc
	// tools are the agent's own tools at work, by call. While one runs, the model's silence is no stall.
	tools map[string]bool
}

// longestPatience is how long a model that has stopped is left to wait for a command. Nothing tells
// a slow build from a server that never ends, so the wait is long for the one and bounded for the other.
const longestPatience = 10 * time.Minute

// patience leaves time within the limit to remind the model, and to wait once more.
func (c *clock) patience() time.Duration {
	if c.timeout == 0 {
		return longestPatience
	}
	return min(c.timeout/3, longestPatience)
}

// allowSilence puts another time in the place of the stall timeout, until the model's next sign of life.
func (c *clock) allowSilence(allowed time.Duration) {
	c.stop()
	c.startWith(allowed)
}

func newClock(timeout, stall time.Duration) *clock {
	return &clock{
		timeout:  timeout,
		stall:    stall,
		timedOut: &Fault{Kind: TimedOut, Message: fmt.Sprintf("the iteration ran past its %s (--iteration-timeout)", timeout)},
		stalled:  &Fault{Kind: Stalled, Message: fmt.Sprintf("the model was silent for %s (--stall-timeout)", stall)},
		tools:    map[string]bool{},
	}
}

// run times one Send. The context that it returns is cancelled with a *Fault when a limit is reached.
func (c *clock) run(ctx context.Context) (timed context.Context, finish func()) {
	timed, c.expire = context.WithCancelCause(ctx)
	clear(c.tools)
	c.start()
	return timed, func() {
		c.stop()
		c.expire(nil)
		c.expire = nil
	}
}

// start counts time from now, and takes now for the model's last sign of life.
func (c *clock) start() { c.startWith(c.stall) }

func (c *clock) startWith(stall time.Duration) {
	if c.expire == nil {
		return
	}
	c.since = time.Now()
	wait, fault := c.nextLimit(stall)
	if fault != nil {
		expire := c.expire
		c.timer = time.AfterFunc(wait, func() { expire(fault) })
	}
}

func (c *clock) stop() {
	if c.expire == nil {
		return
	}
	c.worked += time.Since(c.since)
	if c.timer != nil {
		c.timer.Stop()
	}
}

// nextLimit is the limit that will be reached first if nothing happens, and how soon. The fault is nil if there is none.
func (c *clock) nextLimit(stall time.Duration) (time.Duration, *Fault) {
	left := c.timeout - c.worked
	mayStall := stall > 0 && len(c.tools) == 0
	switch {
	case mayStall && (c.timeout == 0 || stall < left):
		return stall, c.stalled
	case c.timeout > 0:
		return left, c.timedOut
	}
	return 0, nil
}

// observe keeps track of the tools that are running.
func (c *clock) observe(body event.Body) {
	switch b := body.(type) {
	case event.ToolStarted:
		c.tools[b.Call] = true
	case event.ToolFinished:
		delete(c.tools, b.Call)
	}
}
