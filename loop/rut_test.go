package loop_test

import (
	"slices"
	"testing"

	"ralph/loop/event"
)

func TestARutEndsItsAttemptUnlessTheIterationHadDoneSomeWork(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ command, sessions string }{
		"it changes nothing": {"ls", "One,One"},
		"it changes a file":  {"echo again >> notes", "One,One,One,One"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One"), func(w *world) {
				w.Cast(event.Executor, func(request) reply { return shell(c.command) })
				w.Has(w.run(1), "Attempt 1 is over: the model kept repeating a call")
				equal(w, w.Sessions(), c.sessions)
			})
		})
	}
}

func TestAModelThatRepeatsSeveralCallsAtOnceIsInARut(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Agent(slices.Repeat([]reply{shell("ls").And(shell("pwd")).And(shell("true"))}, 12)...)
		w.Has(w.run(1, "-n", "1"), "kept repeating a call")
		equal(w, len(w.Requests(event.Executor)) <= 10, true)
	})
}
