package checkpoint

import (
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// Drift is how a run's branch stands to its base branch.
type Drift struct {
	// Branch is the base branch, and Tip its commit. Tip is "" if there is no such branch.
	Branch, Tip string
	// Common is the latest commit of the base branch whose changes the run has, or "" if they share no history.
	Common string
	// Commits is how many commits of the base branch the run lacks. It is 0 once the run is merged.
	Commits int
	// Merged says that the base branch has the run's work, as it is or squashed.
	Merged bool
}

// HasMoved reports whether the run needs a sync before it can be merged.
func (d Drift) HasMoved() bool { return d.Commits > 0 }

// String says how far the base branch has moved.
func (d Drift) String() string {
	return fmt.Sprintf("%s has %s that the run lacks", d.Branch, phrase.Count(d.Commits, "commit"))
}

// DriftOf compares a run with its base branch as that is now.
func DriftOf(repo *gitops.Repo, state *event.State) Drift {
	drift := Drift{Branch: state.Run.BaseBranch}
	if drift.Branch == "" {
		return drift
	}
	drift.Tip = repo.Tip(drift.Branch)
	head := repo.Tip(state.Run.Branch)
	if drift.Tip == "" || head == "" {
		return drift
	}
	if drift.Tip == state.Run.Base {
		drift.Common = drift.Tip
		return drift
	}
	if state.Checkout.Obstacle != "" {
		head = state.Head
	}
	drift.Merged = head != state.Run.Base && Contains(repo, drift.Tip, head)
	drift.Common = repo.MergeBase(beforeRevertedSyncs(repo, state, head), drift.Tip)
	if drift.Merged || drift.Common == drift.Tip {
		return drift
	}
	lacking, _ := gitops.CountCommits(repo, drift.Common, drift.Tip) // The base has moved, even if git cannot say how far.
	drift.Commits = max(lacking, 1)
	return drift
}

// beforeRevertedSyncs goes back from head past each sync that was pushed and then rolled back. Such a merge stays in the history
// while its changes are gone, so git would take the branch for up to date, and merging it would take those changes out of the base.
func beforeRevertedSyncs(repo *gitops.Repo, state *event.State, head string) string {
	for _, c := range slices.Backward(state.Checkpoints) {
		switch {
		case c.Kind != event.AtSync || !repo.IsAncestor(c.Commit, head):
		case c.Undone:
			head = c.Commit + "^"
		default:
			return head
		}
	}
	return head
}

// Contains reports whether a commit has the work of a run's branch up to tip, as it is or squashed.
func Contains(repo *gitops.Repo, commit, tip string) bool {
	return repo.IsAncestor(tip, commit) || gitops.HasMessage(repo, tip, commit, squashedTrailer+": "+tip)
}

// syncedCommits are the commits of the base branch that syncs have merged in.
func syncedCommits(state *event.State) (commits []string) {
	for i := range state.Checkpoints {
		if c := &state.Checkpoints[i]; c.Kind == event.AtSync {
			commits = append(commits, c.Merged)
		}
	}
	return commits
}
