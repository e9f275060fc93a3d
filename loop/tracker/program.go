package tracker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"ralph/loop/check"
	"ralph/loop/proc"
)

const (
	timeLimit = 2 * time.Minute
	// outputLimit is that of a plan's file.
	outputLimit = 32 << 20
)

var (
	errTooSlow  = fmt.Errorf("it did not end within %s: see that it asks for no input, and that it can reach its server", timeLimit)
	errTooLarge = fmt.Errorf("it printed more than %d MB: have it list fewer tasks", outputLimit>>20)
)

// Place is where a tracker's program runs, which is in the user's checkout and never in a workspace.
type Place struct {
	Dir string
	Env []string
}

// run runs a program within the limits, and returns its standard output. If the program itself says no, the error is a refusal.
func (p Place) run(ctx context.Context, prepare func(context.Context) *exec.Cmd, input []byte) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
	defer cancel()

	output := boundedOutput{stop: stop}
	complaints := boundedOutput{stop: stop}
	cmd := prepare(ctx)
	cmd.Dir = p.Dir
	cmd.Env = p.Env
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout = &output
	cmd.Stderr = &complaints
	err := proc.RunHook(cmd)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		said := strings.TrimSpace(check.Trim(complaints.text.String()))
		return nil, Refuse(errors.New(strings.TrimSpace(fmt.Sprintf("%v\n%s", err, said))))
	}
	return output.text.Bytes(), err
}

// boundedOutput stops the program that writes too much to it.
type boundedOutput struct {
	text bytes.Buffer
	stop context.CancelCauseFunc
}

func (b *boundedOutput) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > outputLimit {
		b.stop(errTooLarge)
		return 0, errTooLarge
	}
	return b.text.Write(data)
}
