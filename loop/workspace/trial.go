package workspace

import (
	"context"

	"ralph/gitops"
	"ralph/loop/verify"
)

// trial is a second workspace with a task's work, in which parts of that can be taken back for a while.
// The task's own workspace, which may be the user's checkout, is never without its work, so a crash here loses nothing.
type trial struct {
	*lease
	saved     gitops.Saved
	base      string
	takenBack []string
}

// OpenTrial returns a workspace that holds a tree, which builds on base.
func (p *Provider) OpenTrial(ctx context.Context, base, tree string) (verify.Trial, error) {
	saved, err := p.Timeline.Keep(tree, "work whose tests are tried", base)
	if err != nil {
		return nil, err
	}
	leased, err := p.leaseReady(ctx, saved.Commit())
	if err != nil {
		return nil, err
	}
	return &trial{lease: leased, saved: saved, base: base}, nil
}

// TakeBack implements verify.Trial.
func (t *trial) TakeBack(paths []string) error {
	t.takenBack = append(t.takenBack, paths...)
	return t.Files().Checkout(t.saved, t.base, paths)
}

// Restore implements verify.Trial.
func (t *trial) Restore() error {
	paths := t.takenBack
	t.takenBack = nil
	return t.Files().Checkout(t.saved, t.saved.Commit(), paths)
}

// Close implements verify.Trial.
func (t *trial) Close() { t.giveBack() }
