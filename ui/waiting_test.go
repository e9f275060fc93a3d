package ui

import (
	"testing"

	"ralph/loop/event"
)

// showWaitingTask is a run whose third task waits for a yes, while the fourth is at work.
func (d *driver) showWaitingTask(v View) {
	d.showRunMidway(v)
	d.verify("3")
	d.emit("3", event.TaskEnded{
		Status: event.WaitsForYes, Tree: "tree-3", Deletes: []string{"docs/old-limits.md", "limit/legacy.go"},
		Reason: "it is verified, and deletes docs/old-limits.md and limit/legacy.go, which its text does not ask for",
	})
	d.work("4")
}

// showRunEndedForYes is that run once nothing else is left to do.
func (d *driver) showRunEndedForYes(v View) {
	d.showWaitingTask(v)
	d.land("4", false)
	d.emit("", event.RunEnded{Exit: event.ExitUnfinished, Reason: "task 3 waits for your yes: `ralph approve 3` lands it"})
}

func TestDeletionsAreApprovedOnlyAfterTheyAreListed(t *testing.T) {
	for name, setUp := range map[string]func(*driver, View){"at work": (*driver).showWaitingTask, "ended": (*driver).showRunEndedForYes} {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t)
			setUp(d, View{})
			assertEqual(t, d.alerts[0], "A task waits for your yes to a deletion")
			d.sees("1 waiting", "? 3 Log each", "approve?", "a approve")
			d.keys("a", "a", "enter")
			d.sees("Let task 3 delete 2 files?", "docs/old-limits.md", "limit/legacy.go")
			d.keys("n")
			d.sent()
			d.keys("a", "y")
			d.sent(event.Approve{Task: "3", Tree: "tree-3"})
		})
	}
}

func TestAWaitingTaskCanBeRejected(t *testing.T) {
	d := newDriver(t)
	d.showRunEndedForYes(View{})
	d.keys("x", "Keep them", "enter")
	d.sent(event.Reject{Task: "3", Note: "Keep them"})
}

func TestAWaitingTaskDoesNotKeepAFailedOneFromBeingTriedAgain(t *testing.T) {
	d := newDriver(t)
	d.showWaitingTask(View{})
	d.emit("4", event.TaskEnded{Status: event.Failed})
	d.emit("", event.RunEnded{Exit: event.ExitUnfinished})
	d.keys("a")
	d.sent(event.Approve{})
	d.keys("1", "g", "j", "j", "a", "y")
	d.sent(event.Approve{Task: "3", Tree: "tree-3"})
}

func TestABranchThatLagsIsShownUntilItCatchesUp(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	const obstacle = "you have changed routes.go"
	d.emit("", event.Notice{Warning: true, Text: "The branch stays behind, since " + obstacle}, event.Followed{Checkout: event.Checkout{Obstacle: obstacle}})
	d.sees("branch behind", obstacle)
	d.emit("", event.Followed{})
	d.lacks("behind")
}

func TestAShellOpensInTheWorkspaceOnlyWhileItsTaskRuns(t *testing.T) {
	d := newDriver(t)
	c := d.supervise(View{Dir: "/project"})
	d.startRun(1)
	d.emit("1", event.TaskStarted{Attempt: 1, Worktree: "/cache/1"})
	dir, _ := c.shellPlace()
	assertEqual(t, dir, "/cache/1")
	d.land("1", false)
	dir, _ = c.shellPlace()
	assertEqual(t, dir, "/project")
}
