// Package gitops is everything that Ralph does with git: branches, snapshots, commits, rollback
// and clones. The git binary does all that touches the work tree, the index, refs or a remote,
// so that ignore rules, hooks, filters and signing behave as the user has them; go-git reads history.
// It imports no other part of Ralph.
package gitops

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Error is a git command that failed.
type Error struct {
	Command string
	Code    int
	Output  string
}

func (e *Error) Error() string { return fmt.Sprintf("git %s: %s", e.Command, e.Output) }

// call is one git command. Arguments are a list and paths are literal, so no text is ever interpreted.
type call struct {
	args   []string
	config []string
	stdin  string
	index  string   // another index file than the user's
	hooks  bool     // it runs the user's hooks, which may run the agent's code
	needs  []string // those of the hidden variables that it gets all the same
	stdout io.Writer
}

// Inherited from a hook or an alias, these would point git at another repository.
var foreignVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

// command prepares a git process that cannot prompt.
func (r *Repo) command(ctx context.Context, c call) *exec.Cmd {
	var args []string
	for _, setting := range slices.Concat(r.config, c.config) {
		args = append(args, "-c", setting)
	}
	if !c.hooks {
		// Hooks would inherit this option, and their own globs would then match nothing.
		args = append(args, "--literal-pathspecs")
		// Saving a file must not fail over its line endings.
		args = append(args, "-c", "core.safecrlf=false")
	}
	cmd := exec.CommandContext(ctx, "git", append(args, c.args...)...)
	cmd.Dir = r.Root
	cmd.Env = append(c.environment(r.Hidden), r.env...)
	cmd.Env = append(cmd.Env, r.withoutBeads(c)...)
	cmd.WaitDelay = time.Second
	detach(cmd)
	return cmd
}

// environment is Ralph's own environment as this command may see it. Hooks do not get the hidden variables.
func (c call) environment(hidden []string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name) // Windows ignores the case of a variable's name.
		if slices.Contains(foreignVariables, name) {
			return true
		}
		return c.hooks && slices.Contains(hidden, name) && !slices.Contains(c.needs, name)
	})
	// An empty GIT_ASKPASS also overrides core.askPass.
	env = append(env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "GIT_OPTIONAL_LOCKS=0")
	// These keep ssh from asking for a passphrase. A commit may ask, because the user chose a signing key that does.
	if c.args[0] != "commit" && c.args[0] != "commit-tree" {
		env = append(env, "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force")
	}
	if c.index != "" {
		env = append(env, "GIT_INDEX_FILE="+c.index)
	}
	return env
}

// An editor, a prompt or a commit with slow hooks holds the index's lock for a while, so git is tried again meanwhile.
const (
	lockPatience = time.Minute
	lockPause    = 50 * time.Millisecond
)

// do runs a command and returns its output. It tries again while another git holds a lock that the command needs.
func (r *Repo) do(ctx context.Context, c call) (string, error) {
	if r.Intercept != nil {
		if err := r.Intercept(c.args); err != nil {
			return "", err
		}
	}
	deadline := time.Now().Add(lockPatience)
	for pause := lockPause; ; pause = min(2*pause, time.Second) {
		var out, problems bytes.Buffer
		cmd := r.command(ctx, c)
		cmd.Stdout = &out
		cmd.Stderr = &problems
		if c.stdin != "" {
			cmd.Stdin = strings.NewReader(c.stdin)
		}
		if c.stdout != nil {
			cmd.Stdout = c.stdout
		}
		err := cmd.Run()
		exit, failed := errors.AsType[*exec.ExitError](err)
		switch {
		case err == nil, errors.Is(err, exec.ErrWaitDelay):
			return out.String(), nil
		case ctx.Err() != nil:
			return "", context.Cause(ctx)
		case !failed:
			return "", fmt.Errorf("run git: %w", err)
		case exit.ExitCode() == fatal && lockIsHeld(problems.String()) && time.Now().Before(deadline):
			time.Sleep(pause)
		default:
			output := strings.TrimSpace(out.String() + problems.String())
			return out.String(), &Error{Command: c.args[0], Code: exit.ExitCode(), Output: output}
		}
	}
}

// Git exits with 1 for "no", as from a hook, and with 128 when it cannot go on.
const (
	refused = 1
	fatal   = 128
)

// saidNo reports whether git ran to its end and answered "no".
func saidNo(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == refused
}

// git runs a command that is too short to be worth interrupting, and trims its output.
func (r *Repo) git(args ...string) (string, error) { return r.run(call{args: args}) }

// run is git for a command that needs more than arguments.
func (r *Repo) run(c call) (string, error) {
	out, err := r.do(context.Background(), c)
	return strings.TrimSuffix(out, "\n"), err
}

// all runs commands in turn until one fails.
func (r *Repo) all(commands ...[]string) error {
	for _, args := range commands {
		if _, err := r.git(args...); err != nil {
			return err
		}
	}
	return nil
}

func joinNUL(paths []string) string { return strings.Join(paths, "\x00") + "\x00" }

func splitNUL(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
