package task

import (
	"context"
	"errors"

	"ralph/loop/event"
	"ralph/loop/recorder"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

// queueing has one attempt's claims checked in the line, on the tree that each will land as.
type queueing struct {
	task     string
	space    Workspace
	verifier *verify.Verifier
	log      *progressLog
	recorder *recorder.Recorder
	// line is nil if the task has nothing to gain from one.
	line *line

	place *place // nil while no claim of the task's is in the line
}

// join puts a claim in the line until leave is called.
func (q *queueing) join(ctx context.Context) {
	if q.line != nil && len(q.verifier.Checks.All()) > 0 {
		q.place = q.line.join(ctx, q.task)
	}
}

func (q *queueing) leave() {
	if q.place != nil {
		q.place.leave(q.recorder.Task(q.task).Status == event.Done)
		q.place = nil
	}
	q.log.landsAfter = nil
}

func (q *queueing) showWait() { q.recorder.SetPhase(q.task, event.PhaseQueued) }

// foresee is for verify.Claim.
func (q *queueing) foresee(tree string) {
	if q.place != nil {
		q.place.foresee(tree)
	}
}

// check judges a claim by its checks. A failure counts only once the work that it was checked on top of has landed.
func (q *queueing) check(ctx context.Context, claim verify.Claim) (verify.Verdict, error) {
	if q.place == nil {
		return q.verifier.Check(ctx, claim)
	}
	for {
		verdict, err := q.playRound(ctx, claim)
		if !errors.Is(err, errOutdated) {
			return verdict, err
		}
		claim.Work, err = q.space.Inspector().Inspect(ctx)
		if err != nil {
			return verdict, err
		}
	}
}

// playRound puts the work on top of what will land before it, and checks it there.
func (q *queueing) playRound(ctx context.Context, claim verify.Claim) (verify.Verdict, error) {
	basis, err := q.place.beginRound(ctx, q.showWait)
	if err != nil {
		return verify.Verdict{}, err
	}
	update, err := q.moveOnto(basis, claim)
	if err != nil || update.Objection != "" {
		return verify.Verdict{Work: claim.Work, Objection: update.Objection}, err
	}
	if update.News != "" {
		claim.Work, err = q.space.Inspector().Inspect(ctx)
		if err != nil {
			return verify.Verdict{}, err
		}
	}
	q.log.landsAfter = q.place.before()
	verdict, err := q.verifier.Check(q.place.round, claim)
	switch {
	case err != nil:
		return verdict, err
	case !verdict.Holds():
		q.place.foresee("")
		return blameTogether(verdict, update), q.place.awaitFront(q.showWait)
	}
	q.place.foresee(verdict.Checked)
	return verdict, nil
}

// moveOnto waits for the front of the line if the work could conflict with what may never land.
func (q *queueing) moveOnto(basis workspace.Forecast, claim verify.Claim) (workspace.Update, error) {
	update, err := q.space.MoveOnto(basis, claim.Work)
	if !errors.Is(err, workspace.ErrMayConflict) {
		return update, err
	}
	if err := q.place.awaitFront(q.showWait); err != nil {
		return update, err
	}
	return q.space.MoveOnto(workspace.Forecast{}, claim.Work)
}

// awaitFront returns once it is the claim's turn to land. isOutdated says that it has to be checked again first.
func (q *queueing) awaitFront() (isOutdated bool, err error) {
	if q.place == nil {
		return false, nil
	}
	err = q.place.awaitFront(q.showWait)
	if errors.Is(err, errOutdated) {
		return true, nil
	}
	return false, err
}

// blameTogether tells an agent whose checks have failed of other work that has come in under its own.
func blameTogether(verdict verify.Verdict, update workspace.Update) verify.Verdict {
	if update.News != "" {
		verdict.Objection = update.News + " Together they fail.\n\n" + verdict.Objection
	}
	return verdict
}
