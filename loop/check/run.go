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
	Env []string
	// Timeout is for a check that has none of its own.
	Timeout time.Duration

	mu       sync.Mutex
	outcomes map[outcomeKey]event.Outcome
}

// outcomeKey is all that a check's outcome should depend on.
type outcomeKey struct{ command, dir, tree string }

// Result is a check's outcome.
type Result struct {
	event.CheckFinished
	// NotFound says that a program which the check needs is not installed.
	NotFound bool
}

// maxOutcomes bounds the memory of a long run; only recent trees come back.
const maxOutcomes = 1024

// Run runs a check in the work tree at root, whose content is tree. A pass is reused
// while the tree is the same, a failure never. The error is only ever the context's cause.
func (r *Runner) Run(ctx context.Context, c Check, root, tree string, emit func(event.Body)) (Result, error) {
	key := outcomeKey{command: c.Command, dir: c.Dir, tree: tree}
	before := r.recall(key)
	result := Result{CheckFinished: event.CheckFinished{Name: c.Name, Outcome: before}}
	if before != "" && result.OK() {
		result.Reused = true
		return result, nil
	}

	emit(event.CheckStarted{Name: c.Name, Command: c.Command})
	output := &trimmer{show: func(tail string) { emit(event.CheckOutput{Name: c.Name, Output: tail}) }}
	started := time.Now()
	err := r.Stream(ctx, c, root, output)
	result.Took = time.Since(started)
	switch {
	case ctx.Err() != nil:
		return result, context.Cause(ctx)
	case err != nil:
		exit, exited := errors.AsType[*exec.ExitError](err)
		result.NotFound = exited && exit.ExitCode() == proc.NotFound
		result.Outcome = event.CheckFailed
		result.Output = output.String() + "(" + err.Error() + ")"
	case before == event.CheckFailed:
		result.Outcome = event.CheckFlaky
	default:
		result.Outcome = event.CheckPassed
	}
	r.remember(key, result.Outcome)
	return result, nil
}

// recall returns "" for a check that has not run on the tree.
func (r *Runner) recall(key outcomeKey) event.Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.outcomes[key]
}

func (r *Runner) remember(key outcomeKey, outcome event.Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.outcomes == nil || len(r.outcomes) > maxOutcomes {
		r.outcomes = map[outcomeKey]event.Outcome{}
	}
	r.outcomes[key] = outcome
}

// Stream runs a check and writes all its output to out.
func (r *Runner) Stream(ctx context.Context, c Check, root string, out io.Writer) error {
	if timeout := cmp.Or(c.Timeout, r.Timeout); timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("stopped after %s, the limit for a check", timeout))
		defer cancel()
	}
	cmd := proc.Shell(ctx, c.Command)
	cmd.Dir = filepath.Join(root, c.Dir)
	cmd.Env = r.environment(c, root)
	cmd.Stdout = out
	cmd.Stderr = out
	err := proc.Run(cmd)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (r *Runner) environment(c Check, root string) []string {
	// CI keeps test runners from watching for changes or asking questions.
	env := slices.Concat(r.Env, []string{"CI=true"})
	if bin := c.virtualEnv(root); bin != "" {
		env = append(env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "VIRTUAL_ENV="+filepath.Dir(bin))
	}
	return env
}
