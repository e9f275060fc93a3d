package loop_test

import (
	"testing"
	"time"

	"ralph/loop/agent/agenttest"
	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func TestANoteCountsAsHeardOnlyIfARequestHasBegunSince(t *testing.T) {
	const note = "Mind the gap."
	for name, c := range map[string]struct {
		slowTurn int
		sessions string
	}{
		"it comes before the request that claims": {0, "One"},
		"it comes during the request that claims": {1, "One,One"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One"), func(w *world) {
				turns := []reply{shell("touch one.txt"), finish("Done.")}
				turns[c.slowTurn].Delay = time.Minute
				w.Agent(turns...)
				s := w.watch()
				s.do(event.Steer{Task: "one", Note: note})
				time.Sleep(5 * time.Minute)
				s.do()
				equal(w, w.statuses()+" "+w.Sessions(), "done "+c.sessions)
				w.Has(w.Told(event.Executor), note)
			})
		})
	}
}

func TestANoteOutlastsTheDeathOfTheAgent(t *testing.T) {
	const note = "Mind the gap."
	scenario(t, plan("One"), func(w *world) {
		w.Cast(event.Executor, func(r rehearsal.Request) reply {
			if len(w.Requests(event.Executor)) > 1 {
				return diligent(r)
			}
			return reply{Delay: time.Minute, Fault: &rehearsal.Fault{Status: agenttest.StatusDied}}
		})
		s := w.watch()
		s.do(event.Steer{Task: "one", Note: note})
		time.Sleep(5 * time.Minute)
		s.do()
		equal(w, w.statuses(), "done")
		w.Has(w.Requests(event.Executor)[1].Prompt, note)
	})
}
