package task

import (
	"context"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/workspace"
)

// turn holds back an attempt that has started ahead: beside the verification of the task before it, or beside the first checks.
// Its agent reads and edits at once. All else waits until the turn has come.
type turn struct {
	task     string
	space    Workspace
	recorder *recorder.Recorder
	// holdsCommands says that a command which could collide with a check waits too.
	holdsCommands bool

	// comes is closed when the turn has come. It is nil once that is taken, and for a task that was never ahead.
	comes <-chan struct{}
}

// take waits for the turn, and moves the work on top of what has landed by then.
func (t *turn) take(ctx context.Context) (workspace.Update, error) {
	if t.comes == nil {
		return workspace.Update{}, nil
	}
	if err := t.await(ctx); err != nil {
		return workspace.Update{}, err
	}
	t.comes = nil
	work, err := t.space.Inspector().Inspect(ctx)
	if err != nil {
		return workspace.Update{}, err
	}
	return t.space.MoveOnto(workspace.ExpectedTree{}, work)
}

func (t *turn) await(ctx context.Context) error {
	if t.hasCome() {
		return nil
	}
	t.recorder.SetPhase(t.task, event.PhaseQueued)
	select {
	case <-t.comes:
		t.recorder.SetPhase(t.task, event.PhaseWorking)
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (t *turn) awaitForCommand(ctx context.Context) error {
	if !t.holdsCommands {
		return nil
	}
	return t.await(ctx)
}

func (t *turn) hasCome() bool {
	select {
	case <-t.comes:
		return true
	default:
		return t.comes == nil
	}
}

// holdBack keeps an action of the agent's waiting for as long as it has to. It returns what the agent has to hear instead of its result, or "".
func (t *turn) holdBack(ctx context.Context, action agent.Action) (string, error) {
	if t.comes == nil || !t.holdsCommands || action.Command == "" || guard.OnlyTouchesFiles(action.Command) {
		return "", nil
	}
	if !t.hasCome() {
		t.recorder.Notice(t.task, "`"+phrase.Line(action.Command, 80)+"` waits for this task's turn, since it could collide with the checks that are running.")
	}
	return t.takeWhileWorking(ctx)
}

// takeWhileWorking is take for an agent that is in the middle of its work, and has to know if its files have changed.
func (t *turn) takeWhileWorking(ctx context.Context) (string, error) {
	update, err := t.take(ctx)
	switch {
	case update.Objection != "":
		return "That was not run. " + update.Objection, err
	case update.News != "":
		return "That was not run. " + update.News + " Try it again.", err
	}
	return "", err
}
