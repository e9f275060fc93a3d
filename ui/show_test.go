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
func pausedRun(t tester) (*player, event.State, <-chan event.Command) {
	t.Helper()
	d, commands := darkDesk(t), make(chan event.Command, 8)
	d.held(View{})
	d.run.onSend = func(c event.Command) {
		if commands <- c; c == (event.Stop{}) {
			close(d.run.events)
		}
	}
	return d.run, d.state, commands
}

func supervising(run Run, v View) func(context.Context, *Screen) error {
	return func(ctx context.Context, s *Screen) error { return s.Supervise(ctx, run, v) }
}

func TestQuittingWhileRalphIsBusyCancelsItsWork(t *testing.T) {
	tt := show(t.Context(), t, func(ctx context.Context, s *Screen) error {
		s.Busy("Planning")
		<-ctx.Done()
		return context.Cause(ctx)
	})
	tt.shows("scripted model")
	tt.shows("Planning")
	tt.types("q")
	same(t, errors.Is(tt.closes(), ErrQuit), true)
}

func TestALightTerminalGetsTheLightTheme(t *testing.T) {
	for name, value := range map[string]string{"TERM": "xterm-256color", "COLORTERM": "truecolor", "NO_COLOR": "", "CI": ""} {
		t.Setenv(name, value)
	}
	defer func(usual time.Duration) { backdropPatience = usual }(backdropPatience)
	backdropPatience = patience
	tt := show(t.Context(), t, func(ctx context.Context, _ *Screen) error {
		<-ctx.Done()
		return nil
	})
	tt.shows(backdropQuery)
	tt.types("\x1b]11;rgb:ffff/ffff/ffff\x1b\\")
	tt.shows(string(look.New(termenv.TrueColor, false).Badge))
	tt.types("q")
	must(t, tt.closes())
}

func TestLoadingAsksTheTerminalNothing(t *testing.T) {
	if os.Getenv("RALPH_TEST_LOADED") != "" {
		fmt.Println("TERM is", os.Getenv("TERM"))
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run="+t.Name())
	cmd.Env = append(os.Environ(), "RALPH_TEST_LOADED=1", "TERM=xterm", "CI=")
	screen, err := pty.Start(cmd)
	must(t, err)
	defer screen.Close()
	line, err := bufio.NewReader(screen).ReadString('\n')
	must(t, err)
	same(t, line, "TERM is xterm\r\n")
	go func() { _, _ = io.Copy(io.Discard, screen) }() // some systems hold a process until its output is read
	must(t, cmd.Wait())
}

func TestEditorAndShellGetTheTerminalAndARefreshFollows(t *testing.T) {
	dir := t.TempDir()
	script := filepath.Join(dir, "program")
	must(t, os.WriteFile(script, []byte("#!/bin/sh\necho ready\nread line\necho \"$line\" > \"${1:-from-shell}\"\n"), 0o755))
	t.Setenv("EDITOR", script)
	t.Setenv("SHELL", script)
	run, state, commands := pausedRun(t)
	tt := show(t.Context(), t, supervising(run, View{State: state, Dir: dir, PlanFile: "PLAN.md"}))
	for key, file := range map[string]string{"e": "PLAN.md", "!": "from-shell"} {
		tt.shows("paused")
		tt.types(key)
		tt.shows("ready")
		tt.types("typed\n")
		same[event.Command](t, within(t, commands, "a refresh"), event.Refresh{})
		written, err := os.ReadFile(filepath.Join(dir, file))
		must(t, err)
		same(t, string(written), "typed\n")
	}
	run.events <- []event.Event{{Body: event.Notice{Text: "Your edits are a checkpoint."}}}
	tt.shows("Your edits are a checkpoint.")
	tt.types("q")
	must(t, tt.closes())
}

func TestACancelledScreenStopsItsRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	run, state, commands := pausedRun(t)
	tt := show(ctx, t, supervising(run, View{State: state}))
	tt.shows("paused")
	cancel()
	must(t, tt.closes())
	same[event.Command](t, <-commands, event.Stop{})
}

type panicky struct{ *player }

func (panicky) Progress() (string, error) { panic("out of order") }

func TestAPanicRestoresTheTerminalAndStopsTheRun(t *testing.T) {
	for name, provoke := range map[string]func(*terminal, *player){
		"in the background": func(tt *terminal, _ *player) { tt.types("v") },
		"in the model":      func(_ *terminal, run *player) { run.events <- []event.Event{{Body: event.RolledBack{To: 99}}} },
	} {
		t.Run(name, func(t *testing.T) {
			run, state, commands := pausedRun(t)
			tt := show(t.Context(), t, supervising(panicky{run}, View{State: state}))
			tt.shows("paused")
			provoke(tt, run)
			if err := tt.closes(); err == nil || !strings.Contains(err.Error(), "--plain") || !strings.Contains(err.Error(), "goroutine") {
				t.Fatalf("got %v", err)
			}
			same[event.Command](t, <-commands, event.Stop{})
		})
	}
}

func TestAPanicOfTheCallerComesBackAsAnError(t *testing.T) {
	tt := show(t.Context(), t, func(context.Context, *Screen) error { panic("out of order") })
	if err := tt.closes(); err == nil || !strings.Contains(err.Error(), "out of order") {
		t.Fatalf("got %v", err)
	}
}
