package ui

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
)

func (d *driver) emitRemarks(from, to int) {
	for n := from; n <= to; n++ {
		d.emit("3", event.Text{Role: event.Executor, Delta: fmt.Sprintf("Remark %d.\n\n", n)})
	}
}

func TestOutputFollowsItsEndUntilTheUserScrolls(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.emitRemarks(1, 30)
	d.sees("Remark 30.")
	d.keys("k")
	d.emitRemarks(31, 40)
	d.lacks("Remark 40.")

	d.land("3", false)
	d.work("4")
	d.sees("Remark 29.")
	d.keys("esc")
	d.sees("Task 4 needs")
}

func TestAToolCallOpensToItsOutputOrDiff(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.lacks("shop/limit")
	d.keys("enter")
	d.sees("▾ bash", "shop/limit")
	d.keys("enter", "K", "enter")
	d.sees("13 +     now := b.clock.Now()")
	d.lacks("shop/limit")
}

func TestASearchFindsWhatAClosedCallHides(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.emitRemarks(1, 30)
	d.keys("/", "SHOP/limit", "enter")
	d.sees("shop/limit", "/SHOP/limit")
	d.keys("/", "nowhere", "enter")
	d.sees("No match for “nowhere”.")
	d.keys("j")
	d.lacks("No match")
	d.keys("n")
	d.sees("No match for “nowhere”.")
	d.sent()
}

func TestASearchInThePlanSelectsTasks(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.keys("1", "/", "limit", "enter")
	d.sees("▌· 4")
	d.keys("n")
	d.sees("▌· 5")
	d.keys("n")
	d.sees("▌· 4")
}

func TestAnEarlierTaskOrCheckpointShowsItsTranscript(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.emitRemarks(1, 30)
	d.keys("1", "g")
	d.sees("Task 1 needs", "Review passed")
	d.keys("2", "g")
	d.sees("Iteration 1", "got 11, want 10")
}

func TestAPastRunOpensOnItsTimeline(t *testing.T) {
	d := newDriver(t)
	d.startRun(1)
	d.work("1")
	d.land("1", false)
	d.emit("", event.RunEnded{Exit: event.ExitInterrupted})
	d.supervise(View{Timeline: true})
	d.sees("▌◉ 6b86b27 1 done")
	d.keys("j", "r", "y")
	d.sent(event.Rollback{To: 1})
}

func TestADiffIsOfATaskACheckpointOrTheRun(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.keys("d")
	d.sees("Task 3 Log each request  2 files +5 −1")
	d.keys("2", "j")
	d.sees("4e07408 2 done  2 files")
	d.keys("D")
	d.sees("The whole run")
	assertEqual(t, d.run.scopes, []event.Scope{{Task: "3"}, {Checkpoint: 5}, {Checkpoint: 4}, {}})
}

func TestProgressIsLiveAndWrapsAgain(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.keys("v")
	d.lacks("never sleep, because the suite has to pass on a slow machine too.")
	d.resize(200, 40)
	d.sees("never sleep, because the suite has to pass on a slow machine too.")
	d.run.progress += "\n## Task 3: fresh news\n"
	d.land("3", false)
	d.sees("Task 3: fresh news")
	d.keys("v")
	d.lacks("Learnings")
}

func TestWhatCannotBeReadIsSaidInItsPlace(t *testing.T) {
	for _, keys := range []string{"d", "v", "r", "1g"} {
		d := newDriver(t)
		d.showRunMidway(View{})
		d.run.fail = errors.New("the disk is gone")
		d.keys(keys)
		d.sees("he disk is gone")
	}
}

func TestAFoldedCheckpointIsHiddenAndAnUndoneOneDimmed(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.lacks("1 iter 1")
	d.rollBackToFirstTask()
	if row := string(d.theme.Dim) + "↶ e7f6c01 3 done ✓"; !strings.Contains(d.View(), row) {
		t.Fatalf("no %q in\n%s", row, d.View())
	}
}

func TestARunsNoticeShowsWhateverIsSelected(t *testing.T) {
	for _, keys := range []string{"1g", "2j", "d", "v", "0", "ll"} {
		for _, width := range []int{40, 100} {
			d := newDriver(t)
			d.resize(width, 12)
			d.showRunMidway(View{})
			d.keys(keys)
			d.emit("", event.Notice{Warning: true, Text: "The push failed."})
			d.sees("The push failed.")
		}
	}
}

func TestAWarningOutlastsTasksUntilItIsCleared(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.emit("", event.Notice{Text: "Pushed."}, event.Notice{Warning: true, Text: "Low on disk."})
	d.land("3", false)
	d.time = d.time.Add(time.Minute)
	d.work("4")
	d.lacks("Pushed.")
	d.sees("Low on disk.")
	d.keys("esc")
	d.lacks("Low on disk.")
	d.keys("0")
	d.sees("Pushed.", "Low on disk.")
}

func TestAWaitCountsDown(t *testing.T) {
	d := newDriver(t)
	screens["waiting"](d)
	d.sees("Going on in 56s: Copilot's rate limit")
	d.time = d.time.Add(50 * time.Second)
	d.send(tickMsg{})
	d.sees("Going on in 6s")
	d.emit("", event.Waiting{})
	d.lacks("Going on in")
}

func TestAPausedRunAsksForNoTicks(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	d.ticks = 0
	d.send(tickMsg{due: d.nextTick})
	d.keys("j", "d", "?")
	assertEqual(t, d.ticks, 0)
	d.emit("", event.Released{})
	assertEqual(t, d.ticks, 1)
}

func TestTheMouseSelectsOpensScrollsAndPresses(t *testing.T) {
	d := newDriver(t)
	d.showRunMidway(View{})
	d.mouse(tea.MouseButtonLeft, "Parse the")
	d.sees("Task 1 needs")
	d.mouse(tea.MouseButtonLeft, "go test ./limit")
	d.sees("shop/limit")
	d.mouse(tea.MouseButtonWheelDown, "Parse the")
	d.sees("Task 2 needs")
	d.mouse(tea.MouseButtonLeft, "Progress")
	d.sees("Learnings")
	d.mouse(tea.MouseButtonLeft, "p pause")
	d.sent(event.Pause{})

	d.askQuestion(false)
	d.mouse(tea.MouseButtonLeft, "For this run")
	d.sent()
	d.mouse(tea.MouseButtonLeft, "For this run")
	d.sent(event.Answer{ID: 7, Choice: 1})
}

func TestANarrowWindowShowsOnePaneAtATime(t *testing.T) {
	d := newDriver(t)
	d.resize(50, 14)
	d.showRunMidway(View{})
	d.lacks("Plan ─")
	d.keys("tab")
	d.sees("Plan ─")
	d.keys("tab")
	d.sees("Checkpoints ─")
	d.keys("enter")
	d.sees("Output")
}

func TestControlSequencesNeverReachTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;title\a\x1b[2J\r&#27;[2J&#x9b;2Jb"
	d := newDriver(t)
	d.showRunMidway(View{})
	d.run.progress = hostile
	d.emit("3", event.Text{Role: event.Executor, Delta: event.Printable(hostile)})
	d.assertFrameIsWhole()
	d.keys("v", "i")
	d.send(paste(hostile))
	d.assertFrameIsWhole()
}

func TestAPasteIsNeverTakenForKeys(t *testing.T) {
	d := newDriver(t)
	d.showPausedRun(View{})
	for _, text := range []string{"a", "quarry"} {
		d.send(paste(text))
	}
	d.sent()
}

func TestCtrlZSuspends(t *testing.T) {
	assertEqual[tea.Msg](t, newDriver(t).press(tea.KeyMsg{Type: tea.KeyCtrlZ})(), tea.SuspendMsg{})
}
