package ui

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"ralph/loop/event"
)

// checkSeeded tries a property on the same inputs every time, unless -rapid.seed names others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		assertNoError(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}

func TestRandomKeysAndResizesNeverBreakTheFrame(t *testing.T) {
	keys := append(strings.Fields("y n Y backspace alt+d alt+b ctrl+w ctrl+j 1A 限 🚦 enter enter esc"), " ")
	for _, g := range allCockpitKeys(t) {
		for _, b := range g.bindings {
			for _, key := range b.keys {
				keys = append(keys, strings.Replace(key.name, "space", " ", 1))
			}
		}
	}
	names := slices.Sorted(maps.Keys(screens))
	checkSeeded(t, func(t *rapid.T) {
		d := newDriver(t)
		screens[rapid.SampledFrom(names).Draw(t, "screen")](d)
		press := func(t *rapid.T) { d.keys(rapid.SliceOfN(rapid.SampledFrom(keys), 1, 4).Draw(t, "keys")...) }
		t.Repeat(map[string]func(*rapid.T){
			"":           func(*rapid.T) { d.assertFrameIsWhole() },
			"press":      press,
			"press more": press,
			"resize": func(t *rapid.T) {
				d.resize(rapid.IntRange(20, 170).Draw(t, "width"), rapid.IntRange(5, 45).Draw(t, "height"))
			},
			"mouse": func(t *rapid.T) {
				button := rapid.SampledFrom([]tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}).Draw(t, "button")
				d.send(tea.MouseMsg{X: rapid.IntRange(0, d.size.width-1).Draw(t, "x"), Y: rapid.IntRange(0, d.size.height-1).Draw(t, "y"), Button: button})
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

func randomEvent(t *rapid.T, d *driver) {
	task := rapid.SampledFrom([]string{"", "1", "3", "5"}).Draw(t, "task")
	text := strings.Join(rapid.SliceOf(rapid.SampledFrom(scraps)).Draw(t, "text"), "")
	d.run.diff = sampleDiff + "diff --git a/a.md b/a.md\n@@ -1 +1 @@\n-word " + text + "\n+" + strings.ReplaceAll(text, "\n", "\n+")
	bodies := []event.Body{
		event.Claimed{Summary: text},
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
