package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"ralph/loop/agent/copilot"
	"ralph/loop/event"
)

// What all tests share.
var (
	binary, copilotCLI string
	cache              string // Copilot unpacks itself here, once
)

// patience is how long anything is waited for. No test depends on being quick.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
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
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func prepare(dir string) (err error) {
	binary, cache = filepath.Join(dir, "bin", "ralph"), filepath.Join(dir, "cache")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if out, err := exec.Command("go", slices.Concat([]string{"build", "-o", binary}, buildFlags, []string{"ralph"})...).CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, out)
	}
	if copilotCLI, err = copilot.Find(); err != nil {
		if copilotCLI, err = copilot.Install(context.Background()); err != nil {
			return err
		}
	}
	unpack := exec.Command(copilotCLI, "--version")
	unpack.Env = environment(dir)
	return unpack.Run()
}

// environment has nothing of the developer's own: no settings, no git configuration and no credentials.
func environment(home string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"RALPH_", "GHCRALPH_", "COPILOT_", "GH_", "GITHUB_", "GIT_", "XDG_", "CI=", "NO_COLOR=", "VISUAL=", "EDITOR="},
			func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	return append(env, "HOME="+home, "USERPROFILE="+home, "XDG_CACHE_HOME="+cache, "LOCALAPPDATA="+cache, "GIT_CONFIG_NOSYSTEM=1",
		"COPILOT_CLI_PATH="+copilotCLI, "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "RALPH_NOTIFY=false", "GORACE=atexit_sleep_ms=0")
}

// files are texts by their paths.
type files map[string]string

// world is a user with a repository.
type world struct {
	testing.TB
	root, home string
	dir        string // where commands run
	env        []string
	stdin      string
	model
}

// newWorld commits the files on main. The test runs beside others.
func newWorld(t *testing.T, committed files) *world {
	t.Helper()
	t.Parallel()
	return makeWorld(t, committed)
}

// makeWorld with no files makes no commit.
func makeWorld(tb testing.TB, committed files) *world {
	tb.Helper()
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	w := &world{TB: tb, root: filepath.Join(dir, "project"), home: filepath.Join(dir, "home")}
	w.must(errors.Join(err, os.Mkdir(w.root, 0o755), os.Mkdir(w.home, 0o755)))
	w.dir, w.env = w.root, environment(w.home)
	w.write(files{"../home/.gitconfig": "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"})
	w.git("init", "--quiet")
	if len(committed) > 0 {
		w.commit(committed)
	}
	w.startModel()
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) path(name string) string { return filepath.Join(w.root, name) }

// write makes a file that starts with #! executable.
func (w *world) write(texts files) {
	w.Helper()
	for name, text := range texts {
		mode := os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		w.must(errors.Join(os.MkdirAll(filepath.Dir(w.path(name)), 0o755), os.WriteFile(w.path(name), []byte(text), mode)))
	}
}

// absent is what read gives for a file that is not there.
const absent = "(no such file)"

func (w *world) read(name string) string {
	data, err := os.ReadFile(w.path(name))
	if err != nil {
		return absent
	}
	return string(data)
}

func (w *world) commit(texts files) {
	w.Helper()
	w.write(texts)
	w.git("add", "--all")
	w.git("commit", "--quiet", "--message=the user's commit")
}

func (w *world) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	w.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.dir, w.env, time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGQUIT) } // a Ralph that hangs says where
	return cmd
}

// exec runs a program that has to succeed, and trims its output.
func (w *world) exec(program string, args ...string) string {
	w.Helper()
	out, err := w.command(program, args...).CombinedOutput()
	if err != nil {
		w.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return strings.TrimRight(string(out), "\n")
}

func (w *world) git(args ...string) string {
	w.Helper()
	return w.exec("git", args...)
}

// subjects are those of the commits since main, oldest first.
func (w *world) subjects() string { return w.git("log", "--reverse", "--format=%s", "main..") }

// process is a Ralph at work.
type process struct {
	*exec.Cmd
	w              *world
	stdout, stderr buffer
}

type buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

func (w *world) start(args ...string) *process {
	w.Helper()
	p := &process{Cmd: w.command(binary, args...), w: w}
	p.Stdin, p.Stdout, p.Stderr = strings.NewReader(w.stdin), &p.stdout, &p.stderr
	w.must(p.Start())
	return p
}

// exits waits for the exit code, and returns all that was printed.
func (p *process) exits(code int) string {
	p.w.Helper()
	_ = p.Wait() // the code says it
	output := p.stdout.String() + p.stderr.String()
	if got := p.ProcessState.ExitCode(); got != code || strings.Contains(output, "DATA RACE") {
		p.w.Fatalf("ralph %s: exit %d, want %d\n%s", strings.Join(p.Args[1:], " "), got, code, output)
	}
	return output
}

// ralph runs a command that has to end with the code, and returns all that it printed.
func (w *world) ralph(code int, args ...string) string {
	w.Helper()
	return w.start(args...).exits(code)
}

// decode runs a command that has to succeed and print one JSON value.
func decode[T any](w *world, args ...string) (value T) {
	w.Helper()
	p := w.start(args...)
	p.exits(0)
	w.must(json.Unmarshal([]byte(p.stdout.String()), &value))
	return value
}

// report is the contract of `status --json` and `--dry-run --json`, written out apart from the code that prints it.
type report struct {
	Branch, Format, State string
	Tokens                struct{ Input, Cached, Output int }
	Tasks                 []struct {
		ID, Title, Status, Body, Reason string
		Iterations, Wave                int
		Unverified                      bool
		Findings                        []event.Finding
	}
	Checkpoints, Undone []struct{ Commit, Subject string }
}

func (w *world) status() report {
	w.Helper()
	return decode[report](w, "status", "--json")
}

// statuses are the tasks' own, with spaces between.
func (w *world) statuses() string {
	w.Helper()
	var statuses []string
	for _, t := range w.status().Tasks {
		statuses = append(statuses, t.Status)
	}
	return strings.Join(statuses, " ")
}

func (w *world) await(what string, happened func() bool) {
	w.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("waited in vain for %s", what)
		}
	}
}

func equal[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("got:\n%v\nwant:\n%v", got, want)
	}
}

func (w *world) has(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func (w *world) lacks(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			w.Fatalf("%q is in:\n%s", part, text)
		}
	}
}
