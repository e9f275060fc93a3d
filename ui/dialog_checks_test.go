package ui

import (
	"fmt"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
)

func sampleOffer() []event.OfferedCheck {
	return []event.OfferedCheck{
		{Result: event.CheckFinished{Name: "go vet ./...", Outcome: event.CheckPassed, Took: 1200 * time.Millisecond}},
		{Result: event.CheckFinished{Name: "make test", Outcome: event.CheckFailed, CutShort: true, Took: 4 * time.Minute}},
		{Result: event.CheckFinished{Name: "web: npm test", Outcome: event.CheckFailed, Took: 14 * time.Second}},
	}
}

func manyOffered(n int) (rows []event.OfferedCheck) {
	for i := range n {
		name := fmt.Sprintf("packages/a-service-with-a-rather-long-name-%d: npm run typecheck", i+1)
		rows = append(rows, event.OfferedCheck{Result: event.CheckFinished{Name: name, Outcome: event.CheckPassed, Took: time.Second}})
	}
	return rows
}

func (d *driver) offerChecks(rows ...event.OfferedCheck) {
	d.supervise(View{})
	d.emit("", event.RunStarted{Run: "1", Branch: "ralph/plan", Plan: "PLAN.md"})
	detail := "Ralph verifies each task with the ticked checks."
	if len(rows) == 0 {
		detail = "Ralph found no check here."
	}
	d.emit("", event.Asked{Question: event.Question{
		ID: 1, Title: "The checks of this project", Detail: detail, Choices: []string{"Go on", "Save and go on", "Add a check"},
		Deadline: d.time.Add(time.Minute), Offer: &event.CheckOffer{Checks: rows},
	}})
}

func (d *driver) startCheck(task string) {
	d.emit(task, event.CheckStarted{Name: "make test", Command: "make test"})
}

func TestTheFirstKeyAmongTheChecksEndsTheCountdown(t *testing.T) {
	d := newDriver(t)
	d.offerChecks(sampleOffer()...)
	d.keys("esc", "o")
	d.sent()
	d.sees("Ralph answers")

	d.keys(" ", "k")
	d.sent(event.LiftDeadline{ID: 1})
	d.lacks("Ralph answers")
}

func TestTicksOutlastPuttingTheChecksAside(t *testing.T) {
	d := newDriver(t)
	d.offerChecks(sampleOffer()...)
	d.keys(" ", "esc", "o")
	d.mouse(tea.MouseButtonLeft, "web: npm test")
	d.keys("s")
	d.sent(event.LiftDeadline{ID: 1}, event.Answer{ID: 1, Choice: event.SaveChecks, Unticked: []string{"make test", "web: npm test"}})
}

func TestACommandIsTypedWithoutItsLettersBeingKeys(t *testing.T) {
	d := newDriver(t)
	d.offerChecks()
	d.keys(" ", "j", "a", "enter", "s", "q", " ", "a", "enter")
	d.sent(event.LiftDeadline{ID: 1}, event.Answer{ID: 1, Choice: event.AddCheck, Text: "sq a"})
}

func TestTheKeyThatCutsACheckIsOfferedOnlyWhileOneRuns(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.lacks("cut check")

	d.startCheck("3")
	d.sees("c cut check")
	d.keys("c", "y")
	d.sent(event.CutCheckShort{Task: "3", Name: "make test"})

	d.emit("3", event.CheckFinished{Name: "make test", Outcome: event.CheckFailed, CutShort: true})
	d.lacks("cut check")
	d.emit("3", event.PhaseChanged{Phase: event.PhaseProving})
	d.keys("c", "y")
	d.sent(event.CutCheckShort{Task: "3"})
}

func TestACheckBeforeTheFirstTaskCanBeCutShort(t *testing.T) {
	d := newDriver(t)
	d.supervise(View{})
	d.startCheck("")
	d.keys("c", "y")
	d.sent(event.CutCheckShort{Name: "make test"})
}

func TestALongListOfChecksOpensAtTheOneThatFailed(t *testing.T) {
	d := newDriver(t)
	rows := manyOffered(30)
	rows[27].Result.Outcome = event.CheckFailed
	d.offerChecks(rows...)
	d.sees("✗ failed", "name-28: npm run typecheck")
}
