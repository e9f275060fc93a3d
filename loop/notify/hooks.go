package notify

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"ralph/config"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/proc"
)

const hookTimeout = time.Minute

// hooks runs the user's commands for the moments of a run.
type hooks struct {
	commands config.Hooks
	dir      string
	env      []string
}

// commandFor is the command that an event calls for, or "".
func (h hooks) commandFor(body event.Body) string {
	switch b := body.(type) {
	case event.RunStarted:
		return h.commands.RunStart
	case event.RunEnded:
		return h.commands.RunEnd
	case event.TaskEnded:
		byStatus := map[event.Status]string{event.Done: h.commands.TaskDone, event.Failed: h.commands.TaskFailed, event.WaitsForYes: h.commands.Waiting}
		return byStatus[b.Status]
	case event.Held, event.Asked:
		return h.commands.Waiting
	case event.PhaseChanged:
		if b.Phase == event.PhaseApproval {
			return h.commands.Waiting
		}
	}
	return ""
}

// run gives a command the event as a line of JSON on its standard input. The error has the command's output in it.
func (h hooks) run(command string, e event.Event) error {
	line, err := e.MarshalJSON()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), hookTimeout)
	defer cancel()
	var output bytes.Buffer
	shell := proc.Shell(ctx, command)
	shell.Dir = h.dir
	shell.Env = h.env
	shell.Stdin = bytes.NewReader(append(line, '\n'))
	shell.Stdout = &output
	shell.Stderr = &output
	if err := proc.RunHook(shell); err != nil {
		return fmt.Errorf("(%w). %s", cmp.Or(ctx.Err(), err), check.Trim(output.String()))
	}
	return nil
}
