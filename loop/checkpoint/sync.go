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
	plan, err := m.plans.MergeBranch(planstore.Versions{Common: drift.Common, Runs: current, Users: drift.Tip})
	if err != nil {
		return draft, fmt.Errorf("merge the plan with the one on %s: %w", drift.Branch, err)
	}
	if len(plan.Overruled) > 0 {
		m.recorder.Warn("", fmt.Sprintf("Both branches have changed the same lines of %s. The merge has the text of %s there, with the run's marks.", phrase.List(plan.Overruled), drift.Branch))
	}
	// With the same plan on both sides, git has nothing to merge there.
	sides := gitops.Sides{Common: drift.Common}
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
