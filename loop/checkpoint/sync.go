package checkpoint

import (
	"fmt"

	"ralph/gitops"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
)

// DraftSync merges the base branch into the run's tree. The plan's files never conflict.
func (m *Mainline) DraftSync(drift Drift) (Draft, error) {
	current := m.recorder.Current().Commit
	title := "merge " + drift.Branch
	messages := m.timeline.Messages
	draft := Draft{Drift: drift, Parent: m.recorder.Head(), Message: messages.forBranch(messages.Subject(title), title)}
	common, err := m.lastSharedVersion(drift)
	if err != nil {
		return draft, fmt.Errorf("look for a squashed merge on %s: %w", drift.Branch, err)
	}
	plan, err := m.plans.MergeBranch(planstore.Versions{Common: common, Runs: current, Users: drift.Tip})
	if err != nil {
		return draft, fmt.Errorf("merge the plan with the one on %s: %w", drift.Branch, err)
	}
	if len(plan.Overruled) > 0 {
		m.recorder.Warn("", fmt.Sprintf("Both branches have changed the same lines of %s. The merge has the text of %s there, with the run's marks.", phrase.List(plan.Overruled), drift.Branch))
	}
	// With the same plan on both sides, git has nothing to merge there.
	sides := gitops.Sides{Common: common}
	sides.Ours, err = m.withPlan(current, plan)
	if err != nil {
		return draft, err
	}
	sides.Theirs, err = m.withPlan(drift.Tip, plan)
	if err != nil {
		return draft, err
	}
	tree, conflicts, err := gitops.MergeTrees(m.repo, sides)
	if err != nil {
		return draft, fmt.Errorf("merge %s: %w", drift.Branch, err)
	}
	saved, err := m.timeline.Keep(tree, "a draft of the merge", draft.Parent)
	draft.Commit = saved.Commit()
	draft.Conflicts = conflicts
	return draft, err
}

// lastSharedVersion is the commit of the base branch that a sync measures both sides' changes from. Git knows nothing of a
// squashed merge. It would take the run's earlier work for the base's own, and so put back what the run has taken out since.
func (m *Mainline) lastSharedVersion(drift Drift) (string, error) {
	squashes, err := gitops.WithMessage(m.repo, drift.Common, drift.Tip, squashedTrailer+": ")
	if err != nil {
		return "", err
	}
	for _, id := range squashes {
		squash, err := m.repo.ReadCommit(id)
		if err != nil {
			return "", err
		}
		standsFor := squash.Trailer(squashedTrailer)
		if standsFor == "" || !m.repo.IsAncestor(standsFor, m.recorder.Head()) {
			continue
		}
		// A squash that was amended or rebased has changes which the run lacks.
		tree, err := m.repo.TreeOf(standsFor)
		if err != nil {
			return "", err
		}
		if tree == squash.Tree {
			return id, nil
		}
	}
	return drift.Common, nil
}

func (m *Mainline) withPlan(commit string, plan planstore.MergedPlan) (string, error) {
	tree, err := m.repo.Overlay(commit, plan.Tree, plan.Paths)
	if err != nil {
		return "", err
	}
	return m.repo.CommitTree(tree, "one side of a merge\n", commit)
}

// LandSync makes the verified merge commit of a draft the run's checkpoint. FollowLandedDraft comes next.
func (m *Mainline) LandSync(draft Draft, commit gitops.Commit, checks event.Outcome) error {
	if m.repo.Tip(m.follower.branch) != draft.Parent {
		return errBranchMoved
	}
	merged := event.Checkpoint{
		Kind:    event.AtSync,
		Commit:  commit.ID,
		Subject: commit.Subject(),
		Head:    commit.ID,
		Tip:     commit.ID,
		Merged:  draft.Drift.Tip,
		Ahead:   true,
		Checks:  checks,
	}
	_, _, err := m.timeline.add(merged, m.recorder.Current().Commit)
	return err
}
