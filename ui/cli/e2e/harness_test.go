package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"ralph/loop/agent/copilot"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

// What all tests share.
var (
	binary, copilotCLI string
	cache              string // Copilot unpacks itself here, once
)

func TestMain(m *testing.M) {
	// The tests wait much, so more of them run at once than there are cores. A -parallel that is given is read after this.
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0)))
	flag.Parse()
	if testing.Short() {
		return
	}
	dir, err := os.MkdirTemp("", "ralph-e2e-")
	if err == nil {
		err = prepare(dir)
	}
	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir) // the system clears its temporary folder in time
	os.Exit(code)
}

// prepare builds Ralph, and finds or installs Copilot.
func prepare(dir string) error {
	cache = filepath.Join(dir, "cache")
	binary = filepath.Join(dir, "bin", "ralph")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	build := exec.Command("go", slices.Concat([]string{"build", "-o", binary}, buildFlags, []string{"ralph"})...)
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, out)
	}
	var err error
	copilotCLI, err = copilot.Find()
	if err != nil {
		copilotCLI, err = copilot.Install(context.Background())
	}
	if err != nil {
		return err
	}
	unpack := exec.Command(copilotCLI, "--version")
	unpack.Env, err = environment(dir)
	if err != nil {
		return err
	}
	return unpack.Run()
}

func environment(home string) ([]string, error) {
	env, err := looptest.Environment(home, cache)
	return append(env, "COPILOT_CLI_PATH="+copilotCLI, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "GORACE=atexit_sleep_ms=0"), err
}

// world is a user who runs the binary, with a Copilot that talks to the scripted model.
type world struct {
	*clitest.User
	home string
}

// newWorld commits the files on main. The test runs beside others.
func newWorld(t *testing.T, committed looptest.Files) *world {
	t.Helper()
	t.Parallel()
	return makeWorld(t, committed)
}

// makeWorld with no files makes no commit.
func makeWorld(tb testing.TB, committed looptest.Files) *world {
	tb.Helper()
	w := &world{User: &clitest.User{World: looptest.NewWorld(tb, nil, nil)}}
	w.Run = func(args ...string) clitest.Result { return w.start(args...).wait() }
	w.home = w.Path("../home")
	env, err := environment(w.home)
	w.Must(err)
	model, err := rehearsal.Start(w.Answer)
	w.Must(err)
	w.Cleanup(func() { _ = model.Close() })
	w.Env = slices.Concat(env, model.Env())
	if len(committed) > 0 {
		w.Commit(committed)
	}
	return w
}

// signIn gives the user a Copilot account in place of a provider of their own.
func (w *world) signIn(account rehearsal.Account) {
	w.Helper()
	model, err := rehearsal.StartSignedIn(w.Answer, account)
	w.Must(err)
	w.Cleanup(func() { _ = model.Close() })
	w.Env = append(w.Env, model.Env()...)
}

// useCopilot puts a shell script in the Copilot CLI's place.
func (w *world) useCopilot(script string) {
	w.Write(looptest.Files{"../home/copilot": "#!/bin/sh\n" + script + "\n"})
	w.Env = append(w.Env, "COPILOT_CLI_PATH="+w.Path("../home/copilot"))
}

// wrapCopilot runs a command in the process that then becomes the Copilot CLI.
func (w *world) wrapCopilot(command string) { w.useCopilot(command + "; exec " + copilotCLI + ` "$@"`) }

func (w *world) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), clitest.Patience)
	w.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = w.Dir
	cmd.Env = w.Env
	cmd.WaitDelay = time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGQUIT) } // a Ralph that hangs says where
	return cmd
}

// process is a Ralph at work.
type process struct {
	*exec.Cmd
	w              *world
	stdout, stderr clitest.Buffer
}

func (w *world) start(args ...string) *process {
	w.Helper()
	p := w.newProcess(args...)
	w.Must(p.Start())
	return p
}

func (w *world) newProcess(args ...string) *process {
	p := &process{Cmd: w.command(binary, args...), w: w}
	p.Stdout = &p.stdout
	p.Stderr = &p.stderr
	return p
}

func (p *process) wait() clitest.Result {
	_ = p.Wait() // the code says it
	return clitest.Result{Args: p.Args[1:], Code: p.ProcessState.ExitCode(), Out: p.stdout.String(), Err: p.stderr.String()}
}

// exits waits for the exit code, and returns all that was printed.
func (p *process) exits(code int) string {
	p.w.Helper()
	return p.w.Expect(code, p.wait())
}
