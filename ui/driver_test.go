package ui

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"

	"ralph/loop/event"
	"ralph/ui/look"
)

// testingT is what testing and rapid have in common.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

// driver is a model without a terminal. Background work is done at once, and time moves only when it is told to.
type driver struct {
	testingT
	*model
	run    *fakeRun
	time   time.Time   // what the model's clock says
	state  event.State // as the run has it
	alerts []string
	ticks  int
	quits  int

	inBackground time.Duration // spent in commands, which on a terminal hold up no frame

	holding     bool
	heldResults []resultMsg
}

func newSizedDriver(t testingT, theme *look.Theme, width, height int) *driver {
	d := &driver{testingT: t, run: newFakeRun(), time: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	d.model = newModel(theme, func() { d.quits++ })
	d.clock = func() time.Time { return d.time }
	d.tick = func(time.Duration, func(time.Time) tea.Msg) tea.Cmd {
		d.ticks++
		return nil
	}
	d.notify = func(text string, _ bool) { d.alerts = append(d.alerts, text) }
	d.resize(width, height)
	return d
}

func newDriver(t testingT) *driver {
	return newSizedDriver(t, look.New(termenv.TrueColor, true), 100, 30)
}

func (d *driver) send(msg tea.Msg) {
	_, cmd := d.Update(msg)
	d.runCmd(cmd)
}

func (d *driver) runCmd(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	start := time.Now()
	result := cmd()
	d.inBackground += time.Since(start)
	switch msg := result.(type) {
	case tea.BatchMsg:
		for _, c := range msg {
			d.runCmd(c)
		}
	case resultMsg:
		if d.holding {
			d.heldResults = append(d.heldResults, msg)
		} else {
			d.send(msg)
		}
	}
}

// holdBackgroundWork keeps the results of reads from the model, as a slow disk would, until release is called.
func (d *driver) holdBackgroundWork() (release func()) {
	d.holding = true
	return func() {
		d.holding = false
		for _, result := range d.heldResults {
			d.send(result)
		}
		d.heldResults = nil
	}
}

// do calls a function inside Update.
func (d *driver) do(f func()) {
	d.send(resultMsg(func() tea.Cmd {
		f()
		return nil
	}))
}

func (d *driver) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

// takeRequest takes the next request that the Screen posts.
func (d *driver) takeRequest() {
	r := <-d.inbox.requests
	d.do(func() { r.apply(d.model) })
}

var keyTypes = func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{}
	for k := tea.KeyF20; k <= tea.KeyBackspace; k++ {
		types[k.String()] = k
	}
	return types
}()

// keys presses each key by its name, or types it if it is no name. A frame follows each.
func (d *driver) keys(names ...string) {
	for _, name := range names {
		d.View()
		d.send(keyNamed(name))
	}
}

// keyNamed is the key that Bubble Tea calls by a name, or else the name as typed text.
func keyNamed(name string) tea.KeyMsg {
	name, alt := strings.CutPrefix(name, "alt+")
	if name == " " {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune(name), Alt: alt}
	}
	if kind, ok := keyTypes[name]; ok {
		return tea.KeyMsg{Type: kind, Alt: alt}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name), Alt: alt}
}

func paste(text string) tea.KeyMsg {
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true}
}

// mouse presses a button where a text is shown.
func (d *driver) mouse(button tea.MouseButton, text string) {
	d.Helper()
	d.sees(text)
	for y, line := range strings.Split(d.text(), "\n") {
		if before, _, ok := strings.Cut(line, text); ok {
			d.send(tea.MouseMsg{X: look.Width(before), Y: y, Button: button})
			return
		}
	}
}

func (d *driver) text() string { return look.Bare(d.View()) }

func (d *driver) sees(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(d.text(), text) {
			d.Fatalf("%q is not on the screen:\n%s", text, d.text())
		}
	}
}

func (d *driver) lacks(text string) {
	d.Helper()
	if strings.Contains(d.text(), text) {
		d.Fatalf("%q is on the screen:\n%s", text, d.text())
	}
}

// sent checks the commands since it was last called.
func (d *driver) sent(want ...event.Command) {
	d.Helper()
	assertEqual(d, d.run.sent, want)
	d.run.sent = nil
}

func assertEqual[T any](t testingT, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func assertNoError(t testingT, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// assertFrameIsWhole checks that the frame fills the terminal exactly, and holds no control sequence but paint.
func (d *driver) assertFrameIsWhole() {
	d.Helper()
	lines := strings.Split(d.View(), "\n")
	if len(lines) != d.size.height {
		d.Fatalf("%d lines at %d×%d:\n%s", len(lines), d.size.width, d.size.height, d.text())
	}
	for i, line := range lines {
		if look.Width(line) != d.size.width || look.Fit(line, d.size.width) != line {
			d.Fatalf("line %d is broken at %d×%d: %q\n%s", i, d.size.width, d.size.height, line, d.text())
		}
	}
}

func (d *driver) supervise(v View) *cockpit {
	v.State = d.state
	c := newCockpit(context.Background(), d.theme, d.run, v, newCompletion())
	d.do(func() { d.open(c, c.exits.done) })
	return c
}

// emit has things happen to a task, a few seconds apart.
func (d *driver) emit(task string, bodies ...event.Body) {
	var events []event.Event
	for _, b := range bodies {
		d.time = d.time.Add(4 * time.Second)
		e := event.Event{Time: d.time, Task: task, Body: b}
		d.state.Apply(e)
		d.run.disk[task] = append(d.run.disk[task], e)
		events = append(events, e)
	}
	if c, ok := d.front().(*cockpit); ok {
		d.do(func() { d.raiseAlert(c.apply(events)) })
	}
}

// ask calls a blocking method of the Screen, and returns a function that waits for what it gives.
func ask[T any](d *driver, call func(context.Context, *Screen) (T, error)) func() (T, error) {
	var value T
	var err error
	returned := make(chan struct{})
	go func() {
		value, err = call(context.Background(), d.screen())
		close(returned)
	}()
	d.takeRequest()
	return func() (T, error) {
		d.Helper()
		if len(d.scenes) > 0 {
			d.Fatalf("the prompt is still open:\n%s", d.text())
		}
		<-returned
		return value, err
	}
}
