package ui

import (
	"fmt"
	"runtime/debug"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
)

// panicError is a panic that was caught, with the stack from where it happened.
type panicError struct {
	value string
	stack []byte
}

func (e *panicError) Error() string { return fmt.Sprintf("panic: %s\n\n%s", e.value, e.stack) }

// catchPanic returns the error of work, or its panic as a *panicError.
func catchPanic(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &panicError{value: fmt.Sprint(value), stack: debug.Stack()}
		}
	}()
	return work()
}

// panicMsg reports a panic that was caught where the guard cannot see it.
type panicMsg struct{ err error }

// panicGuard wraps the model. It catches a panic in Init, Update, View or any command, and
// closes the screen in the ordinary way. Left to itself, Bubble Tea would print the stack on
// the screen that it is leaving, where nobody can read it.
type panicGuard struct {
	model tea.Model
	quit  func()

	mu    sync.Mutex // commands run on goroutines of their own
	first error
}

// caught is the first panic, or nil.
func (g *panicGuard) caught() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.first
}

func (g *panicGuard) record(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.first == nil {
		g.first = err
		// Quitting waits for the event loop, which may be the caller.
		go g.quit()
	}
}

// protect does work, unless an earlier panic may have left the model half changed.
func (g *panicGuard) protect(work func()) {
	if g.caught() != nil {
		return
	}
	err := catchPanic(func() error {
		work()
		return nil
	})
	if err != nil {
		g.record(err)
	}
}

// protectCmd protects a command, and each command of the batch that it may turn out to be.
func (g *panicGuard) protectCmd(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		var msg tea.Msg
		g.protect(func() { msg = cmd() })
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i, member := range batch {
				batch[i] = g.protectCmd(member)
			}
		}
		return msg
	}
}

func (g *panicGuard) Init() tea.Cmd {
	var cmd tea.Cmd
	g.protect(func() { cmd = g.model.Init() })
	return g.protectCmd(cmd)
}

func (g *panicGuard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if report, ok := msg.(panicMsg); ok {
		g.record(report.err)
	}
	var cmd tea.Cmd
	g.protect(func() { g.model, cmd = g.model.Update(msg) })
	return g, g.protectCmd(cmd)
}

func (g *panicGuard) View() string {
	var frame string
	g.protect(func() { frame = g.model.View() })
	return frame
}
