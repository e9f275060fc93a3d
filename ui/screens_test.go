package ui

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/exp/golden"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"ralph/loop/event"
	"ralph/plan"
	"ralph/ui/look"
)

var frames = flag.String("frames", "", "a folder for each screen in colour, which freeze turns into a picture")

func after(setUp func(*desk, View), keys ...string) func(*desk) {
	return func(d *desk) {
		setUp(d, View{PlanFile: "PLAN.md"})
		d.keys(keys...)
	}
}

func running(d *desk, v View) { d.midway(v) }

// screens is every state of the screen, by how to get there.
var screens = map[string]func(*desk){
	"busy": func(d *desk) { d.screen().Busy("Starting Copilot"); d.deliver() },
	"planning": func(d *desk) {
		d.busy.text = "Planning"
		d.busy.add(event.Event{Body: event.Text{Role: event.Planner, Delta: "First I will see how requests are routed."}})
		d.busy.add(event.Event{Body: event.ToolStarted{Role: event.Planner, Call: "1", Tool: "view", Summary: "routes.go"}})
	},
	"goal":      func(d *desk) { askGoal(d, "Limit each API key to ten requests a second") },
	"choose":    func(d *desk) { askChoice(d) },
	"confirm":   func(d *desk) { askConfirm(d) },
	"interview": func(d *desk) { askInterview(d, []string{"Each API key"}, nil) },
	"draft":     func(d *desk) { askReview(d); d.keys("j") },
	"starting":  func(d *desk) { d.supervise(View{}) },
	"running": func(d *desk) {
		d.midway(View{})
		d.emit("", event.Notice{Warning: true, Text: "big.bin is 40 MB, so no commit takes it in."})
	},
	"waiting": func(d *desk) {
		d.midway(View{ReadOnly: true})
		d.emit("3", event.Used{Role: event.Executor, Context: 0.85, Tokens: event.Tokens{Input: 420_000}})
		d.emit("", event.Waiting{Reason: "Copilot's rate limit", Until: d.at.Add(time.Minute)})
	},
	"question": func(d *desk) { d.midway(View{}); d.question(false) },
	"steer":    after(running, "i", "Use the clock that is already in internal/testclock, and do not write another."),
	"models":   after(running, "m"),
	"help":     after(running, "?"),
	"diff":     after(running, "2", "d"),
	"checks":   after(func(d *desk, v View) { d.midway(v); d.failCheck("3") }, "l", "l"),
	"progress": after(running, "v", "/", "clock", "enter"),
	"review":   after((*desk).held),
	"rollback": after((*desk).held, "2", "jjj", "r"),
	"undone":   after(func(d *desk, v View) { d.held(v); d.backToFirstTask() }, "2"),
	"parallel": (*desk).sideBySide,
	"ended": func(d *desk) {
		d.midway(View{})
		d.scripted = true
		d.emit("3", event.TaskEnded{Status: event.Failed, Reason: "it used up its 10 iterations"})
		d.emit("", event.RunEnded{Exit: event.ExitUnfinished, Reason: "1 task failed"})
	},
}

func TestEveryScreenLooksAsItShould(t *testing.T) {
	themes := map[string]*look.Theme{"dark": look.New(termenv.TrueColor, true), "light": look.New(termenv.TrueColor, false), "plain": look.New(termenv.Ascii, true)}
	for name, setUp := range screens {
		t.Run(name, func(t *testing.T) {
			var all strings.Builder
			for _, size := range [][2]int{{40, 10}, {80, 24}, {200, 60}} {
				for shade, theme := range themes {
					d := newDesk(t, theme, size[0], size[1])
					setUp(d)
					d.whole()
					if shade == "dark" && size[0] < 200 {
						all.WriteString(d.text() + "\n\n")
					}
					if *frames != "" {
						must(t, os.WriteFile(filepath.Join(*frames, fmt.Sprintf("%s-%d-%s.ansi", name, size[0], shade)), []byte(d.View()), 0o644))
					}
				}
			}
			golden.RequireEqual(t, all.String())
		})
	}
}

func TestNoFrameIsBrokenAtAnySize(t *testing.T) {
	for name, setUp := range screens {
		t.Run(name, func(t *testing.T) {
			d := darkDesk(t)
			setUp(d)
			for _, width := range []int{1, 23, 24, 40, 41, 43, 44, 59, 75, 76, 77, 107, 160} {
				for _, height := range []int{1, 7, 10, 11, 13, 14, 16, 20, 33} {
					d.resize(width, height)
					d.whole()
				}
			}
		})
	}
}

func TestWithoutColourNothingIsPaintedInOne(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(\d*;)*[349]\d[;m]`)
	for name, setUp := range screens {
		d := newDesk(t, look.New(termenv.Ascii, true), 80, 24)
		setUp(d)
		if paint := colour.FindString(d.View()); paint != "" {
			t.Errorf("%s is painted with %q", name, paint)
		}
	}
}

func TestRandomKeysAndResizesNeverBreakTheFrame(t *testing.T) {
	keys := append(strings.Fields("y n Y backspace ctrl+j 1A 限 🚦 enter enter esc"), " ")
	for _, g := range runKeys() {
		for _, b := range g.bindings {
			keys = append(keys, strings.Fields(b.keys)...)
		}
	}
	names := slices.Sorted(maps.Keys(screens))
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		must(t, seed.Set("1")) // the same keys every time, unless -rapid.seed names others
	}
	rapid.Check(t, func(t *rapid.T) {
		d := darkDesk(t)
		screens[rapid.SampledFrom(names).Draw(t, "screen")](d)
		press := func(t *rapid.T) { d.keys(rapid.SliceOfN(rapid.SampledFrom(keys), 1, 4).Draw(t, "keys")...) }
		t.Repeat(map[string]func(*rapid.T){
			"": func(*rapid.T) { d.whole() }, "press": press, "press more": press,
			"resize": func(t *rapid.T) {
				d.resize(rapid.IntRange(20, 170).Draw(t, "width"), rapid.IntRange(5, 45).Draw(t, "height"))
			},
			"mouse": func(t *rapid.T) {
				button := rapid.SampledFrom([]tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}).Draw(t, "button")
				d.send(tea.MouseMsg{X: rapid.IntRange(0, d.width-1).Draw(t, "x"), Y: rapid.IntRange(0, d.height-1).Draw(t, "y"), Button: button})
			},
			"event": func(t *rapid.T) { randomEvent(t, d) },
		})
	})
}

// scraps are what makes text hard to lay out: markup, wide and joined characters, and words without a break.
var scraps = []string{
	"word", " ", "\n", "\n\n", "\t", "# ", "- ", "> ", "1. ", "**", "`", "```", "| a | b |\n|---|---|\n", "[x](y)", "<b>", "&#27;[2J",
	"限制", "🚦", "👩\u200d👩\u200d👧", "🇳🇿", "⚠️", "e\u0301", "नमस्ते", "مرحبا", strings.Repeat("long", 40),
}

func randomEvent(t *rapid.T, d *desk) {
	task := rapid.SampledFrom([]string{"", "1", "3", "5"}).Draw(t, "task")
	text := strings.Join(rapid.SliceOf(rapid.SampledFrom(scraps)).Draw(t, "text"), "")
	bodies := []event.Body{
		event.Text{Delta: text}, event.Reasoning{Delta: text}, event.Notice{Text: text}, event.ToolStarted{Tool: text, Summary: text},
		event.TaskStarted{}, event.TaskEnded{Status: event.Done}, event.PhaseChanged{Phase: event.PhaseApproval},
		event.Held{Finished: task, Next: "9"}, event.Released{}, event.RunEnded{Reason: text},
		event.Asked{Question: event.Question{ID: 1, Title: text, Freeform: task == ""}}, event.Answered{ID: 1},
		event.PlanLoaded{}, event.PlanLoaded{Tasks: []event.TaskSpec{{ID: "3", Title: text}}},
	}
	if len(d.state.Checkpoints) > 0 {
		bodies = append(bodies, event.RolledBack{To: 1, Saved: 1})
	}
	d.emit(task, rapid.SampledFrom(bodies).Draw(t, "body"))
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func askGoal(d *desk, initial string) func() (string, error) {
	return ask(d, func(ctx context.Context, s *Screen) (string, error) { return s.Goal(ctx, initial) })
}

func askConfirm(d *desk) func() (bool, error) {
	return ask(d, func(ctx context.Context, s *Screen) (bool, error) {
		return s.Confirm(ctx, "Start with your uncommitted edits?", "main.go and routes.go have edits. They become the first commit on ralph/plan.")
	})
}

func askChoice(d *desk) func() (int, error) {
	return ask(d, func(ctx context.Context, s *Screen) (int, error) {
		return s.Choose(ctx, "Which plan?", []Option{
			{Title: "PLAN.md", Detail: "checklist · next: Log each request", Done: 2, Total: 5},
			{Title: "prd.json", Problem: "prd.json:4:12: a comma is missing"},
			{Title: "Plan something new"},
		})
	})
}

func askInterview(d *desk, given []string, save func([]string)) func() ([]string, error) {
	return ask(d, func(ctx context.Context, s *Screen) ([]string, error) {
		return s.Interview(ctx, sampleQuestions, given, save)
	})
}

type reviewed struct {
	draft  plan.Draft
	change string
}

func askReview(d *desk) func() (reviewed, error) {
	return ask(d, func(ctx context.Context, s *Screen) (reviewed, error) {
		draft, change, err := s.Review(ctx, sampleDraft())
		return reviewed{draft, change}, err
	})
}
