//go:build unix && long

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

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
