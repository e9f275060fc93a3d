// Package ui is Ralph's full screen: the prompts that lead up to a run, and the cockpit
// that supervises one. It is one Bubble Tea model, whose Update does no I/O. Of Ralph it
// imports loop/event, plan and its own subpackages.
package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"ralph/loop/event"
	"ralph/ui/look"
)

// ErrQuit says that the user left a prompt. It is also the cause with which drive's
// context is cancelled when they quit while nothing is being asked.
var ErrQuit = errors.New("quit")

// Options say where the screen is shown.
type Options struct {
	In     io.Reader // nil opens the terminal itself, for when standard input is a pipe
	Out    io.Writer
	Notify bool // ring the bell and notify the desktop when Ralph needs the user, or ends

	Scripted bool // label the model as scripted before a run has said so, as while it plans
}

// Screen is what drive shows things on. Any goroutine may use it.
type Screen struct {
	stage  *stage
	inbox  chan<- letter
	closed <-chan struct{}
}

// The terminal keeps a stack of window titles, so the user's own can be put back.
const pushTitle, popTitle = "\x1b[22;0t", "\x1b[23;0t"

// Show keeps the screen open while drive runs, and returns drive's error. It installs no
// signal handler, and restores the terminal even after a panic, which it returns as an error.
func Show(ctx context.Context, o Options, drive func(context.Context, *Screen) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	// Until the terminal says otherwise its background is dark, or what COLORFGBG says.
	profile := termenv.NewOutput(o.Out).EnvColorProfile()
	theme := look.New(profile, lipgloss.HasDarkBackground())
	m := newModel(theme, func() { cancel(ErrQuit) })
	if !theme.Plain() && runtime.GOOS != "windows" {
		m.backdrop = &backdrop{terminal: o.Out, settled: newExit(), then: func(dark bool) { *theme = *look.New(profile, dark) }}
	}
	m.scripted = o.Scripted
	if o.Notify {
		m.notify = notifier(o.Out)
	}
	input := tea.WithInputTTY()
	if o.In != nil {
		input = tea.WithInput(o.In)
	}
	safe := &safety{model: m}
	program := tea.NewProgram(safe, input, tea.WithOutput(o.Out), tea.WithAltScreen(),
		tea.WithMouseCellMotion(), tea.WithReportFocus(), tea.WithoutSignalHandler())
	m.pacer.program, safe.quit = program, program.Quit

	driven := make(chan error, 1)
	go func() {
		defer program.Quit()
		defer func() {
			if r := recover(); r != nil {
				driven <- crashOf(r)
			}
		}()
		if m.backdrop != nil {
			select {
			case <-m.backdrop.settled.done:
			case <-m.closed:
			}
		}
		driven <- drive(ctx, m.screen())
	}()

	fmt.Fprint(o.Out, pushTitle)
	_, err := program.Run()
	fmt.Fprint(o.Out, popTitle)
	close(m.closed)
	if err = errors.Join(err, safe.fault); err == nil {
		return <-driven
	}
	err = fmt.Errorf("the screen failed (--plain runs without it): %w", err)
	cancel(err)
	if own := <-driven; own != nil && !errors.Is(own, err) && !errors.Is(own, ErrQuit) {
		return errors.Join(err, own)
	}
	return err
}

// post has the model's own goroutine do something that is worth so many events.
func (s *Screen) post(events int, do func(*model)) {
	select {
	case s.inbox <- letter{events, do}:
	case <-s.closed:
	}
}

// Busy says what Ralph is doing, beside a spinner, whenever nothing is being asked.
func (s *Screen) Busy(text string) {
	s.post(0, func(m *model) { m.busy.text = event.Printable(text) })
}

// Emit adds to the transcript that is shown under Busy's text.
func (s *Screen) Emit(e event.Event) {
	s.post(1, func(m *model) { m.busy.add(e) })
}

// play shows a scene until the user is done with it. Only after a nil error may its fields be read.
func (s *Screen) play(ctx context.Context, sc scene) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.post(0, func(m *model) { m.open(sc) })
	select {
	case <-sc.ending().done:
		return sc.ending().err
	case <-ctx.Done():
		s.post(0, func(*model) { sc.ending().finish(nil) })
		return context.Cause(ctx)
	case <-s.closed:
		return ErrQuit
	}
}
