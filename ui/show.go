// Package ui owns Ralph's full screen: the prompts that lead up to a run, and the cockpit
// that supervises one. It is one Bubble Tea model, whose Update does no I/O. The model shows
// one scene at a time, and a scene is made of panes and dialogs that each keep their own state.
// Of Ralph it imports config, loop/event, loop/phrase, loop/proc, plan and its own subpackages.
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

	"ralph/config"
	"ralph/ui/hush"
	"ralph/ui/look"
)

// Bubble Tea has been loaded by now, so TERM can have its real value again.
func init() { hush.End() }

// ErrQuit says that the user left a prompt. It is also the cause with which drive's
// context is cancelled when they quit while nothing is being asked.
var ErrQuit = errors.New("quit")

// Options say where the screen is shown.
type Options struct {
	In     io.Reader // nil opens the terminal itself, for when standard input is a pipe
	Out    io.Writer
	Notify bool // ring the bell and notify the desktop when Ralph needs the user, or ends

	Theme  string // one of config.Themes
	Keymap config.Keymap

	Scripted bool // label the model as scripted before a run has said so, as while it plans
}

// The terminal keeps a stack of window titles, so the user's own can be put back.
const (
	pushTitle = "\x1b[22;0t"
	popTitle  = "\x1b[23;0t"
)

// Show keeps the screen open while drive runs, and returns drive's error. It installs no
// signal handler. After a panic it restores the terminal, and returns the panic with its
// stack as an error for the caller to print.
func Show(ctx context.Context, options Options, drive func(context.Context, *Screen) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	m := modelFor(options, func() { cancel(ErrQuit) })
	guard := &panicGuard{model: m}
	program := tea.NewProgram(guard, programOptions(options)...)
	guard.quit = program.Quit

	driveErr := make(chan error, 1)
	go func() {
		defer program.Quit()
		m.waitForTheme()
		driveErr <- catchPanic(func() error { return drive(ctx, m.screen()) })
	}()

	fmt.Fprint(options.Out, pushTitle)
	_, runErr := program.Run()
	fmt.Fprint(options.Out, popTitle)

	if failure := errors.Join(runErr, guard.caught()); failure != nil {
		cancel(failure)
	}
	m.inbox.close()
	err := <-driveErr

	// The guard is asked again, because a command may have panicked while drive was ending.
	if failure := errors.Join(runErr, guard.caught()); failure != nil {
		return screenFailed(failure, err, context.Cause(ctx))
	}
	return err
}

// screenFailed is the error for a screen that broke. A run that loses its screen ends as
// interrupted, so drive's error is kept as text only: if it were wrapped, the caller would
// find an ordinary interruption in it and print nothing.
func screenFailed(failure, driveErr, cancelCause error) error {
	err := fmt.Errorf("the screen failed (--plain runs without it): %w", failure)
	if driveErr == nil || errors.Is(driveErr, cancelCause) || errors.Is(driveErr, ErrQuit) {
		return err
	}
	return fmt.Errorf("%w\nRalph then stopped its work: %s", err, driveErr.Error())
}

func modelFor(options Options, quit func()) *model {
	// Until the terminal says otherwise its background is dark, or what COLORFGBG says.
	profile := termenv.NewOutput(options.Out).EnvColorProfile()
	theme := look.Named(options.Theme, profile, lipgloss.HasDarkBackground())

	m := newModel(theme, quit)
	m.keymap = options.Keymap
	m.scripted = options.Scripted
	if options.Notify {
		m.notify = notifier(options.Out)
	}
	if !theme.Plain() && !look.HasPalette(options.Theme) && runtime.GOOS != "windows" {
		m.themeProbe = newThemeProbe(options.Out, func(dark bool) {
			*theme = *look.New(profile, dark)
		})
	}
	return m
}

func programOptions(options Options) []tea.ProgramOption {
	input := tea.WithInputTTY()
	if options.In != nil {
		input = tea.WithInput(options.In)
	}
	return []tea.ProgramOption{
		input,
		tea.WithOutput(options.Out),
		tea.WithFPS(framesPerSecond),
		tea.WithAltScreen(),
		tea.WithMouseCellMotion(),
		tea.WithReportFocus(),
		tea.WithoutSignalHandler(),
	}
}
