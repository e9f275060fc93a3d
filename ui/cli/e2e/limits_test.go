//go:build unix

package e2e

import (
	"net/http"
	"strings"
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

func TestSilenceAndSlownessEndAnIteration(t *testing.T) {
	t.Parallel()
	for limit, turn := range map[string]rehearsal.Reply{"--stall-timeout": looptest.Hang, "--iteration-timeout": rehearsal.Shell("sleep 100")} {
		t.Run(limit, func(t *testing.T) {
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
			w.Agent(turn)
			w.Has(w.Ralph(1, clitest.RunPlan("-n", "1", "--no-review", limit, "1")...), "("+limit+")")
		})
	}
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

func TestAFullContextGoesOnInAFreshSession(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.fail(1, rehearsal.Fault{Status: http.StatusBadRequest, Code: "context_length_exceeded", Message: "This model's maximum context length is exceeded"})
	w.Ralph(0, clitest.RunPlan()...)
	w.Has(w.Told(event.Executor), "The context was full", "already in the tree, in one.txt")

	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if strings.Contains(r.Prompt, "The context was full") {
			return rehearsal.Finish("Done.")
		}
		return looptest.Costing(500_000, rehearsal.Shell("touch large"))
	})
	w.Ralph(0, "run", "--task", "Read a lot")
}
