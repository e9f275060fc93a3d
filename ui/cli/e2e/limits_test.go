//go:build unix

package e2e

import (
	"sync/atomic"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestTokensAreLimitedInTheMiddleOfAnIteration(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	step := looptest.Costing(420, rehearsal.Shell("echo >> work"))
	w.Agent(step, step, step, step, step, step, rehearsal.Finish("Done."))
	w.Has(w.Ralph(1, clitest.RunPlan("--max-tokens", "1000", "--fail-fast")...), "80% of the task's limit on tokens", "--max-tokens")
	looptest.Equal(t, w.Statuses(), "failed pending")
	looptest.Equal(t, w.Status().Tokens.Input, 1260)
}

// fail makes the model answer the executor's second request with a fault, so many times.
func (w *world) fail(times int64, fault rehearsal.Fault) {
	var calls atomic.Int64
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if n := calls.Add(1); n > 1 && n <= 1+times {
			return rehearsal.Reply{Fault: &fault}
		}
		return looptest.Diligent(r)
	})
}
