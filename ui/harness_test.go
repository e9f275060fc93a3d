package ui

import (
	"context"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"

	"ralph/loop/event"
	"ralph/ui/look"
)

// tester is what testing and rapid have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// player is a Run that answers from what it was given, and keeps the commands that it is sent.
type player struct {
	events chan []event.Event
	fail   error

	mu       sync.Mutex
	sent     []event.Command
	scopes   []event.Scope
	disk     map[string][]event.Event
	progress string
	onSend   func(event.Command)
}

func newPlayer() *player {
	return &player{events: make(chan []event.Event, 8), disk: map[string][]event.Event{}, progress: sampleProgress}
}

func (p *player) Events() <-chan []event.Event { return p.events }
func (p *player) Progress() (string, error)    { return p.progress, p.fail }

func (p *player) Transcript(task string) ([]event.Event, error) { return p.disk[task], p.fail }

func (p *player) Send(c event.Command) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sent = append(p.sent, c); p.onSend != nil {
		p.onSend(c)
	}
}

func (p *player) Diff(_ context.Context, s event.Scope) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.scopes = append(p.scopes, s)
	return sampleDiff, p.fail
}

func (p *player) Preview(context.Context, int) ([]event.FileChange, error) {
	return []event.FileChange{
		{Path: "limit/bucket.go", Status: "modified", Added: 3, Removed: 18},
		{Path: "limit/clock.go", Status: "deleted", Removed: 22},
		{Path: "PLAN.md", Status: "modified", Added: 1, Removed: 1},
	}, p.fail
}

func (p *player) Models(context.Context) ([]string, error) {
	return []string{"claude-sonnet-4.5", "claude-opus-4.5", "gpt-5", "gpt-5-mini"}, p.fail
}

// desk is a model without a terminal. Background work is done at once, and time moves only when it is told to.
type desk struct {
	tester
	*model
	run    *player
	at     time.Time
	state  event.State // as the run has it
	alerts []string
	ticks  int
	quits  int
}

func newDesk(t tester, theme *look.Theme, width, height int) *desk {
	d := &desk{tester: t, run: newPlayer(), at: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	d.model = newModel(theme, func() { d.quits++ })
	d.clock = func() time.Time { return d.at }
	d.after = func(time.Duration, func(time.Time) tea.Msg) tea.Cmd { d.ticks++; return nil }
	d.notify = func(text string, _ bool) { d.alerts = append(d.alerts, text) }
	d.resize(width, height)
	return d
}

func darkDesk(t tester) *desk { return newDesk(t, look.New(termenv.TrueColor, true), 100, 30) }

func (d *desk) send(msg tea.Msg) {
	_, cmd := d.Update(msg)
	d.perform(cmd)
}

func (d *desk) perform(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, c := range msg {
			d.perform(c)
		}
	case result:
		d.send(msg)
	}
}

func (d *desk) do(f func()) { d.send(result(func() tea.Cmd { f(); return nil })) }

func (d *desk) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

// deliver takes the next letter that the Screen posts.
func (d *desk) deliver() {
	l := <-d.inbox
	d.do(func() { l.do(d.model) })
}

var keyTypes = func() map[string]tea.KeyType {
	types := map[string]tea.KeyType{}
	for k := tea.KeyF20; k <= tea.KeyBackspace; k++ {
		types[k.String()] = k
	}
	return types
}()

// keys presses each key by its name, or types it if it is no name. A frame follows each.
func (d *desk) keys(names ...string) {
	for _, name := range names {
		d.View()
		if kind, ok := keyTypes[name]; ok {
			d.send(tea.KeyMsg{Type: kind})
		} else {
			d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)})
		}
	}
}

// mouse presses a button where a text is shown.
func (d *desk) mouse(button tea.MouseButton, text string) {
	d.Helper()
	d.sees(text)
	for y, line := range strings.Split(d.text(), "\n") {
		if before, _, ok := strings.Cut(line, text); ok {
			d.send(tea.MouseMsg{X: look.Width(before), Y: y, Button: button})
			return
		}
	}
}

func (d *desk) text() string { return look.Bare(d.View()) }

func (d *desk) sees(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(d.text(), text) {
			d.Fatalf("%q is not on the screen:\n%s", text, d.text())
		}
	}
}

func (d *desk) lacks(text string) {
	d.Helper()
	if strings.Contains(d.text(), text) {
		d.Fatalf("%q is on the screen:\n%s", text, d.text())
	}
}

// sent checks the commands since it was last called.
func (d *desk) sent(want ...event.Command) {
	d.Helper()
	same(d, d.run.sent, want)
	d.run.sent = nil
}

func same[T any](t tester, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

// whole checks that the frame fills the terminal exactly, and holds no control sequence but paint.
func (d *desk) whole() {
	d.Helper()
	lines := strings.Split(d.View(), "\n")
	if len(lines) != d.height {
		d.Fatalf("%d lines at %d×%d:\n%s", len(lines), d.width, d.height, d.text())
	}
	for i, line := range lines {
		if look.Width(line) != d.width || look.Fit(line, d.width) != line {
			d.Fatalf("line %d is broken at %d×%d: %q\n%s", i, d.width, d.height, line, d.text())
		}
	}
}

func (d *desk) supervise(v View) *cockpit {
	v.State = d.state
	c := newCockpit(context.Background(), d.stage, d.run, v)
	d.do(func() { d.open(c) })
	return c
}

// emit has things happen to a task, a few seconds apart.
func (d *desk) emit(task string, bodies ...event.Body) {
	var events []event.Event
	for _, b := range bodies {
		d.at = d.at.Add(4 * time.Second)
		e := event.Event{Time: d.at, Task: task, Body: b}
		d.state.Apply(e)
		d.run.disk[task] = append(d.run.disk[task], e)
		events = append(events, e)
	}
	if c, ok := d.front().(*cockpit); ok {
		d.do(func() { c.take(events) })
	}
}

// ask calls a blocking method of the Screen, and returns a function that waits for what it gives.
func ask[T any](d *desk, call func(context.Context, *Screen) (T, error)) func() (T, error) {
	var value T
	var err error
	returned := make(chan struct{})
	go func() {
		value, err = call(context.Background(), d.screen())
		close(returned)
	}()
	d.deliver()
	return func() (T, error) {
		d.Helper()
		if len(d.scenes) > 1 {
			d.Fatalf("the prompt is still open:\n%s", d.text())
		}
		<-returned
		return value, err
	}
}
