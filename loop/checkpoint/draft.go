package checkpoint

import (
	"errors"

	"ralph/loop/event"
	"ralph/loop/recorder"
)

// Draft is the base branch merged into the run as far as git can do that, or the run without one task. It is on no branch.
type Draft struct {
	// Drift is the zero value for a take-back.
	Drift Drift
	// Commit holds the files, and Parent is the run's commit that the draft builds on.
	Commit, Parent string
	// Conflicts are the files that git could not merge.
	Conflicts []string
	// Message is that of the commit which the draft becomes.
	Message string
}

var errBranchMoved = errors.New("you have moved the run's branch meanwhile")

// FollowLandedDraft has the branch and the checkout follow a sync or a take-back, and reads the plan as that has left it.
func (m *Mainline) FollowLandedDraft() error {
	if !recorder.Read(m.recorder, (*event.State).WorksInPlace) {
		return m.follower.SyncAnyway()
	}
	if err := m.follower.Follow(nil); err != nil {
		return err
	}
	return m.plans.Reload()
}
