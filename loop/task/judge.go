package task

import (
	"cmp"
	"context"

	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/permit"
	"ralph/loop/recorder"
	"ralph/loop/verify"
)

// ruling is Ralph's answer to a claim.
type ruling struct {
	kind outcomeKind
	// objection says why the task has not landed, in words for the agent.
	objection string
	// final says that a fresh context should take the objection up.
	final  bool
	checks event.Outcome
}

// judge settles the claims of one attempt.
type judge struct {
	task     string
	space    Workspace
	gate     *permit.Gate
	verifier *verify.Verifier
	landing  *landing
	log      *progressLog
	recorder *recorder.Recorder
}

// settle verifies a claim, and lands the work if it holds. emit gets the reviewer's output.
func (j *judge) settle(ctx context.Context, claim agent.Claim, work guard.Work, emit func(event.Body)) (ruling, error) {
	j.recorder.Emit(j.task, event.Claimed{Summary: cmp.Or(claim.Text, "Done."), Learnings: claim.Learnings})
	j.log.noteChanges(work)
	objection, err := j.space.Inspector().TakeObjection(work.Tree)
	if err != nil {
		return ruling{}, err
	}
	if objection != "" {
		return ruling{kind: refuted, objection: objection}, nil
	}
	verdict, err := j.verifier.Verify(ctx, verify.Claim{Task: j.task, Site: j.space.Inspector(), Work: work, Emit: emit})
	if err != nil {
		return ruling{checks: verdict.Checks}, err
	}
	if verdict.ReviewNotes != "" {
		j.log.noteFailedReview(verdict.ReviewNotes)
	}
	if !verdict.Holds() {
		return ruling{kind: refuted, objection: verdict.Objection, final: verdict.Final, checks: verdict.Checks}, nil
	}
	return j.landing.land(ctx, verdict)
}

// landAgain lands work that was verified earlier, and reports whether that worked. The review
// still stands, and the checks run again since they cost no token. If anything objects, the agent takes over.
func (j *judge) landAgain(ctx context.Context) (bool, error) {
	work, err := j.space.Inspector().Inspect(ctx)
	if err != nil || !j.landing.saver.isLatest(work.Tree) {
		return false, err
	}
	j.recorder.Notice(j.task, "This work was verified before, so it goes to its commit without the agent.")
	verdict, err := j.verifier.Check(ctx, verify.Claim{Task: j.task, Site: j.space.Inspector(), Work: work})
	if err != nil || !verdict.Holds() {
		return false, err
	}
	result, err := j.landing.land(ctx, verdict)
	return result.kind == landed, err
}

// acceptGivingUp ends an iteration whose agent says that the task cannot be done.
func (j *judge) acceptGivingUp(claim agent.Claim) (outcome, error) {
	result := outcome{kind: gaveUp, text: "the agent gave up: " + claim.Text}
	if len(j.gate.Denied()) > 0 {
		// Another attempt would be refused the same deletion.
		return result, &failure{reason: result.text, hopeless: true}
	}
	return result, nil
}
