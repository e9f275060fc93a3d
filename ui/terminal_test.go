//go:build unix

package ui

import (
	"context"
	"io"
	"os"
	"reflect"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"ralph/loop/event"
)

// terminal is Show at work in a pseudo-terminal.
type terminal struct {
	testing.TB
	keyboard, tty *os.File
	modes         *term.State
	output        chan string
	unread        string
	ended         chan error
}

// No terminal answers in these tests unless a test types the answer, so Show need not wait for one.
func init() { themeProbeTimeout = 0 }

// waitLimit only turns a hang into a failure.
const waitLimit = 30 * time.Second

func showInTerminal(ctx context.Context, tb testing.TB, drive func(context.Context, *Screen) error) *terminal {
	tb.Helper()
	keyboard, tty, err := pty.Open()
	assertNoError(tb, err)
	// Bubble Tea asks for the size from a goroutine that it never waits for, so tty is left for the collector to close.
	tb.Cleanup(func() { assertNoError(tb, keyboard.Close()) })
	assertNoError(tb, pty.Setsize(tty, &pty.Winsize{Cols: 100, Rows: 30}))
	modes, err := term.GetState(int(tty.Fd()))
	assertNoError(tb, err)
	tt := &terminal{TB: tb, keyboard: keyboard, tty: tty, modes: modes, output: make(chan string, 1<<12), ended: make(chan error, 1)}
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return
			}
			tt.output <- string(buffer[:n])
		}
	}()
	go func() { tt.ended <- Show(ctx, Options{In: tty, Out: tty, Scripted: true}, drive) }()
	return tt
}

func receive[T any](t testingT, from <-chan T, what string) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(waitLimit):
		t.Fatalf("waited in vain for %s", what)
	}
	return value
}

func (t *terminal) shows(text string) {
	t.Helper()
	for !strings.Contains(t.unread, text) {
		t.unread += receive(t, t.output, text+" in "+t.unread)
	}
	_, t.unread, _ = strings.Cut(t.unread, text)
}

func (t *terminal) types(keys string) {
	_, err := io.WriteString(t.keyboard, keys)
	assertNoError(t, err)
}

// closes waits for Show to return, and checks that it left the terminal as it found it.
func (t *terminal) closes() error {
	t.Helper()
	err := receive(t, t.ended, "the screen to close")
	t.shows("\x1b[?1049l")
	t.shows(popTitle)
	modes, stateErr := term.GetState(int(t.tty.Fd()))
	assertNoError(t, stateErr)
	if !reflect.DeepEqual(modes, t.modes) {
		t.Fatal("the terminal is left in raw mode")
	}
	return err
}

// BenchmarkKeyToTerminal times a key from the keyboard to the bytes of its frame, while 2,500 deltas a second arrive.
// Bubble Tea writes frames on a steady tick, so this includes a wait of up to one frameTime.
func BenchmarkKeyToTerminal(b *testing.B) {
	d, c := showHugeRun(b)
	task := c.browser.selection.task
	stop := make(chan struct{})
	d.run.onSend = func(event.Command) { close(stop) }
	go func() {
		defer close(d.run.events)
		for now := range time.Tick(10 * time.Millisecond) {
			select {
			case <-stop:
				return
			case d.run.events <- markdownDeltas(25, task, now):
			}
		}
	}()
	tt := showInTerminal(b.Context(), b, supervising(d.run, View{State: d.state}))
	tt.shows("running")
	var took []time.Duration
	for n := 0; b.Loop(); n++ {
		time.Sleep(time.Duration(n%17) * time.Millisecond) // so that keys fall on every part of a frame
		start := time.Now()
		tt.types([]string{"a", "u"}[n%2])
		tt.shows([]string{"Nothing waits", "no rollback"}[n%2])
		took = append(took, time.Since(start))
	}
	reportLatency(b, "", took)
	b.ReportMetric(0, "ns/op") // it would count the sleep
	tt.types("q")
	assertNoError(b, tt.closes())
}

// BenchmarkPaused gives the share of a core that a paused screen takes, over ten milliseconds a round.
func BenchmarkPaused(b *testing.B) {
	run, state, _ := pausedRun(b)
	tt := showInTerminal(b.Context(), b, supervising(run, View{State: state}))
	tt.shows("paused")
	used := func() time.Duration {
		var usage syscall.Rusage
		assertNoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	debug.FreeOSMemory() // or the tidying up after other benchmarks would count
	span := time.Duration(b.N) * 10 * time.Millisecond
	before := used()
	time.Sleep(span)
	b.ReportMetric(100*float64(used()-before)/float64(span), "%CPU")
	tt.types("q")
	assertNoError(b, tt.closes())
}
