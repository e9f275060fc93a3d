package ui

import (
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"ralph/loop/event"
)

func (d *desk) alt(r rune) { d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: true}) }

func TestTheTerminalSaysWhetherItIsDark(t *testing.T) {
	for colour, want := range map[string][]bool{"rgb:1e1e/1e1e/2e2e": {true}, "rgb:fd/f6/e3": {false}, "rgba:0/0/f/f": {true}, "rgb:?": nil} {
		d := darkDesk(t)
		var got []bool
		d.backdrop = &backdrop{settled: newExit(), then: func(dark bool) { got = append(got, dark) }}
		d.alt(']')
		d.keys("11", ";"+colour, "ctrl+g")
		same(t, got, want)
		same(t, d.backdrop.settled.over, true)
	}
}

func TestALateReplyPressesNothingAndAltBracketSwallowsNoKey(t *testing.T) {
	d := darkDesk(t)
	d.backdrop = &backdrop{settled: newExit(), then: func(bool) { t.Error("the theme changed under a run") }}
	d.backdrop.settled.finish(nil)
	d.held(View{})
	d.alt(']')
	d.keys("s")
	d.alt(']')
	d.keys("11;rgb:aaaa/eeee/cccc")
	d.alt('\\')
	d.keys("p")
	d.sent(event.Skip{Task: "4"}, event.Pause{})
}
