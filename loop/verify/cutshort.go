package verify

import (
	"context"
	"sync"

	"ralph/loop/check"
)

// proofTests is the name under which the tests of a proof run. No check has it.
const proofTests = ""

// runningChecks are the checks that the user can cut short just now. Its zero value is ready, and any goroutine may use it.
type runningChecks struct {
	mu    sync.Mutex
	stops map[runningCheck]context.CancelCauseFunc
}

// runningCheck has the task "" if it runs for the run as a whole.
type runningCheck struct{ task, name string }

// start returns the context for a check to run in. The check can be cut short until done is called.
func (r *runningChecks) start(ctx context.Context, task, name string) (_ context.Context, done func()) {
	ctx, stop := context.WithCancelCause(ctx)
	key := runningCheck{task: task, name: name}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stops == nil {
		r.stops = map[runningCheck]context.CancelCauseFunc{}
	}
	r.stops[key] = stop
	return ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.stops, key)
		stop(nil)
	}
}

// cutShort is false if no such check is running.
func (r *runningChecks) cutShort(task, name string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	stop, isRunning := r.stops[runningCheck{task: task, name: name}]
	if isRunning {
		stop(check.ErrCutShort)
	}
	return isRunning
}

// CutShort obeys an event.CutCheckShort. It is false if that check is not running.
func (c *Checks) CutShort(task, name string) bool { return c.running.cutShort(task, name) }
