package ui

import (
	"errors"
	"testing"
	"time"

	"ralph/loop/event"
)

func TestAPauseIsAReviewAndApprovalGoesOn(t *testing.T) {
	d := darkDesk(t)
	d.midway(View{})
	d.keys("p")
	d.sent(event.Pause{})
	d.emit("", event.PauseRequested{On: true})
	d.sees("pausing", "p keep going")

	d.verify("3")
	d.land("3", false)
	d.emit("", event.Held{Finished: "3", Next: "4"})
	d.sees("paused", "✓ 1 check · ✓ review · ! 1 finding", "412k tokens", "Next: 4 Rate-limit by API key",
		"a test was removed", "✓ The eleventh request", "TestBurst in", "For you to judge", "limit/clock.go")
	same(t, d.run.scopes, []event.Scope{{Task: "3"}})
	same(t, d.alerts, []string{"The run is paused and waits for you"})

	d.keys("a")
	d.sent(event.Approve{})
	d.emit("", event.Released{})
	d.work("4")
	d.sees("running", "Task 4 needs a Clock")
}

func TestARejectionNeedsANote(t *testing.T) {
	d := darkDesk(t)
	d.held(View{})
	d.keys("x", "enter")
	d.sees("Reject task 3 Log each request", "rolled back, with all that came after it")
	d.sent()
	d.keys("quit logging bodies", "ctrl+j", "and add a test", "enter")
	d.sent(event.Reject{Task: "3", Note: "quit logging bodies\nand add a test"})
}

func TestSkippingTakesTheNextTaskAndAsksAboutARunningOne(t *testing.T) {
	d := darkDesk(t)
	d.held(View{})
	d.keys("s")
	d.sent(event.Skip{Task: "4"})

	d.emit("", event.Released{})
	d.work("4")
	d.keys("s", "enter")
	d.sees("Skip task 4 Rate-limit by API key?")
	d.keys("n")
	d.sent()
	d.keys("s", "y")
	d.sent(event.Skip{Task: "4"})
}

func TestTheRunningIterationCanBeSteered(t *testing.T) {
	d := darkDesk(t)
	d.midway(View{})
	d.keys("i", "use slog", "enter", "+", "-", "c", "y")
	d.sent(event.Steer{Task: "3", Note: "use slog"}, event.AdjustIterations{By: 1}, event.AdjustIterations{By: -1}, event.EndIteration{Task: "3"})
}

func TestMoreIterationsAreOfferedNearTheLimit(t *testing.T) {
	d := darkDesk(t)
	d.midway(View{})
	d.lacks("+ iterations")
	d.emit("", event.LimitsChanged{Limits: event.Limits{Iterations: 2}})
	d.sees("2 / 2 !", "+ iterations")
}

func TestAModelIsPickedByAFewLettersOrTypedInFull(t *testing.T) {
	d := darkDesk(t)
	d.midway(View{})
	d.keys("m", "opus", "enter")
	d.sent(event.SetModel{Model: "claude-opus-4.5"})

	d.run.fail = errors.New("this provider lists no models")
	d.keys("m")
	d.sees("This provider lists no models")
	d.keys("qwen3", "enter")
	d.sent(event.SetModel{Model: "qwen3"})
}

func TestAQuestionCountsDownAndAStrayKeyAllowsNothing(t *testing.T) {
	d := darkDesk(t)
	d.midway(View{})
	d.question(false)
	d.sees("needs you", "rm docs/old-limits.md", "in 1m 30s Ralph answers: No")
	d.at = d.at.Add(time.Minute)
	d.keys("y", "a", "1")
	d.sees("in 30s Ralph answers: No")
	d.sent()

	d.keys("esc")
	d.sees("? Let the agent delete a file? · in 30s", "o answer")
	d.keys("o", "enter")
	d.sent(event.Answer{ID: 7, Choice: 2})
}

func TestAQuestionTakesWordsOrANumber(t *testing.T) {
	for typed, want := range map[string]event.Answer{"quietly": {ID: 7, Choice: 2, Text: "quietly"}, "2": {ID: 7, Choice: 1}} {
		d := darkDesk(t)
		d.midway(View{})
		d.question(true)
		d.keys(typed, "enter")
		d.sent(want)
	}
}

func TestWordsCutOffByTheDeadlineBecomeANote(t *testing.T) {
	d := darkDesk(t)
	d.midway(View{})
	d.question(true)
	d.keys("keep it ")
	d.emit("3", event.Answered{ID: 7, Answer: "No", Unattended: true})
	d.keys("quiet", "enter")
	d.sent(event.Steer{Task: "3", Note: "keep it quiet"})
	d.sees("Nobody answered, so: No")
}

func TestAQuestionWaitsForTheNoteThatIsBeingTyped(t *testing.T) {
	d := darkDesk(t)
	d.midway(View{})
	d.keys("i", "use ")
	d.question(false)
	d.keys("slog", "enter")
	d.sent(event.Steer{Task: "3", Note: "use slog"})
	d.sees("For this run")
}

func TestNoParallelTaskLandsUnseen(t *testing.T) {
	d := darkDesk(t)
	d.sideBySide()
	d.keys("1", "G")
	d.verify("2")
	d.emit("2", event.PhaseChanged{Phase: event.PhaseApproval})
	d.sees("approve?", "needs you")
	d.keys("a")
	d.sent()
	d.sees("verified, and lands when you approve")
	d.keys("x", "too slow", "enter", "a")
	d.sent(event.Reject{Task: "2", Note: "too slow"}, event.Approve{Task: "2"})
}

func TestOneOfSeveralTasksCanBeSteeredAndZoomed(t *testing.T) {
	d := darkDesk(t)
	d.sideBySide()
	d.sees("▶ 1 Parse the config ─", "▷ 2 Add the /health route ─", "in line", "after 2,3")
	d.keys("1", "j", "i", "return 204", "enter")
	d.sent(event.Steer{Task: "2", Note: "return 204"})
	d.keys("z")
	d.sees("Task 2 needs")
	d.lacks("▷ 1")
}

func TestQuittingStopsAndASecondTimeStopsAtOnce(t *testing.T) {
	for _, key := range []string{"q", "ctrl+c"} {
		d := darkDesk(t)
		d.midway(View{})
		d.question(false)
		d.keys(key)
		d.sent(event.Stop{})
		d.sees("stopping", "q stop now")
		d.keys("p", key)
		d.sent(event.Stop{Now: true})
	}
}

func TestAKeyThatDoesNothingSaysWhy(t *testing.T) {
	d := darkDesk(t)
	d.midway(View{})
	for key, why := range map[string]string{
		"a": "Nothing waits for approval", "u": "There is no rollback to undo.", "e": "This plan is not one file",
		"x": "Select a task that this run has finished.", "n": "Nothing is being searched for",
	} {
		d.lacks(why)
		d.keys(key)
		d.sees(why)
	}
	d.sent()
}

func TestAWatcherCanSendNothing(t *testing.T) {
	d := darkDesk(t)
	d.held(View{ReadOnly: true, PlanFile: "PLAN.md"})
	for _, key := range "axpisurc+-me!" {
		d.keys(string(key))
		d.sees("You are watching")
	}
	c := d.front()
	d.keys("q")
	d.sent()
	same(t, c.ending().over, true)
}

func TestTheScreenStaysOpenWhenTheRunEnds(t *testing.T) {
	d := darkDesk(t)
	screens["ended"](d)
	d.sees("scripted model", "Unfinished: 1 task failed", "it used up its 10 iterations", "! 2 Add the /health route", "Task 1: The error page")
	same(t, d.alerts, []string{"The run has ended: 2/5 done"})
	same(t, d.windowTitle, "ralph · 2/5 done · unfinished")
	d.keys("a")
	d.sent(event.Approve{})
}
