package plansync

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ralph/loop/event"
	"ralph/plan"
)

// entries makes a plan from lines such as "x id Title", whose first character is the mark.
func entries(lines ...string) *plan.Plan {
	p := &plan.Plan{Path: "PLAN.md", Format: plan.Checklist}
	for _, line := range lines {
		id, title, _ := strings.Cut(line[2:], " ")
		p.Tasks = append(p.Tasks, plan.Task{ID: id, Title: title, Done: line[0] == 'x', Dropped: line[0] == '~'})
	}
	return p
}

// adopt reconciles a plan, and folds the result into the state.
func adopt(state *event.State, p *plan.Plan, during string) Result {
	result := Reconcile(state, Reading{Plan: p, During: during, Mask: strings.Clone})
	state.Apply(event.Event{Body: event.PlanLoaded{Tasks: result.Tasks}})
	return result
}

// midRun is a run that has finished One, and is at work on Two.
func midRun() *event.State {
	state := &event.State{}
	adopt(state, entries("  a One", "  b Two", "  c Three"), "")
	for _, id := range []string{"a", "b"} {
		state.Apply(event.Event{Task: id, Body: event.TaskStarted{Attempt: 1}})
		state.Apply(event.Event{Task: id, Body: event.IterationStarted{Iteration: 1}})
	}
	state.Apply(event.Event{Task: "a", Body: event.TaskEnded{Status: event.Done}})
	return state
}

func describe(state *event.State) string {
	var tasks []string
	for _, t := range state.Tasks {
		text := fmt.Sprintf("%s %s %s", t.ID, t.Title, t.Status)
		if t.Vanished {
			text += " vanished"
		}
		tasks = append(tasks, text)
	}
	return strings.Join(tasks, ", ")
}

func TestAnEditCountsAsFarAsItsAuthorIsKnown(t *testing.T) {
	for name, c := range map[string]struct {
		edited          *plan.Plan
		during          string
		want, mismarked string
	}{
		"the user ticks a task":        {entries("x a One", "  b Two", "x c Three"), "", "a One done, b Two running, c Three done", ""},
		"an agent may have ticked it":  {entries("x a One", "  b Two", "x c Three"), "b", "a One done, b Two running, c Three pending", "c"},
		"the user reopens a task":      {entries("  a One", "  b Two", "  c Three"), "", "a One pending, b Two running, c Three pending", ""},
		"the user drops a task":        {entries("x a One", "  b Two", "~ c Three"), "", "a One done, b Two running, c Three skipped", ""},
		"an agent may have dropped it": {entries("x a One", "  b Two", "~ c Three"), "b", "a One done, b Two running, c Three pending vanished", ""},
		"the user deletes tasks":       {entries("  b Two"), "", "a One done, b Two running", ""},
		"an agent may have deleted it": {entries("x a One", "  b Two"), "b", "a One done, b Two running, c Three pending vanished", ""},
		"a running task is reworded":   {entries("x a One", "  b Easier", "  c Three"), "b", "a One done, b Two running, c Three pending", ""},
		"a finished task is replaced":  {entries("  a Urgent", "  b Two", "  c Three"), "b", "a One done, a~2 Urgent pending, b Two running, c Three pending", ""},
		"the tasks are renumbered":     {entries("  a Two", "  b Three"), "b", "a One done, b Two running, c Three pending", ""},
	} {
		t.Run(name, func(t *testing.T) {
			state := midRun()
			result := adopt(state, c.edited, c.during)
			if got := describe(state); got != c.want || strings.Join(result.Mismarked, "") != c.mismarked {
				t.Errorf("got %s, with %q mismarked", got, result.Mismarked)
			}
		})
	}
}

// Tasks are added, deleted and moved, and the plan numbers them by their places.
func TestATaskIsNeverMatchedToAnEntryWithAnotherTitleThatIsNew(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		titles := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"Three", "Urgent", "Later"}), 0, 3, rapid.ID).Draw(t, "others")
		titles = rapid.Permutation(append(titles, "One", "Two")).Draw(t, "order")
		var lines []string
		for i, title := range titles {
			mark := map[bool]string{true: "x", false: " "}[title == "One"]
			lines = append(lines, fmt.Sprintf("%s %c %s", mark, 'a'+i, title))
		}
		state := midRun()
		edited := entries(lines...)
		result := adopt(state, edited, "b")
		if result.Entries["a"].Title != "One" || result.Entries["b"].Title != "Two" || len(result.Mismarked) > 0 {
			t.Fatalf("got %s, with %q mismarked", describe(state), result.Mismarked)
		}
		for _, title := range titles {
			if !slices.ContainsFunc(state.Tasks, func(task event.Task) bool { return task.Title == title }) {
				t.Fatalf("%s is not in %s", title, describe(state))
			}
		}
		if again := adopt(state, edited, "b"); again.Changed {
			t.Fatalf("the same plan read again gives %s", describe(state))
		}
	})
}
