//go:build unix && long

package e2e

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestAnotherAgentTakesOverAtARateLimit(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.addRudeAgent("touch taken-over", "true")
	w.Agent(rehearsal.Reply{Fault: &rehearsal.Fault{Status: 429, Message: "Try again in 2 hours.", RetryAfter: 7200}})
	w.Has(w.Ralph(0, clitest.RunPlan("--no-review", "--model-fallback", "rude:")...), "takes over")
	w.Has(w.Git("ls-files"), "taken-over")
}

func TestAnotherAgentTakesOverATaskThatIsStuck(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.addRudeAgent("touch taken-over", "true")
	w.Cast(event.Executor, func(rehearsal.Request) rehearsal.Reply { return looptest.Say("I am not sure.") })
	w.Ralph(0, clitest.RunPlan("--no-review", "--model-escalation", "rude:")...)
	w.Has(w.Git("ls-files"), "taken-over")
}
