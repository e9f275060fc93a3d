package scorecard

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/journal"
)

// store makes a run whose events are a minute apart, and all about one task but for its starts.
func store(tb testing.TB, bodies ...event.Body) journal.Run {
	tb.Helper()
	dir := tb.TempDir()
	run := journal.At(dir, dir).New("branch", "", journal.Source{})
	if err := run.Save(); err != nil {
		tb.Fatal(err)
	}
	opened, err := run.Open()
	if err != nil {
		tb.Fatal(err)
	}
	defer opened.Close()
	for i, body := range bodies {
		e := event.Event{Time: time.Unix(int64(i)*60, 0), Task: "task", Body: body}
		if _, starts := body.(event.RunStarted); starts {
			e.Task = ""
		}
		if err := opened.Append(e); err != nil {
			tb.Fatal(err)
		}
	}
	return run
}

func used(role event.Role, model string) event.Used {
	return event.Used{Role: role, Model: model, Tokens: event.Tokens{Cost: 1}}
}

func TestEachModelBearsItsOwnIterationsAndOnlyTheLastHasFinished(t *testing.T) {
	done := event.TaskEnded{Status: event.Done}
	scores, err := Of([]journal.Run{
		store(t, event.RunStarted{},
			event.IterationStarted{Model: "small"}, used(event.Executor, "small"), event.Claimed{}, used(event.Reviewer, "judge"),
			event.RunStarted{}, // The process has crashed.
			event.TaskStarted{}, event.IterationStarted{}, used(event.Executor, "large"), event.Claimed{}, done),
		store(t, event.RunStarted{}, event.IterationStarted{Model: "large"}, event.Claimed{}, event.PhaseChanged{Phase: event.PhaseApproval}, done),
		store(t, event.RunStarted{Scripted: true}, event.IterationStarted{}, used(event.Executor, "script"), event.Claimed{}, done),
	})
	want := []Score{
		{Model: "large", Tried: 2, Finished: 2, AtFirstClaim: 1, Spent: event.Tokens{Cost: 1}, Took: 5 * time.Minute},
		{Model: "small", Tried: 1, Spent: event.Tokens{Cost: 2}, Took: 3 * time.Minute},
	}
	if err != nil || !slices.Equal(scores, want) {
		t.Fatalf("got %+v, %v", scores, err)
	}
}

func BenchmarkTwoHundredRunsOfAThousandEvents(b *testing.B) {
	bodies := []event.Body{event.RunStarted{}, event.IterationStarted{}}
	for i := range 998 {
		bodies = append(bodies, used(event.Executor, fmt.Sprint(i%3)))
	}
	runs := slices.Repeat([]journal.Run{store(b, bodies...)}, 200)
	for b.Loop() {
		if _, err := Of(runs); err != nil {
			b.Fatal(err)
		}
	}
}
