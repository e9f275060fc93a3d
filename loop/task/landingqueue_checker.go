package task

import (
	"context"
	"errors"

	"ralph/loop/event"
	"ralph/loop/recorder"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

// queuedChecker has one attempt's claims checked in the queue, on the tree that each will land as.
type queuedChecker struct {
	task     string
	space    Workspace
	verifier *verify.Verifier
	log      *progressLog
	recorder *recorder.Recorder
	// queue is nil with a single worker, and for a task that waits for approval, which would hold up all behind it.
	queue *landingQueue

	place *queuePlace // nil while no claim of the task's is in the queue
}

// join puts a claim in the queue until leave is called.
func (c *queuedChecker) join(ctx context.Context) {
	if c.queue != nil && len(c.verifier.Checks.All()) > 0 {
		c.place = c.queue.join(ctx, c.task)
	}
}

func (c *queuedChecker) leave() {
	if c.place != nil {
		c.place.leave(c.recorder.Task(c.task).Status == event.Done)
		c.place = nil
	}
	c.log.landsAfter = nil
}

func (c *queuedChecker) showWait() { c.recorder.SetPhase(c.task, event.PhaseQueued) }

// foresee tells the claims behind this one which tree it will land as. It serves as verify.Claim.Foresee.
func (c *queuedChecker) foresee(tree string) {
	if c.place != nil {
		c.place.foresee(tree)
	}
}

// check judges a claim by its checks. A failure counts only once the work that it was checked on top of has landed.
func (c *queuedChecker) check(ctx context.Context, claim verify.Claim) (verify.Verdict, error) {
	if c.place == nil {
		return c.verifier.Check(ctx, claim)
	}
	for {
		verdict, err := c.checkOneRound(ctx, claim)
		if !errors.Is(err, errOutdated) {
			return verdict, err
		}
		claim.Work, err = c.space.Inspector().Inspect(ctx)
		if err != nil {
			return verdict, err
		}
	}
}

// checkOneRound puts the work on top of what will land before it, and checks it there.
func (c *queuedChecker) checkOneRound(ctx context.Context, claim verify.Claim) (verify.Verdict, error) {
	basis, err := c.place.beginRound(ctx, c.showWait)
	if err != nil {
		return verify.Verdict{}, err
	}
	update, err := c.moveOnto(basis, claim)
	if err != nil || update.Objection != "" {
		return verify.Verdict{Work: claim.Work, Objection: update.Objection}, err
	}
	if update.News != "" {
		claim.Work, err = c.space.Inspector().Inspect(ctx)
		if err != nil {
			return verify.Verdict{}, err
		}
	}
	c.log.landsAfter = c.place.tasksBefore()
	verdict, err := c.verifier.Check(c.place.round, claim)
	switch {
	case err != nil:
		return verdict, err
	case !verdict.Holds():
		c.place.foresee("")
		return noteOtherWork(verdict, update), c.place.awaitFront(c.showWait)
	}
	c.place.foresee(verdict.Checked)
	return verdict, nil
}

// moveOnto waits for the front of the queue if the work could conflict with what may never land.
func (c *queuedChecker) moveOnto(basis workspace.ExpectedTree, claim verify.Claim) (workspace.Update, error) {
	update, err := c.space.MoveOnto(basis, claim.Work)
	if !errors.Is(err, workspace.ErrMayConflict) {
		return update, err
	}
	if err := c.place.awaitFront(c.showWait); err != nil {
		return update, err
	}
	return c.space.MoveOnto(workspace.ExpectedTree{}, claim.Work)
}

// awaitFront returns once it is the claim's turn to land. isOutdated says that it has to be checked again first.
func (c *queuedChecker) awaitFront() (isOutdated bool, err error) {
	if c.place == nil {
		return false, nil
	}
	err = c.place.awaitFront(c.showWait)
	if errors.Is(err, errOutdated) {
		return true, nil
	}
	return false, err
}

// noteOtherWork tells an agent whose checks have failed of other work that has come in under its own.
func noteOtherWork(verdict verify.Verdict, update workspace.Update) verify.Verdict {
	if update.News != "" {
		verdict.Objection = update.News + " Together they fail.\n\n" + verdict.Objection
	}
	return verdict
}
