package e2e

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

// terminal is a Ralph in a pseudo-terminal, whose screen an emulator keeps.
type terminal struct {
	*process
	keyboard *os.File
	drained  chan struct{}

	mu     sync.Mutex
	screen *vt.Emulator
}

func (w *world) open(args ...string) *terminal {
	w.Helper()
	const columns, rows = 130, 40
	// This user has seen the project's checks before.
	if w.Read(".git/HEAD") != looptest.Absent {
		w.Write(looptest.Files{".git/ralph/checks-offered": ""})
	}
	t := &terminal{process: &process{Cmd: w.command(binary, args...), w: w}, screen: vt.NewEmulator(columns, rows), drained: make(chan struct{})}
	t.Env = append(t.Env, "TERM=xterm-256color")
	var err error
	t.keyboard, err = pty.StartWithSize(t.Cmd, &pty.Winsize{Cols: columns, Rows: rows})
	w.Must(err)
	w.Cleanup(func() { _ = t.keyboard.Close() })
	go func() { _, _ = io.Copy(t.keyboard, t.screen) }() // the terminal's answers to what it is asked
	go func() {
		defer close(t.drained)
		_, _ = io.Copy(io.MultiWriter(t, &t.stdout), t.keyboard)
	}()
	return t
}

func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.Write(p)
}

func (t *terminal) text() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen.String()
}

// shows waits until all the texts are on the screen at once.
func (t *terminal) shows(texts ...string) *terminal {
	t.w.Helper()
	for deadline := time.Now().Add(clitest.Patience / 4); ; time.Sleep(10 * time.Millisecond) {
		screen, missing := t.text(), ""
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				missing = text
			}
		}
		if missing == "" {
			return t
		} else if time.Now().After(deadline) {
			t.w.Fatalf("%q is not on the screen:\n%s", missing, screen)
		}
	}
}

const enter, up = "\r", "\x1b[A"

func (t *terminal) press(keys string) *terminal {
	t.w.Helper()
	_, err := io.WriteString(t.keyboard, keys)
	t.w.Must(err)
	return t
}

// closes waits for the exit code, and returns what stays in the terminal.
func (t *terminal) closes(code int) string {
	t.w.Helper()
	_ = t.Wait() // the code says it
	<-t.drained
	if got := t.ProcessState.ExitCode(); got != code || t.screen.IsAltScreen() || strings.Contains(t.stdout.String(), "DATA RACE") {
		t.w.Fatalf("exit %d, want %d, and the user's own screen back:\n%s", got, code, t.text())
	}
	return t.text()
}
