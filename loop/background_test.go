package loop_test

import (
	"strings"
	"testing"
	"time"

	"ralph/loop/agent/agenttest"
	"ralph/loop/event"
)

func TestAnAgentThatWaitsForItsBuildIsWokenWithoutAPromptAndHasNotStalled(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Agent(shell("touch one"), agenttest.Background(9*time.Minute), say("I will wait."), finish("Built."))
		w.Has(w.run(0, "-n", "1", "--stall-timeout", "1m"), "waits for a command in the background, for up to 10m")
		equal(w, w.Requests(event.Executor)[3].Last, "The command has ended.")
	})
}

func TestAServerThatNeverEndsIsWaitedForOnlySoLong(t *testing.T) {
	scenario(t, plan("Claims", "Reminded", "Silent"), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			ending := map[string][]reply{
				"Claims":   {say("<promise>COMPLETE</promise>")},
				"Reminded": {say("It is served."), finish("Done.")},
			}[r.Task()]
			return r.Play(append([]reply{shell("touch " + r.Task()), agenttest.Background(24 * time.Hour)}, ending...)...)
		})
		said := w.run(1, "-n", "1", "--iteration-timeout", "3m")
		equal(w, w.statuses(), "done done failed")
		equal(w, strings.Count(said, "in the background, for up to 1m0s"), 3)
		w.Has(said, "It stopped without calling finish_task")
		w.Lacks(said, "ran past")
		equal(w, strings.Count(w.Told(event.Executor), "A command of yours is still running"), 2)
	})
}
