//go:build unix && long

package e2e

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestAServerEndsWithTheTaskThatStartedIt(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Task() == "One" {
			serve := rehearsal.Use("bash", rehearsal.Args{"command": "echo $BASHPID > pid; exec sleep 300", "description": "Serve", "mode": "async"})
			return r.Play(serve, rehearsal.Shell("until test -s pid; do sleep 0.01; done"), rehearsal.Finish("Done."))
		}
		const awaitEnd = `for i in $(seq 500); do kill -0 $(cat pid) || { touch ended; break; }; sleep 0.02; done`
		return r.Play(looptest.Script(awaitEnd), rehearsal.Finish("Done."))
	})
	w.Ralph(0, clitest.RunPlan()...)
	w.Has(w.Git("ls-files"), "ended")
}
