//go:build unix

package e2e

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestAfterAKillTheBudgetsGoOnAndTheUsersWorkIsWhole(t *testing.T) {
	t.Parallel()
	for _, then := range []string{"resume", "roll back"} {
		t.Run(then, func(t *testing.T) {
			w := newWorld(t, beforeWork)
			w.leaveWork()
			before := w.Picture()
			w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
				if r.Task() == "Two" {
					return r.Play(looptest.Costing(600, looptest.Script("rm .env; echo '- [x] One\n- [x] Two' > PLAN.md; echo half > half")), looptest.Hang)
				}
				return looptest.Costing(1, looptest.Diligent(r))
			})
			args := clitest.RunPlan("--yes", "--no-review", "--max-tokens", "1000")
			p := w.start(args...)
			w.awaitFirstCall("Two")
			w.Await("its tokens", func() bool { return w.Status().Tokens.Input > 600 })
			w.Must(p.Process.Kill())
			p.exits(-1)
			looptest.Equal(t, w.Statuses(), "done pending")
			if then == "resume" {
				w.Has(w.Ralph(1, args...), "used up its 1000 tokens")
				looptest.Equal(t, w.Statuses(), "done failed")
			}
			w.Ralph(0, "rollback", "--all")
			looptest.Equal(t, w.Picture(), before)
		})
	}
}
