package loop

import (
	"context"
	"errors"
	"fmt"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// takeBack takes one task out of the run, and records how that has ended. If it does not go through, the run is as it was.
func (j *jobs) takeBack(ctx context.Context, task string) (wentThrough bool) {
	defer j.dropPreparedSessions()
	// The task may have brought checks, or taken some away.
	defer j.checks.Forget()
	err := j.importEdits()
	number := j.recorder.Task(task).Number
	ended := event.TakeBackEnded{Checks: j.checkResults()}
	if err == nil {
		err = j.takeOut(ctx, task, &ended)
	}
	if err != nil {
		ended.Failure = err.Error()
		j.recorder.Warn("", fmt.Sprintf("Task %d stays, and nothing was changed: %s", number, phrase.Sentence(ended.Failure)))
	} else {
		j.recorder.Notice("", fmt.Sprintf("Task %d is taken back, and is open again.", number))
	}
	j.recorder.Emit("", ended)
	return err == nil
}

// takeOut gives ended the results on the tree without the task, once that has landed.
func (j *jobs) takeOut(ctx context.Context, task string, ended *event.TakeBackEnded) error {
	state := j.recorder.State()
	t := state.Task(task)
	landed := state.LandingOf(task)
	switch {
	case t == nil, landed == nil && state.WorkOf(t) == 0:
		return errors.New("the run no longer has its work")
	case landed == nil:
		return j.spaces.Mainline.TakeBackUnlanded(*state.Checkpoint(state.WorkOf(t)))
	}
	if err := requireCheckoutCaughtUp(&state); err != nil {
		return err
	}
	draft, err := j.spaces.Mainline.DraftTakeBack(*landed)
	if err != nil {
		return err
	}
	verified, err := j.startup.runner.VerifyTakeBack(ctx, j.spaces, draft)
	if err != nil {
		return err
	}
	results := j.checkResultsOn(verified.Commit.Tree)
	if err := j.spaces.Mainline.LandTakeBack(draft, *landed, verified.Commit, verified.Checks); err != nil {
		return err
	}
	ended.Checks = results
	j.followLandedDraft("The task is taken back")
	return nil
}
