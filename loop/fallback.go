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

// fallBackIfNeeded looks, before a token is spent, whether a check that fails in the workspace passes in the user's checkout.
// The project then works only where it is, and so must the run. baselineErr is how the checks in the workspace ended.
func (j *jobs) fallBackIfNeeded(ctx context.Context, baselineErr error, offer *checkOffer) error {
	state := j.recorder.State()
	checkout := j.spaces.Checkout
	halt, isHalt := errors.AsType[*event.Halt](baselineErr)
	lacksProgram := isHalt && halt.Exit == event.ExitSetup
	// A checkout that has moved on is another project, and says nothing about this one.
	if baselineErr != nil && !lacksProgram || state.Tokens.Counted() > 0 || !checkout.IsAtRunsCommit() {
		return baselineErr
	}
	name, err := j.checks.PassingOnlyIn(ctx, checkout.Files())
	if err != nil || name == "" {
		return cmp.Or(err, baselineErr)
	}
	reason := fmt.Sprintf("the check %q fails in a workspace and passes in your checkout", name)
	if err := j.agreeToWorkInPlace(ctx, reason); err != nil {
		return err
	}
	j.recorder.Emit("", event.FellBack{Reason: reason})
	j.recorder.Warn("", "The agent works in your checkout, since "+phrase.Sentence(reason)+" Leave its files alone while a task runs.")
	if err := j.spaces.Importer.Import(checkpoint.NewFilesStayUntracked); err != nil {
		return err
	}
	return j.runBaseline(ctx, offer)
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
	detail := "It seems that this project works only where it is: " + phrase.Sentence(reason)
	if j.user.Attended() && !j.startup.options.Yes && !j.user.Confirm(ctx, "", "Let the agent work in your own checkout?", detail) {
		return &event.Halt{Exit: event.ExitSetup, Reason: reason + equipOrWorkInPlace}
	}
	if err := j.startup.claim.hold.TakeCheckout(); err != nil {
		return &event.Halt{Exit: event.ExitSetup, Reason: reason + ", but " + err.Error()}
	}
	return nil
}
