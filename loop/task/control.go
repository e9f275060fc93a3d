package task

import (
	"context"
	"errors"
	"sync"

	"ralph/loop/event"
)

var errCutShort = errors.New("the user stopped this iteration")

// Decision is the user's answer on work that waits for approval.
type Decision struct {
	// Tree is the work that they were shown.
	Tree     string
	Approved bool
	// Note says what is wrong with work that is not approved.
	Note string
	// Amendment, if set, is the user's own change to the work, which then waits again.
	Amendment *event.Amendment
}

// steerer is a conversation that takes notes.
type steerer interface {
	Steer(ctx context.Context, note string) error
}

// Control passes the user's commands to a running task. Its zero value is ready, and any goroutine may use it.
// A command that comes when the task is not ready for it is refused, and never kept for later.
type Control struct {
	mu           sync.Mutex
	conversation steerer
	stop         context.CancelCauseFunc

	shownTree string
	decisions chan Decision // nil while no work waits for approval
}

func (c *Control) attach(conversation steerer, stop context.CancelCauseFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conversation = conversation
	c.stop = stop
}

func (c *Control) detach() { c.attach(nil, nil) }

// Steer puts a note before the agent. It waits for the agent, and needs no answer: a note
// that comes too late for this iteration is in the next one's prompt.
func (c *Control) Steer(ctx context.Context, note string) {
	c.mu.Lock()
	conversation := c.conversation
	c.mu.Unlock()
	if conversation != nil {
		_ = conversation.Steer(ctx, "A note from the user: "+note)
	}
}

// EndIteration cuts the running iteration short. It is false if the task is between two.
func (c *Control) EndIteration() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stop == nil {
		return false
	}
	c.stop(errCutShort)
	return true
}

// expectDecision takes one decision on a tree, until done is called.
func (c *Control) expectDecision(tree string) (decisions <-chan Decision, done func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shownTree = tree
	c.decisions = make(chan Decision, 1)
	return c.decisions, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.decisions = nil
	}
}

// Decide answers on the work that waits for approval. It is false unless that is the work which the decision names.
func (c *Control) Decide(decision Decision) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.decisions == nil || decision.Tree != c.shownTree {
		return false
	}
	c.decisions <- decision
	c.decisions = nil
	return true
}
