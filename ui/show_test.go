//go:build unix

package ui

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/muesli/termenv"

	"ralph/loop/event"
	"ralph/ui/look"
)

// pausedRun is a run that passes on its commands, and ends its events when it is stopped.
func pausedRun(t testingT) (*fakeRun, event.State, <-chan event.Command) {
	t.Helper()
	d := newDriver(t)
	commands := make(chan event.Command, 8)
	d.showPausedRun(View{})
	d.run.onSend = func(c event.Command) {
		commands <- c
		if c == (event.Stop{}) {
			close(d.run.events)
		}
	}
	return d.run, d.state, commands
}

func supervising(run Run, v View) func(context.Context, *Screen) error {
	return func(ctx context.Context, s *Screen) error { return s.Supervise(ctx, run, v) }
}

func TestQuittingWhileRalphIsBusyCancelsItsWork(t *testing.T) {
	tt := showInTerminal(t.Context(), t, func(ctx context.Context, s *Screen) error {
		s.Busy("Planning")
		<-ctx.Done()
		return context.Cause(ctx)
	})
	tt.shows("scripted model")
	tt.shows("Planning")
	tt.types("q")
	assertEqual(t, errors.Is(tt.closes(), ErrQuit), true)
}

func TestALightTerminalGetsTheLightTheme(t *testing.T) {
	for name, value := range map[string]string{"TERM": "xterm-256color", "COLORTERM": "truecolor", "NO_COLOR": "", "CI": ""} {
		t.Setenv(name, value)
	}
	defer func(usual time.Duration) { themeProbeTimeout = usual }(themeProbeTimeout)
	themeProbeTimeout = waitLimit
	tt := showInTerminal(t.Context(), t, func(ctx context.Context, _ *Screen) error {
		<-ctx.Done()
		return nil
	})
	tt.shows(backgroundQuery)
	tt.types("\x1b]11;rgb:ffff/ffff/ffff\x1b\\")
	tt.shows(string(look.New(termenv.TrueColor, false).Badge))
	tt.types("q")
	assertNoError(t, tt.closes())
}

func TestLoadingAsksTheTerminalNothing(t *testing.T) {
	if os.Getenv("RALPH_TEST_LOADED") != "" {
		fmt.Println("TERM is", os.Getenv("TERM"))
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run="+t.Name())
	cmd.Env = append(os.Environ(), "RALPH_TEST_LOADED=1", "TERM=xterm", "CI=")
	screen, err := pty.Start(cmd)
	assertNoError(t, err)
	defer screen.Close()
	line, err := bufio.NewReader(screen).ReadString('\n')
	assertNoError(t, err)
	assertEqual(t, line, "TERM is xterm\r\n")
	go func() { _, _ = io.Copy(io.Discard, screen) }() // some systems hold a process until its output is read
	assertNoError(t, cmd.Wait())
}

func TestEditorAndShellGetTheTerminalAndARefreshFollows(t *testing.T) {
	dir := t.TempDir()
	script := filepath.Join(dir, "program")
	assertNoError(t, os.WriteFile(script, []byte("#!/bin/sh\necho ready\nread line\necho \"$line\" > \"${1:-from-shell}\"\n"), 0o755))
	t.Setenv("EDITOR", script)
	t.Setenv("SHELL", script)
	run, state, commands := pausedRun(t)
	tt := showInTerminal(t.Context(), t, supervising(run, View{State: state, Dir: dir, PlanFile: "PLAN.md"}))
	for key, file := range map[string]string{"e": "PLAN.md", "!": "from-shell"} {
		tt.shows("paused")
		tt.types(key)
		tt.shows("ready")
		tt.types("typed\n")
		assertEqual[event.Command](t, receive(t, commands, "a refresh"), event.Refresh{})
		written, err := os.ReadFile(filepath.Join(dir, file))
		assertNoError(t, err)
		assertEqual(t, string(written), "typed\n")
	}
	run.events <- []event.Event{{Body: event.Notice{Text: "Your edits are a checkpoint."}}}
	tt.shows("Your edits are a checkpoint.")
	tt.types("q")
	assertNoError(t, tt.closes())
}

func TestACancelledScreenStopsItsRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	run, state, commands := pausedRun(t)
	tt := showInTerminal(ctx, t, supervising(run, View{State: state}))
	tt.shows("paused")
	cancel()
	assertNoError(t, tt.closes())
	assertEqual[event.Command](t, <-commands, event.Stop{})
}

type panickingRun struct{ *fakeRun }

func (panickingRun) Progress() (string, error) { panic("out of order") }

func TestAPanicRestoresTheTerminalStopsTheRunAndIsNotTakenForAnInterruption(t *testing.T) {
	errInterrupted := errors.New("interrupted")
	for name, provoke := range map[string]func(*terminal, *fakeRun){
		"in the background": func(tt *terminal, _ *fakeRun) { tt.types("v") },
		"in the model":      func(_ *terminal, run *fakeRun) { run.events <- []event.Event{{Body: event.RolledBack{To: 99}}} },
	} {
		t.Run(name, func(t *testing.T) {
			run, state, commands := pausedRun(t)
			tt := showInTerminal(t.Context(), t, func(ctx context.Context, s *Screen) error {
				err := s.Supervise(ctx, panickingRun{run}, View{State: state})
				return errors.Join(err, errInterrupted)
			})
			tt.shows("paused")
			provoke(tt, run)
			err := tt.closes()
			assertPanicError(t, err)
			assertEqual(t, strings.Contains(err.Error(), "--plain"), true)
			assertEqual(t, errors.Is(err, errInterrupted), false)
			assertEqual[event.Command](t, <-commands, event.Stop{})
		})
	}
}

func TestDeletingTheLastWordOfAGoalLeavesTheScreenOpen(t *testing.T) {
	var goal string
	tt := showInTerminal(t.Context(), t, func(ctx context.Context, s *Screen) (err error) {
		goal, err = s.Goal(ctx, "")
		return err
	})
	tt.shows("accomplish")
	const left, altD = "\x1b[D", "\x1bd"
	tt.types("ab" + left + altD + "\r")
	assertNoError(t, tt.closes())
	assertEqual(t, goal, "a")
}

func TestAPanicOfTheCallerComesBackAsAnError(t *testing.T) {
	tt := showInTerminal(t.Context(), t, func(context.Context, *Screen) error { panic("out of order") })
	assertPanicError(t, tt.closes())
}
