package task

import (
	"context"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/verify"
)

// amender makes the user's own changes to a task's verified work, and has them checked. It calls no model.
type amender struct {
	task          string
	space         Workspace
	verifier      *verify.Verifier
	saver         *saver
	recorder      *recorder.Recorder
	requiresProof bool
	claimOf       func(guard.Work) verify.Claim
}

// amend returns the verdict on verified work with the user's change.
func (a *amender) amend(ctx context.Context, verdict verify.Verdict, amendment event.Amendment) (verify.Verdict, error) {
	repo := a.space.Inspector().Guard().Work.Repo
	if _, err := checkpoint.WithAmendment(repo, verdict.Work.Tree, amendment); err != nil {
		a.recorder.Warn(a.task, "Your change was not taken in: "+phrase.Sentence(err.Error())+amendment.WayBack())
		return verdict, nil
	}
	work, err := a.apply(ctx, amendment)
	if err != nil {
		return verdict, err
	}
	return a.check(ctx, work, amendment)
}

// apply changes the workspace's files, and saves them at once so that no crash loses the user's change.
func (a *amender) apply(ctx context.Context, amendment event.Amendment) (guard.Work, error) {
	a.recorder.SetPhase(a.task, event.PhaseChecking)
	inspector := a.space.Inspector()
	rules := inspector.Guard()
	now, err := rules.Work.Snapshot()
	if err != nil {
		return guard.Work{}, err
	}
	saved, err := rules.Refs.Save(now.Tree, "before the user's change\n", rules.Base)
	if err != nil {
		return guard.Work{}, err
	}
	paths, err := rules.Work.ChangedPaths(amendment.Before, amendment.After)
	if err != nil {
		return guard.Work{}, err
	}
	if err := rules.Work.Checkout(saved, amendment.After, paths); err != nil {
		return guard.Work{}, err
	}
	work, err := inspector.Inspect(ctx)
	if err != nil {
		return work, err
	}
	if err := a.saver.saveAmended(work, amendment); err != nil {
		return work, err
	}
	a.recorder.Emit(a.task, event.Amended{Amendment: amendment})
	return work, nil
}

// check judges work that has an amendment. A drop that does not hold is taken back, since an agent could only put the same code in again.
func (a *amender) check(ctx context.Context, work guard.Work, amendment event.Amendment) (verify.Verdict, error) {
	verdict, err := a.proveAndCheck(ctx, work)
	if err != nil || verdict.Holds() {
		return verdict, err
	}
	if !amendment.IsDrop {
		a.recorder.Warn(a.task, "Your change does not pass, so the agent goes on from it.")
		verdict.Objection = "The user has " + amendment.What + " by hand. Keep that, and mend what fails now.\n\n" + verdict.Objection
		return verdict, nil
	}
	a.recorder.Warn(a.task, "Your drop is undone, since the task does not pass without that code. A comment has the agent take it out. "+phrase.Line(verdict.Objection, 200))
	work, err = a.apply(ctx, amendment.Reversed())
	if err != nil {
		return verdict, err
	}
	return a.proveAndCheck(ctx, work)
}

// proveAndCheck tries the proof again too, since the user may have changed or dropped a test.
func (a *amender) proveAndCheck(ctx context.Context, work guard.Work) (verify.Verdict, error) {
	claim := a.claimOf(work)
	proof, err := a.verifier.Prove(ctx, claim)
	if err != nil {
		return verify.Verdict{}, err
	}
	a.recorder.Emit(a.task, event.Proved{Proof: proof})
	if demand := demandProof(proof); a.requiresProof && demand != "" {
		return verify.Verdict{Work: work, Objection: demand}, nil
	}
	return a.verifier.Check(ctx, claim)
}
