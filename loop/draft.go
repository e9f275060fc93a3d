package loop

import (
	"fmt"
	"slices"

	"ralph/loop/event"
	"ralph/loop/recorder"
)

// A sync and a take-back both draft a commit, verify it in a workspace, and land it. These are the steps that they share.

func (j *jobs) checkResults() []event.CheckFinished {
	return recorder.Read(j.recorder, func(s *event.State) []event.CheckFinished { return slices.Clone(s.Checks) })
}

func requireCheckoutCaughtUp(state *event.State) error {
	if at := state.Checkout; at.Obstacle != "" {
		return fmt.Errorf("the branch is behind the run, since %s: %s", at.Obstacle, at.Advice())
	}
	return nil
}

func (j *jobs) checkResultsOn(tree string) []event.CheckFinished {
	return slices.DeleteFunc(j.checkResults(), func(result event.CheckFinished) bool { return result.Tree != tree })
}

// followLandedDraft has the checkout follow a commit that has landed, and that stays whether it can or not. what says which.
func (j *jobs) followLandedDraft(what string) {
	if err := j.spaces.Mainline.FollowLandedDraft(); err != nil {
		j.recorder.Warn("", what+", and your checkout has yet to follow: "+err.Error())
	}
}
