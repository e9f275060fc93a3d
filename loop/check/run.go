package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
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

	mu     sync.Mutex
	passes map[passKey]event.Outcome
	failed map[failureKey]bool
}

// Subject is what a check runs on.
type Subject struct {
	// Root is the work tree's.
	Root string
	// Tree is its content. With "" the result is not remembered.
	Tree string
	// Code names that content without Ralph's own files, which differ from claim to claim.
	// A check that fails and then passes on the same code is flaky. With "" that is not looked for.
	Code string
	// BesideOthers says that other checks run there at the same time, so a failure says nothing about the code yet.
	BesideOthers bool
}

type (
	// passKey is all that a pass should depend on. It has the root, since a check may leave there what the next one needs.
	passKey    struct{ command, dir, root, tree string }
	failureKey struct{ command, dir, code string }
)

// Result is a check's outcome.
type Result struct {
	event.CheckFinished
	Check Check
	// NotFound says that a program which the check needs is not installed.
	NotFound bool
	// Stopped says that it did not end by itself.
	Stopped bool
}

// ErrCutShort is the cause with which to cancel a check's context when only that check is to end, as a failure.
var ErrCutShort = errors.New("the user stopped it before it had finished")

// maxOutcomes bounds the memory of a long run; only recent trees come back.
const maxOutcomes = 1024

// Run runs a check. A pass is reused while the tree is the same, a failure never. The error is only ever the context's cause, and never ErrCutShort.
func (r *Runner) Run(ctx context.Context, c Check, on Subject, emit func(event.Body)) (Result, error) {
	result := Result{Check: c, CheckFinished: event.CheckFinished{Name: c.Name, Tree: on.Tree, Outcome: r.recallPass(c, on)}}
	if result.Outcome != "" {
		result.Reused = true
		return result, nil
	}

	emit(event.CheckStarted{Name: c.Name, Command: c.Command})
	output := &trimmer{show: func(tail string) { emit(event.CheckOutput{Name: c.Name, Output: tail}) }}
	started := time.Now()
	var tests testOutput
	err := r.Stream(ctx, c, on.Root, io.MultiWriter(output, &tests))
	result.Took = time.Since(started)
	// The exit code is not looked at, since a program may answer the signal with 0. Nor is the failure
	// remembered, or the next pass would be called flaky.
	if errors.Is(context.Cause(ctx), ErrCutShort) {
		result.Outcome = event.CheckFailed
		result.CutShort = true
		result.Stopped = true
		result.Output = output.String() + "(" + ErrCutShort.Error() + ")"
		return result, nil
	}
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	if err != nil {
		exit, exited := errors.AsType[*exec.ExitError](err)
		result.NotFound = exited && exit.ExitCode() == proc.NotFound
		result.Stopped = !exited
		result.Output = output.String() + "(" + err.Error() + ")"
		if exited {
			result.TestReport = tests.report()
		}
	}
	result.Outcome = r.remember(c, on, err == nil)
	return result, nil
}

// recallPass returns "" for a check that has not passed on the subject.
func (r *Runner) recallPass(c Check, on Subject) event.Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.passes[passKey{command: c.Command, dir: c.Dir, root: on.Root, tree: on.Tree}]
}

// remember takes in whether a check has passed, and returns its outcome.
func (r *Runner) remember(c Check, on Subject, passed bool) event.Outcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.passes == nil || len(r.passes)+len(r.failed) > maxOutcomes {
		r.passes = map[passKey]event.Outcome{}
		r.failed = map[failureKey]bool{}
	}
	failure := failureKey{command: c.Command, dir: c.Dir, code: on.Code}
	if !passed {
		r.failed[failure] = r.failed[failure] || on.Code != "" && !on.BesideOthers
		return event.CheckFailed
	}
	outcome := event.CheckPassed
	if r.failed[failure] {
		outcome = event.CheckFlaky
	}
	if on.Tree != "" {
		r.passes[passKey{command: c.Command, dir: c.Dir, root: on.Root, tree: on.Tree}] = outcome
	}
	return outcome
}

// ForgetPasses has all checks in a work tree run again.
func (r *Runner) ForgetPasses(root string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.passes, func(key passKey, _ event.Outcome) bool { return key.root == root })
}

// Stream runs a check and writes all its output to out.
func (r *Runner) Stream(ctx context.Context, c Check, root string, out io.Writer) error {
	if timeout := cmp.Or(c.Timeout, r.Timeout); timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("stopped after %s, the limit for a check", timeout))
		defer cancel()
	}
	if err := c.prepareBuildFolder(root); err != nil {
		return err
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
