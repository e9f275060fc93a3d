//go:build unix

package e2e

import (
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestBareRalphGoesFromAGoalToAFinishedRunOnOneScreen(t *testing.T) {
	w := newWorld(t, looptest.Files{"README.md": "A shop."})
	w.Cast(event.Planner, func(r rehearsal.Request) rehearsal.Reply {
		if strings.Contains(r.Prompt, "Add a third") {
			return r.Play(clitest.Submit("One", "Two", "Three"))
		}
		return r.Play(clitest.ThreeQuestions, clitest.Submit("One", "Two"))
	})
	screen := w.open("--model-plan", "claude-sonnet-4", "--model-run", "claude-opus-4.5", "--format", "checklist")
	screen.shows("What would you like to accomplish?").press("Sell lamps").shows("Sell lamps").press(enter)
	screen.shows("Which store?").press("1A, 2C, 3B").shows("1A, 2C, 3B").press(enter)
	screen.shows("Proposed plan", "2 tasks").press("c").shows("What should change?").press("Add a third").shows("Add a third").press(enter)
	screen.shows("Proposed plan", "3 tasks").press("x").shows("2 tasks")
	looptest.Equal(t, w.Git("status", "--porcelain")+w.Sessions(), "")
	w.Has(screen.press("y").shows("2/2 done", "very task is done").press("q").closes(0), "The plan is in PLAN.md", "2 of 2 tasks done on ralph/shop")

	asked := w.Requests(event.Planner)
	w.Has(asked[0].Prompt, "Sell lamps")
	w.Has(asked[1].Last, "Which store? SQLite\nWhich users? Everybody\nWhich look? Bright")
	w.Has(asked[2].Prompt, "Which look? Bright", `"title": "Two"`)
	looptest.Equal(t, w.Sessions()+" "+asked[0].Model+" "+w.Requests(event.Executor)[0].Model, "Two,Three claude-sonnet-4 claude-opus-4.5")
	w.Has(w.Git("show", "HEAD:PLAN.md"), "- [x] US-003: Three")
}
