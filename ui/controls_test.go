package ui

import (
	"errors"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
)

func TestAPauseIsAReviewAndApprovalGoesOn(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.keys("p")
	d.sent(event.Pause{})
	d.emit("", event.PauseRequested{On: true})
	d.sees("pausing", "p keep going")

	d.verify("3")
	d.land("3", false)
	d.emit("", event.Held{Finished: "3", Next: "4"})
	d.sees("paused", "✓ 1 check · ✓ review · ! 1 finding", "412k tokens", "Next: 4 Rate-limit by API key",
		"a test was removed", "✓ The eleventh request", "TestBurst in", "For you to judge", "limit/clock.go")
	assertEqual(t, d.run.scopes, []event.Scope{{Task: "3"}})
	assertEqual(t, d.alerts, []string{"The run is paused and waits for you"})

	d.keys("a")
	d.sent(event.Approve{})
	d.emit("", event.Released{})
	d.work("4")
	d.sees("running", "Task 4 needs a Clock")
}

func TestARejectionNeedsANote(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.keys("x", "enter")
	d.sees("Reject task 3 Log each request", "rolled back, with all that came after it")
	d.sent()
	d.keys("quit logging bodies", "ctrl+j", "and add a test", "enter")
	d.sent(event.Reject{Task: "3", Note: "quit logging bodies\nand add a test"})
}

func TestSkippingTakesTheNextTaskAndAsksAboutARunningOne(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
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
	d := newDriver(t)
	d.showRunMidway(View{})
	d.keys("i", "use slog", "enter", "+", "-", "c", "y")
	d.sent(event.Steer{Task: "3", Note: "use slog"}, event.AdjustIterations{By: 1}, event.AdjustIterations{By: -1}, event.EndIteration{Task: "3"})
}

func TestMoreIterationsAreOfferedNearTheLimit(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.lacks("+ iterations")
	d.emit("", event.LimitsChanged{Limits: event.Limits{Iterations: 2}})
	d.sees("2 / 2 !", "+ iterations")
}

func TestAModelIsPickedByAFewLettersOrTypedInFull(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.keys("m", "opus", "enter")
	d.sent(event.SetModel{Model: "claude-opus-4.5"})

	d.run.fail = errors.New("this provider lists no models")
	d.keys("m")
	d.sees("This provider lists no models")
	d.keys("qwen3", "enter")
	d.sent(event.SetModel{Model: "qwen3"})
}

func TestAQuestionCountsDownAndAStrayKeyAllowsNothing(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.askQuestion(false)
	d.sees("needs you", "rm docs/old-limits.md", "in 1m 30s Ralph answers: No")
	d.time = d.time.Add(time.Minute)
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
		d := newDriver(t)
		d.showRunMidway(View{})
		d.askQuestion(true)
		d.keys(typed, "enter")
		d.sent(want)
	}
}

func TestWordsCutOffByTheDeadlineBecomeANote(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.askQuestion(true)
	d.keys("keep it ")
	d.emit("3", event.Answered{ID: 7, Answer: "No", Unattended: true})
	d.keys("quiet", "enter")
	d.sent(event.Steer{Task: "3", Note: "keep it quiet"})
	d.sees("Nobody answered, so: No")
}

func TestAQuestionWaitsForTheNoteThatIsBeingTyped(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.keys("i", "use ")
	d.askQuestion(false)
	d.keys("slog", "enter")
	d.sent(event.Steer{Task: "3", Note: "use slog"})
	d.sees("For this run")
}

func TestNoParallelTaskLandsUnseen(t *testing.T) {
	d := newDriver(t)
	d.showParallelRun()
	d.keys("1", "G")
	d.verify("2")
	d.awaitApproval("2", "first")
	d.sees("approve?", "needs you")
	d.keys("a")
	d.sent()
	d.sees("verified, and lands when you approve")
	d.keys("x", "too slow", "enter", "a")
	d.sent(event.Reject{Task: "2", Note: "too slow"}, event.Approve{Task: "2", Tree: "first"})
}

func TestKeysTypedAheadCannotBothShowAndApproveATask(t *testing.T) {
	d := newDriver(t)
	d.showParallelRun()
	d.keys("1", "G")
	d.awaitApproval("3", "first")
	d.keys("aaaaa")
	d.sent()
	d.keys("a")
	d.sent(event.Approve{Task: "3", Tree: "first"})
}

func TestASelectedTaskIsNotApprovedWhileItsWorkIsOutOfSight(t *testing.T) {
	for name, keys := range map[string][]string{"another tab": {"v"}, "another diff": {"D"}, "another pane": {"1"}} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t)
			d.resize(60, 20)
			d.showParallelRun()
			d.awaitApproval("2", "first")
			d.keys(keys...)
			d.keys("a")
			d.sent()
			d.keys("a")
			d.sent(event.Approve{Task: "2", Tree: "first"})
		})
	}
}

func TestAReworkIsApprovedOnlyOnceItsOwnDiffIsShown(t *testing.T) {
	for name, keys := range map[string][]string{"in the review": nil, "on the Diff tab": {"d"}} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t)
			d.resize(120, 50)
			d.showParallelRun()
			d.awaitApproval("2", "first")
			d.keys(keys...)
			d.keys("a")
			d.sent(event.Approve{Task: "2", Tree: "first"})

			d.keys(keys...)
			d.sees("limit/clock.go")
			d.run.diff = strings.ReplaceAll(sampleDiff, "clock.go", "reworked.go")
			finishReads := d.holdBackgroundWork()
			d.awaitApproval("2", "second")
			d.lacks("limit/clock.go")
			d.keys("a", "a", "a")
			d.sent()

			finishReads()
			d.sees("limit/reworked.go")
			d.keys("a")
			d.sent(event.Approve{Task: "2", Tree: "second"})
		})
	}
}

func TestAReadThatBeganBeforeAReworkIsNeverShownForIt(t *testing.T) {
	d := newDriver(t)
	d.resize(120, 50)
	d.showParallelRun()
	finishReads := d.holdBackgroundWork()
	d.awaitApproval("2", "first")
	d.run.diff = strings.ReplaceAll(sampleDiff, "clock.go", "reworked.go")
	d.awaitApproval("2", "second")

	finishOldRead := d.heldResults[0]
	d.heldResults = nil
	d.send(finishOldRead)
	d.lacks("limit/clock.go")
	finishReads()
	d.sees("limit/reworked.go")
}

func TestOnlyTheTaskWhoseBudgetWasRaisedShowsTheNewLimits(t *testing.T) {
	d := newDriver(t)
	d.resize(160, 40)
	d.showParallelRun()
	d.emit("", event.LimitsChanged{Limits: event.Limits{Iterations: 1, Tokens: 1_000_000}})
	d.sees("+ iterations")
	d.emit("1", event.BudgetRaised{Limit: event.Budget{Iterations: 7, Tokens: 2_000_000}})
	d.sees("206k / 2M", "1 / 7", "206k / 1M", "1 / 1 !", "This task may now use 7 iterations and 2M tokens")
	d.lacks("+ iterations")
}

func TestOneOfSeveralTasksCanBeSteeredAndZoomed(t *testing.T) {
	d := newDriver(t)
	d.showParallelRun()
	d.sees("▶ 1 Parse the config ─", "▷ 2 Add the /health route ─", "in line", "after 2,3")
	d.keys("1", "j", "i", "return 204", "enter")
	d.sent(event.Steer{Task: "2", Note: "return 204"})
	d.keys("z")
	d.sees("Task 2 needs")
	d.lacks("▷ 1")
}

func TestQuittingStopsAndASecondTimeStopsAtOnce(t *testing.T) {
	for _, key := range []string{"q", "ctrl+c"} {
		d := newDriver(t)
		d.showRunMidway(View{})
		d.askQuestion(false)
		d.keys(key)
		d.sent(event.Stop{})
		d.sees("stopping", "q stop now")
		d.keys("p", key)
		d.sent(event.Stop{Now: true})
	}
}

func TestAKeyThatDoesNothingSaysWhy(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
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

func TestLeavingAnAttachedRunOrSendingOneToTheBackgroundDoesNotStopIt(t *testing.T) {
	for key, tie := range map[string]Tie{"q": Guest, "ctrl+c": Guest, "b": Owner} {
		d := newDriver(t)
		d.showRunMidway(View{Tie: tie})
		c := d.front().(*cockpit)
		d.keys(key)
		d.sent()
		assertEqual(t, c.exits.done.finished, true)
	}
}

func TestAnAttachedScreenHasEveryKeyAndStopsTheRunOnlyAfterAYes(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{Tie: Guest})
	d.keys("p", "Q")
	d.sent(event.Pause{})
	d.sees("Stop the run?")
	d.keys("y")
	d.sent(event.Stop{})
}

func TestTheDemoCannotBeLeftInTheBackground(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{Tie: SameProcess})
	d.keys("b")
	d.sees("The demo ends with its screen.")
}

func TestOneListHasAllThatNeedsAPersonAndEachKeyWorksFromIt(t *testing.T) {
	d := newDriver(t)
	screens["needs"](d)
	d.sees("Task 3 has failed", "R retry · it used up its 10 iterations", "Task 1 is for you to judge", "x reject · The error page")
	d.keys("j", "x", "It is ugly", "enter")
	d.sent(event.Reject{Task: "1", Note: "It is ugly"})
}

func TestTheScreenStaysOpenWhenTheRunEnds(t *testing.T) {
	d := newDriver(t)
	screens["ended"](d)
	d.sees("scripted model", "Unfinished: 1 task failed", "it used up its 10 iterations", "! 2 Add the /health route", "Task 1: The error page")
	assertEqual(t, d.alerts, []string{"The run has ended: 2/5 done"})
	assertEqual(t, d.windowTitle, "ralph · 2/5 done · unfinished")
	d.keys("a")
	d.sent(event.Approve{})
}
