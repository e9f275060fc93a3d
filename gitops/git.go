// Package gitops is everything that Ralph does with git: branches, snapshots, commits, rollback
// and worktrees. The git binary does all that touches the work tree, the index, refs or a remote,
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
	"regexp"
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

func (r *Repo) command(ctx context.Context, c call) *exec.Cmd {
	var args []string
	for _, setting := range c.config {
		args = append(args, "-c", setting)
	}
	if !c.hooks {
		// Hooks would inherit this, and their own globs would match nothing.
		args = append(args, "--literal-pathspecs")
	}
	cmd := exec.CommandContext(ctx, "git", append(args, c.args...)...)
	cmd.Dir = r.Root
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name) // Windows finds a variable in any case
		return slices.Contains(foreignVariables, name) || c.hooks && slices.Contains(r.Hidden, name) && !slices.Contains(c.needs, name)
	})
	// An empty GIT_ASKPASS also overrides core.askPass.
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "GIT_OPTIONAL_LOCKS=0")
	// With these ssh asks neither a dialog nor a console. A signing key's dialog is the user's own choice.
	if c.args[0] != "commit" && c.args[0] != "commit-tree" {
		cmd.Env = append(cmd.Env, "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force")
	}
	if c.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+c.index)
	}
	cmd.WaitDelay = time.Second
	detach(cmd)
	return cmd
}

// An editor, a prompt or a commit with slow hooks holds the index's lock for a while, so git is tried again meanwhile.
const (
	lockPatience = time.Minute
	lockPause    = 50 * time.Millisecond
)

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
		cmd.Stdout, cmd.Stderr = &out, &problems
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
			return out.String(), &Error{c.args[0], exit.ExitCode(), strings.TrimSpace(out.String() + problems.String())}
		}
	}
}

// lockFile finds the lock that git names when it cannot take it. The quotation marks vary with git's language.
var lockFile = regexp.MustCompile(`((?:[A-Za-z]:)?/[^\n]*?\.lock)\b`)

// lockIsHeld tells a lock that another git has taken from one that cannot be made, as on a full disk.
func lockIsHeld(problems string) bool {
	lock := lockFile.FindString(problems)
	// The other git may have finished since, which only the English message can tell.
	return lock != "" && (exists(lock) || strings.Contains(problems, "File exists"))
}

// Git exits with 1 for "no", as from a hook, and with 128 when it cannot go on.
const (
	refused = 1
	fatal   = 128
)

func saidNo(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == refused
}

// git runs a command that is too short to be worth interrupting, and trims its output.
func (r *Repo) git(args ...string) (string, error) { return r.run(call{args: args}) }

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
