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
	"ralph/loop/workspace"
)

// ruling is Ralph's answer to a claim.
type ruling struct {
	kind outcomeKind
	// objection says why the task has not landed, in words for the agent.
	objection string
	// final says that a fresh context should take the objection up.
	final bool
	// byReviewer says that the objection is a failed review.
	byReviewer bool
	// advisory says that the agent may stand by its claim.
	advisory bool
	checks   event.Outcome
}

// judge settles the claims of one attempt.
type judge struct {
	task          string
	space         Workspace
	gate          *permit.Gate
	verifier      *verify.Verifier
	landing       *landing
	turn          *turn
	announcer     claimAnnouncer
	advisor       *advisor
	requiresProof bool
	log           *progressLog
	recorder      *recorder.Recorder

	// proof is that of the last claim, which was for provedTree.
	proof      event.Proof
	provedTree string
	// wasRed says that the last claim failed its checks. The next one's review then waits for them, since a cancelled review is billed.
	wasRed bool
}

// beginIteration is for when a prompt is about to be written, which has all that the user has said so far.
// It returns the count of the notes among that.
func (j *judge) beginIteration() (notes int) {
	j.landing.heard = allOf(j.recorder.Task(j.task))
	return j.landing.heard.notes
}

// agentHasSeen is for the moment of a claim. Notes reach an agent while it works, but a task's new text does not.
func (j *judge) agentHasSeen(notes int) { j.landing.heard.notes = notes }

// settle verifies a claim, and lands the work if it holds. emit gets the reviewer's output.
func (j *judge) settle(ctx context.Context, claim agent.Claim, work guard.Work, emit func(event.Body)) (ruling, error) {
	t := j.recorder.Task(j.task)
	j.recorder.Emit(j.task, claimedBy(claim, t))
	update, err := j.turn.take(ctx)
	if err == nil && update.News != "" {
		work, err = j.space.Inspector().Inspect(ctx)
	}
	if err != nil {
		return ruling{}, err
	}
	objection, err := j.space.Inspector().TakeObjection(work)
	if err != nil {
		return ruling{}, err
	}
	if objection = cmp.Or(update.Objection, objection); objection != "" {
		return ruling{kind: refuted, objection: objection}, nil
	}
	// Work that goes back to the agent in any case is not worth a review.
	if j.landing.isBehindTheUser() {
		return ruling{kind: refuted, objection: workspace.TaskHasChanged, final: true}, nil
	}
	settled := j.announcer.announce(ctx, work)
	result, err := j.verifyAndLand(ctx, work, emit)
	settled(result)
	return result, err
}

func (j *judge) verifyAndLand(ctx context.Context, work guard.Work, emit func(event.Body)) (ruling, error) {
	toVerify := j.landing.claimOf(work)
	toVerify.Emit = emit
	toVerify.IsDoubtful = j.wasRed
	proof, err := j.prove(ctx, toVerify)
	if err != nil {
		return ruling{}, err
	}
	if demand := demandProof(proof); j.requiresProof && demand != "" {
		return ruling{kind: refuted, objection: demand}, nil
	}
	if advice := j.advisor.advise(work, proof); advice != "" {
		return ruling{kind: refuted, objection: advice, advisory: true}, nil
	}
	checker := j.landing.checker
	checker.join(ctx)
	defer checker.leave()
	verdict, err := j.verifier.Verify(ctx, toVerify, checker.check)
	if err != nil {
		return ruling{checks: verdict.Checks}, err
	}
	j.wasRed = verdict.Checks == event.CheckFailed
	if verdict.ReviewNotes != "" {
		j.log.noteFailedReview(verdict.ReviewNotes)
	}
	if !verdict.Holds() {
		return ruling{kind: refuted, objection: verdict.Objection, final: verdict.Final, byReviewer: verdict.ReviewNotes != "", checks: verdict.Checks}, nil
	}
	return j.landing.land(ctx, verdict)
}

// prove records the proof of a claim. The tests are not tried again for an agent that stands by its work.
func (j *judge) prove(ctx context.Context, claim verify.Claim) (event.Proof, error) {
	if claim.Work.Tree != j.provedTree || !j.proof.WasTried() {
		proof, err := j.verifier.Prove(ctx, claim)
		if err != nil {
			return proof, err
		}
		j.proof = proof
		j.provedTree = claim.Work.Tree
	}
	j.recorder.Emit(j.task, event.Proved{Proof: j.proof})
	return j.proof, nil
}

// landAgain lands work that was verified earlier, and reports whether that worked. The review
// still stands, and the checks run again since they cost no token. If anything objects, the agent takes over.
func (j *judge) landAgain(ctx context.Context) (bool, error) {
	work, err := j.space.Inspector().Inspect(ctx)
	if err != nil || !j.landing.saver.isLatest(work.Tree) {
		return false, err
	}
	verdict, err := j.checkAgain(ctx, work)
	if err != nil {
		return false, err
	}
	result, err := j.landing.land(ctx, verdict)
	if err == nil && result.kind != landed {
		// No conversation is there to hear the objection, so the next prompt has it.
		j.recorder.Emit(j.task, event.IterationEnded{Outcome: shortened(j.log.secrets.CleanCode(result.objection))})
	}
	return result.kind == landed, err
}

func (j *judge) checkAgain(ctx context.Context, work guard.Work) (verify.Verdict, error) {
	t := j.recorder.Task(j.task)
	if last := t.LastAmendment(); last != nil {
		return j.landing.amender.check(ctx, work, *last)
	}
	j.recorder.Notice(j.task, "This work was verified before, so it goes to its commit without the agent.")
	if t.Proof.Result == "" {
		// The user has undone an amendment, so the last proof was about other work.
		return j.landing.amender.proveAndCheck(ctx, work)
	}
	return j.verifier.Check(ctx, j.landing.claimOf(work))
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
