package verify

import (
	"context"
	"errors"
	"io"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/proof"
)

// Trial is a workspace with a task's work, apart from the task's own.
type Trial interface {
	Bench
	// TakeBack makes files as they were before the task, and Restore undoes that.
	TakeBack(paths []string) error
	Restore() error
	Close()
}

// Prove runs a claim's tests on the code as it was before the task.
func (v *Verifier) Prove(ctx context.Context, claim Claim) (event.Proof, error) {
	changes := v.Plans.Files().Without(claim.Work.Changes)
	applies, reason := proof.Applies(changes)
	evidence := proof.Evidence{Result: proof.None, Reason: reason}
	if applies {
		var err error
		evidence, err = v.tryTests(ctx, claim, changes)
		if ctx.Err() != nil {
			return event.Proof{}, context.Cause(ctx)
		}
		// Proof is evidence and no gate, so a second workspace that cannot be had does not stop the run.
		if err != nil {
			evidence = proof.Evidence{Result: proof.None, Reason: "the tests could not be tried: " + err.Error()}
			v.Recorder.Warn(claim.Task, "There is no proof, since "+evidence.Reason)
		}
	}
	return event.Proof{
		Result:         event.ProofResult(evidence.Result),
		DoesNotCompile: evidence.DoesNotCompile,
		Tests:          evidence.Tests,
		Reason:         evidence.Reason,
		ChangesCode:    proof.ChangesCode(changes),
	}, nil
}

func (v *Verifier) tryTests(ctx context.Context, claim Claim, changes []gitops.Change) (proof.Evidence, error) {
	// Tests that are cut short end in an error here, so they never count as tests that fail without the change.
	ctx, done := v.Checks.running.start(ctx, claim.Task, proofTests)
	defer done()
	v.Recorder.SetPhase(claim.Task, event.PhaseProving)
	rules := claim.Site.Guard()
	trial, err := v.OpenTrial(ctx, rules.Base, claim.Work.Tree)
	if err != nil {
		return proof.Evidence{}, err
	}
	defer trial.Close()
	change := proof.Change{
		Files:  changes,
		Before: func(path string) (string, error) { return rules.Work.File(rules.Base, path) },
		Checks: v.Checks.ForTask(rules.Work.Root, v.Recorder.Task(claim.Task)),
	}
	bench := &proofBench{trial: trial, tree: claim.Work.Tree, runner: v.Checks.runner}
	evidence, err := proof.Prove(ctx, change, bench)
	return evidence, errors.Join(err, trial.PutBack())
}

// proofBench implements proof.Bench. What the tests have built from one version of the code is hidden while they run on the other.
type proofBench struct {
	trial  Trial
	tree   string
	runner *check.Runner
	// isClean says that the strays have been hidden since the code last changed.
	isClean bool
}

func (b *proofBench) Root() string { return b.trial.Files().Root }

func (b *proofBench) TakeBack(paths []string) error {
	b.isClean = false
	return b.trial.TakeBack(paths)
}

func (b *proofBench) Restore() error {
	b.isClean = false
	return b.trial.Restore()
}

func (b *proofBench) Run(ctx context.Context, c check.Check, out io.Writer) (passed bool, err error) {
	if !b.isClean {
		if err := b.trial.PutBack(); err != nil {
			return false, err
		}
		if _, err := b.trial.HideStrays(ctx, gitops.Snapshot{Tree: b.tree}); err != nil {
			return false, err
		}
		b.isClean = true
	}
	failure := b.runner.Stream(ctx, c, b.Root(), out)
	return failure == nil, context.Cause(ctx)
}
