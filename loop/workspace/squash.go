package workspace

import (
	"context"

	"ralph/gitops"
)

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
