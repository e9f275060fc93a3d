package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/term"

	"ralph/loop/agent"
	"ralph/loop/agent/copilot"
)

// Host is what a command gets from the process that it runs in. Tests give each command one of its own.
type Host struct {
	Streams Streams
	// Dir is the folder that the user is in.
	Dir string
	// Hurry is closed when the user will not wait for an orderly stop.
	Hurry <-chan struct{}
	// ProcessTag is the environment entry that marks the processes which are to end with the command.
	ProcessTag string
	// Spawn starts Ralph again in a folder, in a process that can outlive this one and writes its errors to a file.
	Spawn func(dir, errorLog string, args ...string) (*Process, error)
	// StartAgent starts Copilot, whose processes are to carry the tag.
	StartAgent func(ctx context.Context, processTag string) (started agent.Agent, version string, err error)
}

// resolve finds a path that the user typed.
func (h Host) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(h.Dir, path)
}

// Streams are a command's input and output.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	// InIsTerminal says that In is a keyboard, and so holds no plan.
	InIsTerminal bool
	// HasScreen says that the full screen can be shown on Out.
	HasScreen bool
}

// SystemStreams are the process's own.
func SystemStreams() Streams {
	return Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, InIsTerminal: isTerminal(os.Stdin), HasScreen: systemHasScreen()}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func systemHasScreen() bool {
	if !isTerminal(os.Stdout) || os.Getenv("TERM") == "dumb" {
		return false
	}
	if isTerminal(os.Stdin) || runtime.GOOS == "windows" {
		return true
	}
	// With piped input, the keys have to come from the terminal itself.
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	return tty.Close() == nil
}

var errInterrupted = errors.New("interrupted")

// WatchSignals returns a context that ends at the first signal to stop, and a Host.Hurry that is closed at the second.
func WatchSignals() (context.Context, <-chan struct{}) {
	// A closed pipe is to show as a failed write, so that the run can save its work.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, cancel := context.WithCancelCause(context.Background())
	hurry := make(chan struct{})
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		cancel(errInterrupted)
		// A closed terminal sends its signal more than once.
		for <-signals == syscall.SIGHUP {
			continue
		}
		close(hurry)
	}()
	return ctx, hurry
}

// StartCopilot is the Host.StartAgent for the Copilot CLI.
func StartCopilot(ctx context.Context, processTag string) (started agent.Agent, version string, err error) {
	cli, err := copilot.Start(ctx, processTag)
	if err != nil {
		return nil, "", err
	}
	return cli, cli.Version, nil
}
