package ui

import (
	"testing"

	"ralph/loop/event"
)

func TestARollbackShowsWhatItUndoesAndCanBeTakenBack(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.keys("2", "jjj", "r")
	d.sees("Roll back to d4735e3 (1 done)?", "Takes back 3 checkpoints", "D limit/clock.go")
	d.keys("enter")
	d.sent()
	d.keys("y")
	d.sent(event.Rollback{To: 3})

	d.rollBackToFirstTask()
	d.sees("1/5 done", "↶ e7f6c01 3 done", "◉ d4735e3")
	d.keys("u")
	d.sent(event.Undo{})

	d.keys("k", "r")
	d.sees("Restore 4e07408 (2 done)?", "Brings back 1 checkpoint")
	d.keys("up", "y")
	d.sent(event.Rollback{To: 5})
}

func TestUndoAsksFirstOnceTheRunHasGoneOn(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.rollBackToFirstTask()
	d.sees("u undo")
	d.work("2")
	d.land("2", false)
	d.lacks("u undo")
	d.keys("u")
	d.sent()
	d.keys("y")
	d.sent(event.Undo{})
}

func TestWithNothingPickedAPausedRunRollsOneCheckpointBack(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.keys("r", "y")
	d.sent(event.Rollback{To: d.state.Back(1).N})
}

func TestARollbackWarnsThatItStopsRunningTasks(t *testing.T) {
	d := newDriver(t)
	d.showParallelRun()
	d.keys("r")
	d.sees("Stops 3 running tasks.")
}
