package ui

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/exp/golden"
	"github.com/muesli/termenv"

	"ralph/loop/event"
	"ralph/ui/look"
)

var frames = flag.String("frames", "", "a folder for each screen in colour, which freeze turns into a picture")

func afterKeys(setUp func(*driver, View), keys ...string) func(*driver) {
	return func(d *driver) {
		setUp(d, View{PlanFile: "PLAN.md"})
		d.keys(keys...)
	}
}

// screens is every state of the screen, by how to get there.
var screens = map[string]func(*driver){
	"busy": func(d *driver) { d.screen().Busy("Starting Copilot"); d.takeRequest() },
	"planning": func(d *driver) {
		d.busy.text = "Planning"
		d.busy.add(event.Event{Body: event.Text{Role: event.Planner, Delta: "First I will see how requests are routed."}})
		d.busy.add(event.Event{Body: event.ToolStarted{Role: event.Planner, Call: "1", Tool: "view", Summary: "routes.go"}})
	},
	"goal":      func(d *driver) { askGoal(d, "Limit each API key to ten requests a second") },
	"choose":    func(d *driver) { askChoice(d) },
	"confirm":   func(d *driver) { askConfirm(d) },
	"interview": func(d *driver) { askInterview(d, []string{"Each API key"}, nil) },
	"draft":     func(d *driver) { askReview(d); d.keys("j") },
	"starting":  func(d *driver) { d.supervise(View{}) },
	"running": func(d *driver) {
		d.showRunMidway(View{})
		d.emit("", event.Notice{Warning: true, Text: "big.bin is 40 MB, so no commit takes it in."})
	},
	"waiting": func(d *driver) {
		d.showRunMidway(View{Tie: Guest})
		d.emit("3", event.Used{Role: event.Executor, Context: 0.85, Tokens: event.Tokens{Input: 420_000}})
		d.emit("", event.Waiting{Reason: "Copilot's rate limit", Until: d.time.Add(time.Minute)})
	},
	"question":   func(d *driver) { d.showRunMidway(View{}); d.askQuestion(false) },
	"offer":      func(d *driver) { d.offerChecks(sampleOffer()...) },
	"offer-add":  func(d *driver) { d.offerChecks(sampleOffer()...); d.keys(" ", "a", "make e2e") },
	"offer-none": func(d *driver) { d.offerChecks() },
	"offer-many": func(d *driver) { d.offerChecks(manyOffered(30)...); d.keys("G", " ") },
	"cut-check":  func(d *driver) { d.showRunMidway(View{}); d.startCheck("3"); d.keys("c") },
	"steer":      afterKeys((*driver).showRunMidway, "i", "Use the clock that is already in internal/testclock, and do not write another."),
	"models":     afterKeys((*driver).showRunMidway, "m"),
	"help":       afterKeys((*driver).showRunMidway, "?"),
	"diff":       afterKeys((*driver).showRunMidway, "2", "d"),
	"checks":     afterKeys(func(d *driver, v View) { d.showRunMidway(v); d.failCheck("3") }, "l", "l"),
	"progress":   afterKeys((*driver).showRunMidway, "v", "/", "clock", "enter"),
	"review":     afterKeys((*driver).showPausedRun),
	"rollback":   afterKeys((*driver).showPausedRun, "2", "jjj", "r"),
	"undone":     afterKeys(func(d *driver, v View) { d.showPausedRun(v); d.rollBackToFirstTask() }, "2"),
	"yes-ended":  afterKeys((*driver).showRunEndedForYes),
	"yes-review": afterKeys((*driver).showRunEndedForYes, "1", "g", "j", "j"),
	"yes-dialog": afterKeys((*driver).showWaitingTask, "a"),
	"parallel":   (*driver).showParallelRun,
	"ended":      endWithAFailure,
	"retry":      func(d *driver) { endWithAFailure(d); d.keys("R", "The limiter is in rate.go.") },
	"needs":      func(d *driver) { endWithAFailure(d); d.keys("w") },
}

func endWithAFailure(d *driver) {
	d.showRunMidway(View{})
	d.scripted = true
	d.emit("3", event.TaskEnded{Status: event.Failed, Reason: "it used up its 10 iterations"})
	d.emit("", event.RunEnded{Exit: event.ExitUnfinished, Reason: "1 task failed"})
}

func TestEveryScreenLooksAsItShould(t *testing.T) {
	themes := map[string]*look.Theme{
		"dark":  look.New(termenv.TrueColor, true),
		"light": look.New(termenv.TrueColor, false),
		"plain": look.New(termenv.Ascii, true),
	}
	for name, setUp := range screens {
		t.Run(name, func(t *testing.T) {
			var all strings.Builder
			for _, screen := range []size{{40, 10}, {80, 24}, {200, 60}} {
				for shade, theme := range themes {
					d := newSizedDriver(t, theme, screen.width, screen.height)
					setUp(d)
					d.assertFrameIsWhole()
					d.saveFrame(fmt.Sprintf("%s-%d-%s.ansi", name, screen.width, shade))
					if shade == "dark" && screen.width < 200 {
						all.WriteString(d.text() + "\n\n")
					}
				}
			}
			golden.RequireEqual(t, all.String())
		})
	}
}

// saveFrame writes the frame in colour, if -frames names a folder.
func (d *driver) saveFrame(name string) {
	if *frames != "" {
		assertNoError(d, os.WriteFile(filepath.Join(*frames, name), []byte(d.View()), 0o644))
	}
}

func TestNoFrameIsBrokenAtAnySize(t *testing.T) {
	for name, setUp := range screens {
		t.Run(name, func(t *testing.T) {
			d := newDriver(t)
			setUp(d)
			for _, width := range []int{1, 23, 24, 40, 41, 43, 44, 59, 75, 76, 77, 107, 160} {
				for _, height := range []int{1, 7, 10, 11, 13, 14, 16, 20, 33} {
					d.resize(width, height)
					d.assertFrameIsWhole()
				}
			}
		})
	}
}

func TestWithoutColourNothingIsPaintedInOne(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(\d*;)*[349]\d[;m]`)
	for name, setUp := range screens {
		d := newSizedDriver(t, look.New(termenv.Ascii, true), 80, 24)
		setUp(d)
		if paint := colour.FindString(d.View()); paint != "" {
			t.Errorf("%s is painted with %q", name, paint)
		}
	}
}
