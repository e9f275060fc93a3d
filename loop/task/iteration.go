package task

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"ralph/loop/agent"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/loop/workspace"
)

const (
	// maxClaims is how many claims one conversation may make. After that a fresh context does better.
	maxClaims = 3
	// maxClaimsIfBilledByPrompt takes its place on a plan that bills each fresh context, and nothing for going on.
	maxClaimsIfBilledByPrompt = 8
	// outcomeLength bounds what later prompts say of an iteration.
	outcomeLength = 2500
)

// outcome is how an iteration ended.
type outcome struct {
	kind outcomeKind
	// text says so in words for the next iteration.
	text string
	// checks is the outcome of the last claim's checks.
	checks       event.Outcome
	changedFiles bool
}

type outcomeKind int

const (
	stopped       outcomeKind = iota // without a claim
	landed                           // the task is done
	refuted                          // its last claim did not hold
	gaveUp                           // the agent says that the task cannot be done
	stoppedByUser                    // the user cut it short, or rejected its work
	inRut                            // the model was stopped for repeating itself
)

// iteration is one fresh session at a task.
type iteration struct {
	task     string
	space    Workspace
	sessions *sessions
	judge    *judge
	saver    *saver
	budget   *budget
	control  *Control
	recorder *recorder.Recorder
	plans    *planstore.Store
	secrets  *secret.Set
}

// run ends in the task's commit or in a checkpoint, whatever else happens. An error ends the attempt.
func (it iteration) run(ctx context.Context, model string) (outcome, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// All that the executor and the reviewer put out goes through here, so a limit stops them in mid-turn.
	emit := func(body event.Body) {
		it.recorder.Emit(it.task, body)
		if _, used := body.(event.Used); !used {
			return
		}
		if err := it.budget.checkSpending(ctx, true); err != nil {
			stop(err)
		}
	}
	from := it.space.Latest()
	notesInPrompt := it.judge.beginIteration()
	notes := &noteTracker{task: it.task, recorder: it.recorder}
	talk, err := it.sessions.open(ctx, model, notes.watching(emit), stop)
	if err != nil {
		return outcome{}, err
	}
	it.saver.upToDate = false
	it.control.attach(talk.executor, stop)
	notes.begin(notesInPrompt)
	result, err := it.converse(ctx, talk, notes, emit)
	it.control.detach()
	talk.executor.Close()
	if result.kind == landed || errors.Is(err, checkpoint.ErrUnsettled) {
		return result, err
	}
	// Work that has to wait is in its checkpoint, and the iteration has done its job.
	if _, waits := errors.AsType[*unagreedDeletions](err); waits || errors.Is(err, workspace.ErrNotDue) {
		it.saver.upToDate = true
		return result, err
	}
	return it.wrapUp(from, result, err)
}

// converse is the loop of an iteration: send, inspect, verify, then land or reply.
func (it iteration) converse(ctx context.Context, talk conversation, notes *noteTracker, emit func(event.Body)) (outcome, error) {
	var result outcome
	text := talk.prompt
	var prod prodder
	var failedReview string // the tree that the reviewer has last refused, or "" if it has not yet
	for claims := 1; ; {
		notes.beforeRequest()
		claim, err := talk.executor.Work(ctx, text)
		if err != nil {
			return result, err
		}
		if claim.Kind == agent.GaveUp {
			return it.judge.acceptGivingUp(claim)
		}
		claim = prod.standingBy(claim)
		work, err := it.space.Inspector().Inspect(ctx)
		if err != nil {
			return result, err
		}
		if signalled := it.space.Inspector().TakeSignal(); claim.Kind == agent.Stopped && !signalled {
			text = prod.answer(ctx, claim, talk.help)
			if text == "" {
				result.text = cmp.Or(result.text, prod.outcome())
				return result, nil
			}
			text += adviceOnCommands(claim)
			continue
		}
		it.judge.agentHasSeen(notes.seen)
		ruling, err := it.judge.settle(ctx, claim, work, it.sessions.prepareNext(emit))
		result = outcome{kind: ruling.kind, text: it.secrets.CleanCode(ruling.objection), checks: ruling.checks}
		// Each review is billed, and an agent that has not touched the work since the last one has nothing more to try.
		failsAgain := ruling.byReviewer && work.Tree == failedReview
		if err != nil || failsAgain || !it.goesOn(ruling, claims, failedReview != "") {
			return result, err
		}
		if ruling.byReviewer {
			failedReview = work.Tree
		}
		it.recorder.SetPhase(it.task, event.PhaseWorking)
		text = prod.reply(claim, result.text, ruling.advisory)
		if !ruling.advisory {
			claims++
		}
	}
}

// goesOn reports whether the conversation that has made so many claims hears the ruling on the last.
func (it iteration) goesOn(ruling ruling, claims int, hasFailedAReview bool) bool {
	switch {
	case ruling.kind != refuted:
		return false
	case ruling.advisory:
		return true
	case it.budget.billsByThePrompt():
		return claims < maxClaimsIfBilledByPrompt && (!ruling.final || ruling.byReviewer)
	case ruling.byReviewer:
		// A fresh context would read everything again. One that has misjudged the task twice is no bargain.
		return !hasFailedAReview
	}
	return claims < maxClaims && !ruling.final
}

// wrapUp puts the workspace right, makes the iteration's checkpoint and records its end. It cannot be interrupted.
// from is the commit that the iteration started at, and cause is the error that ended its conversation, if any.
func (it iteration) wrapUp(from string, result outcome, cause error) (outcome, error) {
	interrupted := interruptionOf(cause)
	if cause != nil {
		result.kind = interrupted.kind
		result.text = interrupted.text
	}
	result.text = shortened(result.text)
	// Nobody is asked anything in a context that has ended.
	unattended, end := context.WithCancel(context.Background())
	end()
	work, inspectErr := it.space.Inspector().Inspect(unattended)
	if work.Tree == "" {
		return result, inspectErr
	}
	// Work that was verified, and only failed to land, stays so.
	if cause == nil || !it.saver.holdsVerified(work.Tree) {
		summary, _, _ := strings.Cut(result.text, "\n")
		if err := it.saver.save(work, summary, result.checks); err != nil {
			return result, err
		}
	}
	it.saver.upToDate = true
	it.sessions.dropPrepared()
	if inspectErr != nil {
		return result, inspectErr
	}
	edited, err := it.plans.Edited(from, work.Tree)
	if err != nil {
		return result, err
	}
	result.changedFiles = len(edited) > 0
	it.recorder.Emit(it.task, event.IterationEnded{Outcome: result.text, Free: interrupted.free})
	return result, interrupted.err
}

// shortened is an outcome as later prompts have it.
func shortened(text string) string {
	if len(text) <= outcomeLength {
		return text
	}
	return strings.ToValidUTF8(text[:outcomeLength], "") + "…"
}
