package loop_test

import (
	"testing"
	"time"

	"ralph/loop/event"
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
