package workspace

import (
	"context"
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/permit"
)

// Merging is a workspace that holds the draft of a sync. All that is done there is measured from the draft.
type Merging struct {
	lease     *lease
	inspector *Inspector
	setup     setup
	draft     checkpoint.Draft
}

// OpenMerging fills a workspace with a draft. The caller releases it.
func (p *Provider) OpenMerging(ctx context.Context, draft checkpoint.Draft, gate *permit.Gate) (*Merging, error) {
	// The user's git settings and refs have changed since the last task, or there would be nothing to merge.
	p.Pool.Refresh()
	leased, err := p.Pool.lease(origin{base: draft.Commit, latest: draft.Commit})
	if err != nil {
		return nil, err
	}
	m := &Merging{lease: leased, setup: p.setup(), draft: draft}
	if err := m.equip(ctx); err != nil {
		leased.giveBack()
		return nil, err
	}
	files := leased.clone.Files
	// The base may have done away with a check. One that only a conflict hides has to stay.
	if len(draft.Conflicts) == 0 {
		p.Checks.Forget()
	}
	p.Checks.Learn(files.Root)
	plan := copiedPlan{files: files, base: func() string { return draft.Commit }, timeline: p.Timeline, plans: p.Plans, recorder: p.Recorder}
	m.inspector = p.newInspector(Request{Gate: gate}, files, draft.Commit, draft.Commit, plan)
	m.inspector.bench = leased
	m.inspector.merged = draft.Conflicts
	m.inspector.takeStaged = func() error { return leased.clone.TakeStaged(draft.Commit) }
	m.inspector.check = func() error { return nil }
	m.inspector.guard.Isolated = true
	if i := slices.IndexFunc(draft.Conflicts, m.inspector.guard.IsFrozen); i >= 0 {
		leased.giveBack()
		return nil, fmt.Errorf("%s conflicts, and no agent may change a file that judges it", draft.Conflicts[i])
	}
	return m, nil
}

// equip installs nothing from a draft with conflicts, since those may be in the files that say what to install.
func (m *Merging) equip(ctx context.Context) error {
	if err := m.lease.clearUnlandedWork(ctx, m.draft.Commit); err != nil {
		return err
	}
	if _, err := m.lease.equip(ctx, m.draft.Commit); err != nil || len(m.draft.Conflicts) > 0 {
		return err
	}
	return m.Install(ctx, m.draft.Commit)
}

// Install installs what a commit needs, whose files the workspace holds.
func (m *Merging) Install(ctx context.Context, commit string) error {
	if err := m.setup.installIfNeeded(ctx, "", m.lease, commit); err != nil {
		return err
	}
	m.lease.noteHeld(commit)
	return nil
}

// Inspector looks at the agent's work on the draft.
func (m *Merging) Inspector() *Inspector { return m.inspector }

// Commit makes the merge commit of a tree, with the user's hooks and signing. It is on no branch yet.
func (m *Merging) Commit(ctx context.Context, tree string) (gitops.Commit, error) {
	return m.lease.clone.Commit(ctx, gitops.CloneCommit{
		Template: m.lease.template,
		Branch:   m.lease.pool.checkout.Branch,
		Parent:   m.draft.Parent,
		Merged:   m.draft.Drift.Tip,
		Tree:     tree,
		Message:  m.draft.Message,
	})
}

// KeepWork saves what an agent has done to a draft that will not land, and tells the user where it is.
func (m *Merging) KeepWork() error {
	now, err := m.lease.clone.Files.Snapshot()
	if err != nil {
		return err
	}
	changed, err := m.lease.clone.Files.ChangedPaths(m.draft.Commit, now.Tree)
	if err != nil || len(changed) == 0 {
		return err
	}
	pool := m.lease.pool
	saved, err := pool.timeline.Keep(now.Tree, "a merge that did not land", m.draft.Commit)
	if err != nil {
		return err
	}
	pool.recorder.Notice("", fmt.Sprintf("The agent's work on the merge is kept: `git show %.12s` shows it.", saved.Commit()))
	return nil
}

// Release gives the workspace up.
func (m *Merging) Release() { m.lease.giveBack() }

// Squash makes one commit with the files of tip on top of parent, with the user's hooks and signing. It is on no branch yet.
func (p *Provider) Squash(ctx context.Context, tip, parent, message string) (gitops.Commit, error) {
	leased, err := p.leaseReady(ctx, tip)
	if err != nil {
		return gitops.Commit{}, err
	}
	defer leased.giveBack()
	// On the run's branch, a hook that forbids commits to the base has no more against this than against a merge.
	return leased.clone.Commit(ctx, gitops.CloneCommit{Template: leased.template, Branch: p.Pool.checkout.Branch, Parent: parent, Tree: tip, Message: message})
}
