package ui

import (
	"io"
	"testing"

	"ralph/loop/event"
)

func TestTheTerminalSaysWhetherItIsDark(t *testing.T) {
	for colour, want := range map[string][]bool{"rgb:1e1e/1e1e/2e2e": {true}, "rgb:fd/f6/e3": {false}, "rgba:0/0/f/f": {true}, "rgb:?": nil} {
		d := newDriver(t)
		var got []bool
		d.themeProbe = newThemeProbe(io.Discard, func(dark bool) { got = append(got, dark) })
		d.keys("alt+]")
		d.keys("11", ";"+colour, "ctrl+g")
		assertEqual(t, got, want)
		assertEqual(t, d.themeProbe.done.finished, true)
	}
}

func TestALateReplyPressesNothingAndAltBracketSwallowsNoKey(t *testing.T) {
	d := newDriver(t)
	d.themeProbe = newThemeProbe(io.Discard, func(bool) { t.Error("the theme changed under a run") })
	d.themeProbe.done.finish(nil)
	d.showPausedRun(View{})
	d.keys("alt+]")
	d.keys("s")
	d.keys("alt+]")
	d.keys("11;rgb:aaaa/eeee/cccc")
	d.keys(`alt+\`)
	d.keys("p")
	d.sent(event.Skip{Task: "4"}, event.Pause{})
}
