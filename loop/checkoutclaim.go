package loop

import (
	"ralph/gitops"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/recorder"
)

// checkoutUse is what a run does with the user's checkout.
type checkoutUse int

const (
	leavesCheckout checkoutUse = iota // it stays on its branch
	movesCheckout                     // it goes to the run's branch, and follows the run
	needsCheckout                     // the run's work lies in it, so no other run may be live
)

// checkoutClaim settles what a run may do with the user's checkout, which other runs share, and puts it on the run's branch if so.
type checkoutClaim struct {
	repo     *gitops.Repo
	branch   string
	hold     *journal.Hold
	checkout *checkpoint.Checkout
	recorder *recorder.Recorder
	// isUnwanted says that the user has asked for a run that leaves their checkout alone.
	isUnwanted bool

	use checkoutUse
}

// settle decides the use for one start. isolated says that the agent will work apart from the checkout.
func (c *checkoutClaim) settle(isolated bool) error {
	if !isolated || !c.checkout.Commits() || recorder.Read(c.recorder, keepsWorkInCheckout) {
		c.use = needsCheckout
		return c.hold.TakeCheckout()
	}
	current := c.repo.CurrentBranch()
	_, followsLiveRun := Store(c.repo).HolderOf(current)
	c.use = movesCheckout
	if c.isUnwanted || followsLiveRun && current != c.branch {
		c.use = leavesCheckout
	}
	return nil
}

// takeIfInUse keeps other runs out while this one changes work that it has in the checkout.
func (c *checkoutClaim) takeIfInUse() error {
	if !recorder.Read(c.recorder, keepsWorkInCheckout) {
		return nil
	}
	return c.hold.TakeCheckout()
}

// keepsWorkInCheckout reports whether a run that has begun has work in the user's checkout that is on no branch.
func keepsWorkInCheckout(state *event.State) bool {
	return len(state.Checkpoints) > 0 && (state.WorksInPlace() || state.Run.NoCommit)
}

// enter checks out the run's branch, if that exists and the run is to have the checkout.
func (c *checkoutClaim) enter() error {
	if c.use == leavesCheckout {
		return nil
	}
	return c.checkout.Enter(c.repo.CurrentBranch())
}

// createBranch makes a new run's branch at a commit, and enters it. isCheckedOut says that no file has to change for that.
func (c *checkoutClaim) createBranch(commit string, isCheckedOut bool) error {
	if c.use != leavesCheckout && isCheckedOut {
		return c.checkout.CreateBranch(commit)
	}
	if err := c.checkout.CreateBranchApart(commit); err != nil {
		return err
	}
	err := c.enter()
	if err != nil && c.use == movesCheckout {
		c.recorder.Warn("", "Your checkout stays where it is, since it "+err.Error())
		return nil
	}
	return err
}
