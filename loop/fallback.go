package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// whyCheckoutIsNeeded looks, before any task has landed, whether a check that fails in the workspace passes in the user's checkout.
// The project then works only where it is, and so must the run. baselineErr is how the checks in the workspace ended.
func (j *jobs) whyCheckoutIsNeeded(ctx context.Context, baselineErr error) (string, error) {
	state := j.recorder.State()
	checkout := j.spaces.Checkout
	halt, isHalt := errors.AsType[*event.Halt](baselineErr)
	lacksProgram := isHalt && halt.Exit == event.ExitSetup
	// A checkout that has moved on is another project, and says nothing about this one.
	if baselineErr != nil && !lacksProgram || state.Finished() > 0 || !checkout.IsAtRunsCommit() {
		return "", baselineErr
	}
	name, err := j.checks.PassingOnlyIn(ctx, checkout.Files())
	if err != nil || name == "" {
		return "", cmp.Or(err, baselineErr)
	}
	return fmt.Sprintf("the check %q fails in a workspace and passes in your checkout", name), nil
}

// fallBack has the run work in the checkout from now on.
func (j *jobs) fallBack(ctx context.Context, reason string) error {
	if err := j.agreeToWorkInPlace(ctx, reason); err != nil {
		return err
	}
	j.recorder.Emit("", event.FellBack{Reason: reason})
	j.recorder.Warn("", "The agent works in your checkout, since "+phrase.Sentence(reason)+" Leave its files alone while a task runs.")
	return j.spaces.Importer.Import(checkpoint.NewFilesStayUntracked)
}

const equipOrWorkInPlace = ": give the workspace what it lacks with --setup or --share, or pass --in-place"

// agreeToWorkInPlace returns why the run may not. Work in place would commit the user's edits, which may also be all that makes the check pass.
func (j *jobs) agreeToWorkInPlace(ctx context.Context, reason string) error {
	status, err := j.spaces.Checkout.Files().Status()
	if err != nil {
		return err
	}
	edited, err := editedFiles(status, j.plans.Files().Owns)
	if err != nil {
		return err
	}
	if j.spaces.Checkout.HeadMoved() {
		return &event.Halt{Exit: event.ExitSetup, Reason: reason + ", which is not on the run's branch" + equipOrWorkInPlace}
	}
	if len(edited) > 0 {
		advice := fmt.Sprintf(", which has uncommitted changes in %s: commit them, or pass --in-place", phrase.List(edited))
		return &event.Halt{Exit: event.ExitSetup, Reason: reason + advice}
	}
	if err := canWorkInPlace(ctx, j.startup.options, j.recorder.Run().Model); err != nil {
		return &event.Halt{Exit: event.ExitSetup, Reason: reason + ", but " + err.Error()}
	}
	detail := "It seems that this project works only where it is: " + phrase.Sentence(reason)
	if j.user.Attended() && !j.startup.options.Yes && !j.user.Confirm(ctx, "", "Let the agent work in your own checkout?", detail) {
		return &event.Halt{Exit: event.ExitSetup, Reason: reason + equipOrWorkInPlace}
	}
	if err := j.startup.claim.hold.TakeCheckout(); err != nil {
		return &event.Halt{Exit: event.ExitSetup, Reason: reason + ", but " + err.Error()}
	}
	return nil
}
