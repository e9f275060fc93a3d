package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"ralph/loop/event"
	"ralph/loop/proc"
)

// Runner runs checks, and remembers what each gave on which tree.
type Runner struct {
	Env     []string
	Timeout time.Duration // for a check that has none of its own

	mu   sync.Mutex
	seen map[onTree]event.Outcome
}

type onTree struct{ command, dir, tree string }

// Result is a check's outcome.
type Result struct {
	event.CheckFinished
	NotFound bool // a program that it needs is not installed
}

// remembered bounds the memory of a long run; only recent trees come back.
const remembered = 1024

// Run runs a check in the work tree at root, whose content is tree. A pass is reused
// while the tree is the same, a failure never. The error is only ever the context's cause.
func (r *Runner) Run(ctx context.Context, c Check, root, tree string, emit func(event.Body)) (Result, error) {
	key := onTree{c.Command, c.Dir, tree}
	r.mu.Lock()
	before := r.seen[key]
	r.mu.Unlock()
	result := Result{CheckFinished: event.CheckFinished{Name: c.Name, Outcome: before, Reused: true}}
	if before != "" && result.OK() {
		return result, nil
	}

	emit(event.CheckStarted{Name: c.Name, Command: c.Command})
	log := &digest{show: func(tail string) { emit(event.CheckOutput{Name: c.Name, Output: tail}) }}
	started := time.Now()
	err := r.Stream(ctx, c, root, log)
	result.Reused, result.Took = false, time.Since(started)
	switch {
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case err != nil:
		exit, _ := errors.AsType[*exec.ExitError](err)
		result.NotFound = exit != nil && exit.ExitCode() == proc.NotFound
		result.Outcome, result.Output = event.CheckFailed, log.String()+"("+err.Error()+")"
	case before == event.CheckFailed:
		result.Outcome = event.CheckFlaky
	default:
		result.Outcome = event.CheckPassed
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.seen == nil || len(r.seen) > remembered {
		r.seen = map[onTree]event.Outcome{}
	}
	r.seen[key] = result.Outcome
	return result, nil
}

// Stream runs a check and writes all its output to out.
func (r *Runner) Stream(ctx context.Context, c Check, root string, out io.Writer) error {
	if timeout := cmp.Or(c.Timeout, r.Timeout); timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("stopped after %s, the limit for a check", timeout))
		defer cancel()
	}
	cmd := proc.Shell(ctx, c.Command)
	// CI keeps test runners from watching for changes or asking questions.
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = filepath.Join(root, c.Dir), slices.Concat(r.Env, []string{"CI=true"}), out, out
	if bin := c.virtualEnv(root); bin != "" {
		cmd.Env = append(cmd.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "VIRTUAL_ENV="+filepath.Dir(bin))
	}
	err := proc.Run(cmd)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
