package workspace

import (
	"context"
	"fmt"
	"slices"

	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/permit"
)

// DraftWorkspace is a workspace that holds the draft of a sync or a take-back. All that is done there is measured from the draft.
type DraftWorkspace struct {
	lease     *lease
	inspector *Inspector
	setup     setup
	draft     checkpoint.Draft
}

// OpenDraft fills a workspace with a draft. The caller releases it.
func (p *Provider) OpenDraft(ctx context.Context, draft checkpoint.Draft, gate *permit.Gate) (*DraftWorkspace, error) {
	// The user's git settings and refs have changed since the last task, or there would be nothing to merge.
	p.Pool.Refresh()
	leased, err := p.Pool.lease(origin{base: draft.Commit, latest: draft.Commit})
	if err != nil {
		return nil, err
	}
	w := &DraftWorkspace{lease: leased, setup: p.setup(), draft: draft}
	if err := w.equip(ctx); err != nil {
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
	w.inspector = p.newInspector(Request{Gate: gate}, files, draft.Commit, draft.Commit, plan)
	w.inspector.bench = leased
	w.inspector.merged = draft.Conflicts
	w.inspector.takeStaged = func() error { return leased.clone.TakeStaged(draft.Commit) }
	w.inspector.check = func() error { return nil }
	w.inspector.guard.Isolated = true
	if i := slices.IndexFunc(draft.Conflicts, w.inspector.guard.IsFrozen); i >= 0 {
		leased.giveBack()
		return nil, fmt.Errorf("%s conflicts, and no agent may change a file that judges it", draft.Conflicts[i])
	}
	return w, nil
}

// equip installs nothing from a draft with conflicts, since those may be in the files that say what to install.
func (w *DraftWorkspace) equip(ctx context.Context) error {
	if err := w.lease.clearUnlandedWork(ctx, w.draft.Commit); err != nil {
		return err
	}
	if _, err := w.lease.equip(ctx, w.draft.Commit); err != nil || len(w.draft.Conflicts) > 0 {
		return err
	}
	return w.Install(ctx, w.draft.Commit)
}

// Install installs what a commit needs, whose files the workspace holds.
func (w *DraftWorkspace) Install(ctx context.Context, commit string) error {
	if err := w.setup.installIfNeeded(ctx, "", w.lease, commit); err != nil {
		return err
	}
	w.lease.noteHeld(commit)
	return nil
}

// Inspector looks at the agent's work on the draft.
func (w *DraftWorkspace) Inspector() *Inspector { return w.inspector }

// Commit makes the draft's commit of a tree, with the user's hooks and signing. It is on no branch yet.
func (w *DraftWorkspace) Commit(ctx context.Context, tree string) (gitops.Commit, error) {
	return w.lease.clone.Commit(ctx, gitops.CloneCommit{
		Template: w.lease.template,
		Branch:   w.lease.pool.checkout.Branch,
		Parent:   w.draft.Parent,
		Merged:   w.draft.Drift.Tip,
		Tree:     tree,
		Message:  w.draft.Message,
	})
}

// KeepWork saves what an agent has done to a draft that will not land, and tells the user where it is.
func (w *DraftWorkspace) KeepWork() error {
	now, err := w.lease.clone.Files.Snapshot()
	if err != nil {
		return err
	}
	changed, err := w.lease.clone.Files.ChangedPaths(w.draft.Commit, now.Tree)
	if err != nil || len(changed) == 0 {
		return err
	}
	pool := w.lease.pool
	saved, err := pool.timeline.Keep(now.Tree, "a merge that did not land", w.draft.Commit)
	if err != nil {
		return err
	}
	pool.recorder.Notice("", fmt.Sprintf("The agent's work on the merge is kept: `git show %.12s` shows it.", saved.Commit()))
	return nil
}

// Release gives the workspace up.
func (w *DraftWorkspace) Release() { w.lease.giveBack() }
