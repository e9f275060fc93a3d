//go:build unix && long

package e2e

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

func TestAnInterruptedInterviewKeepsItsGoalAndItsAnswers(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	w.Planner(clitest.ThreeQuestions, clitest.Submit("One"))
	screen := w.open("plan", "Sell lamps").shows("Which store?").press("Postgres").shows("Postgres").press(enter)
	screen.shows("2 of 3").press("\x03").closes(130)
	looptest.Equal(t, w.Git("status", "--porcelain"), "")

	w.Planner(clitest.Submit("One"))
	screen = w.open("plan").shows("What would you like to accomplish?", "Sell lamps").press(enter)
	screen.shows("2 of 3", "Postgres").press("\x1b[B").press(enter).shows("3 of 3").press(enter)
	w.Has(screen.shows("Proposed plan").press("y").closes(0), "ralph run --file .ralph/prd.json")
	w.Has(w.Told(event.Planner), "- Which store? Postgres\n- Which users? Guests\n- Which look? Plain")
	looptest.Equal(t, w.Git("status", "--porcelain", "--untracked-files")+w.Sessions(), "?? .ralph/prd.json")
}
