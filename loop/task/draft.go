package task

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ralph/assets"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/check"
	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/permit"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/workspace"
)

// syncData fills the template of a sync's prompt.
type syncData struct {
	Base, Common, Ours, Theirs, Objection string
	Conflicts                             []string
}

var syncPrompt = assets.NewPrompt[syncData]("sync")

// VerifiedDraft is the commit of a sync or a take-back, which has passed its checks.
type VerifiedDraft struct {
	Commit gitops.Commit
	Checks event.Outcome
}

// draftVerifier turns the draft of a sync or a take-back into a verified commit.
// It is no task of the plan, so its events are the run's own. It has a task's limits.
type draftVerifier struct {
	runner *Runner
	draft  checkpoint.Draft
	space  *workspace.DraftWorkspace
	gate   *permit.Gate
	// tokensBefore is what the run had used when the sync began.
	tokensBefore int64
	// verified is set once a claim holds.
	verified *VerifiedDraft
}

// VerifyMerge verifies the draft of a sync. An agent is called only if it has conflicts, or something objects to it.
func (r *Runner) VerifyMerge(ctx context.Context, spaces *workspace.Provider, draft checkpoint.Draft) (VerifiedDraft, error) {
	gate := permit.NewGate(event.Task{}, r.Grants, r.User)
	space, err := spaces.OpenDraft(ctx, draft, gate)
	if err != nil {
		return VerifiedDraft{}, err
	}
	defer space.Release()
	v := &draftVerifier{runner: r, draft: draft, space: space, gate: gate}
	v.tokensBefore = v.tokensUsed()
	if err := v.work(ctx); err != nil {
		return VerifiedDraft{}, errors.Join(err, space.KeepWork())
	}
	return *v.verified, nil
}

// VerifyTakeBack commits the draft of a take-back, and verifies that commit. No agent is called: whatever objects is the error.
func (r *Runner) VerifyTakeBack(ctx context.Context, spaces *workspace.Provider, draft checkpoint.Draft) (VerifiedDraft, error) {
	space, err := spaces.OpenDraft(ctx, draft, permit.NewGate(event.Task{}, r.Grants, r.User))
	if err != nil {
		return VerifiedDraft{}, err
	}
	defer space.Release()
	v := &draftVerifier{runner: r, draft: draft, space: space}
	objection, err := v.settle(ctx)
	if err != nil {
		return VerifiedDraft{}, err
	}
	if v.verified == nil {
		return VerifiedDraft{}, errors.New("the rest does not pass without it. " + phrase.Line(objection, 300))
	}
	return *v.verified, nil
}

func (v *draftVerifier) work(ctx context.Context) (err error) {
	rec := v.runner.Recorder
	objection := ""
	if len(v.draft.Conflicts) > 0 {
		rec.Notice("", "The merge conflicts in "+phrase.List(v.draft.Conflicts)+". An agent resolves that.")
	} else {
		objection, err = v.settle(ctx)
		if err != nil || v.verified != nil {
			return err
		}
		rec.Notice("", "The merge has no conflict, but does not pass. An agent mends that.")
	}
	var stuck stuckDetector
	limit := rec.Run().Limits.Iterations
	for number := 1; number <= limit; number++ {
		result, err := v.iterate(ctx, number, objection)
		if err != nil || v.verified != nil {
			return err
		}
		objection = result.text
		if reason := stuck.whyStuck(result); reason != "" {
			return errors.New(reason)
		}
	}
	return fmt.Errorf("it used up its %s (--iterations); at last: %s", phrase.Count(limit, "iteration"), phrase.Line(objection, 300))
}

// iterate is one fresh session. objection is what the last one has left to mend, or "".
func (v *draftVerifier) iterate(ctx context.Context, number int, objection string) (outcome, error) {
	r := v.runner
	halt := recorder.Read(r.Recorder, (*event.State).IterationCap)
	if halt != nil {
		return outcome{}, halt
	}
	if err := v.checkSpending(false); err != nil {
		return outcome{}, err
	}
	files := v.space.Inspector().Guard().Work
	before, err := files.Snapshot()
	if err != nil {
		return outcome{}, err
	}
	r.Recorder.Emit("", event.IterationStarted{Iteration: number, Model: r.Recorder.Run().Model})
	result, err := v.converse(ctx, objection)
	if err != nil {
		interrupted := interruptionOf(err)
		if interrupted.err != nil {
			return result, interrupted.err
		}
		result = outcome{text: interrupted.text}
	}
	after, err := files.Snapshot()
	result.changedFiles = after.Tree != before.Tree
	return result, err
}

func (v *draftVerifier) converse(ctx context.Context, objection string) (outcome, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	executor := v.openExecutor(stop)
	defer executor.Close()
	drift := v.draft.Drift
	text := syncPrompt(syncData{Base: drift.Branch, Common: drift.Common, Ours: v.draft.Parent, Theirs: drift.Tip, Conflicts: v.draft.Conflicts, Objection: objection})
	for range maxClaims {
		claim, err := executor.Work(ctx, text)
		switch {
		case err != nil:
			return outcome{}, err
		case claim.Kind == agent.GaveUp:
			return outcome{kind: gaveUp, text: "the agent gave up: " + claim.Text}, nil
		case claim.Kind == agent.Stopped:
			// A conflict may have no marker to show that it is still open, so only a claim is settled.
			text = "Call finish_task once the merge is done, or give_up if it cannot be."
			continue
		}
		objection, err = v.settle(ctx)
		if err != nil || v.verified != nil {
			return outcome{kind: landed}, err
		}
		text = objection
	}
	return outcome{kind: refuted, text: objection}, nil
}

// openExecutor begins a conversation. stop ends it in mid-turn, as at a limit.
func (v *draftVerifier) openExecutor(stop context.CancelCauseFunc) *agent.Executor {
	r := v.runner
	inspector := v.space.Inspector()
	help := &help{site: inspector, turn: &turn{}, checks: r.Verifier.Checks, user: r.User, recorder: r.Recorder, secrets: r.Secrets, stop: stop}
	spec := r.Prompts.ExecutorSpec(inspector.Guard().Work.Root, r.Recorder.Run().Model, help)
	spec.Permit = permitting("", v.gate, inspector, r.Recorder)
	spec.Emit = func(body event.Body) {
		r.Recorder.Emit("", body)
		if _, used := body.(event.Used); !used {
			return
		}
		if err := v.checkSpending(true); err != nil {
			stop(err)
		}
	}
	return r.Agent.OpenExecutor(spec, "")
}

func (v *draftVerifier) tokensUsed() int64 {
	return recorder.Read(v.runner.Recorder, func(s *event.State) int64 { return s.Tokens.Counted() })
}

func (v *draftVerifier) checkSpending(inPrompt bool) error {
	rec := v.runner.Recorder
	halt := recorder.Read(rec, func(s *event.State) *event.Halt { return s.SpendingCap(inPrompt) })
	if halt != nil {
		return halt
	}
	if limit := rec.Run().Limits.Tokens; limit > 0 && v.tokensUsed()-v.tokensBefore >= limit {
		return fmt.Errorf("it used up its %d tokens (--max-tokens)", limit)
	}
	return nil
}

// settle commits the files as they are, and checks that commit. It returns what the agent has to mend, or sets verified.
func (v *draftVerifier) settle(ctx context.Context) (objection string, err error) {
	work, err := v.space.Inspector().Inspect(ctx)
	if err != nil {
		return "", err
	}
	objection, err = v.objectTo(ctx, work)
	if err == nil && objection == "" {
		objection, err = v.commitAndCheck(ctx, work.Tree)
	}
	return v.runner.Secrets.CleanCode(objection), err
}

// objectTo says why some work is not worth checking, or returns "".
func (v *draftVerifier) objectTo(ctx context.Context, work guard.Work) (string, error) {
	inspector := v.space.Inspector()
	objection, err := inspector.TakeObjection(work)
	if err != nil || objection != "" {
		return objection, err
	}
	// To delete a file that one side has deleted is a way to resolve its conflict.
	deleted := slices.DeleteFunc(work.Deleted, func(path string) bool { return slices.Contains(v.draft.Conflicts, path) })
	if len(deleted) > 0 {
		return "You have deleted " + phrase.List(deleted) + ", which the merge does not call for. Put that back.", nil
	}
	return v.runner.Verifier.ObjectToWeakening(ctx, inspector, work)
}

// commitAndCheck commits first, so that the checks see whatever a git hook has made of the tree.
func (v *draftVerifier) commitAndCheck(ctx context.Context, tree string) (objection string, err error) {
	commit, err := v.space.Commit(ctx, tree)
	if refusal, refused := errors.AsType[*gitops.Refusal](err); refused {
		return "A git hook refused the commit:\n" + check.Trim(refusal.Output), nil
	}
	if err != nil {
		return "", err
	}
	if err := v.space.Install(ctx, commit.ID); err != nil {
		return "", err
	}
	inspector := v.space.Inspector()
	now, err := inspector.Guard().Work.Snapshot()
	if err != nil {
		return "", err
	}
	if now.Tree != commit.Tree {
		return "A git hook or the install has changed files that the commit lacks. Look at them, and claim again.", nil
	}
	verdict, err := v.runner.Verifier.CheckDraft(ctx, inspector, now)
	if err == nil && verdict.Holds() {
		v.verified = &VerifiedDraft{Commit: commit, Checks: verdict.Checks}
	}
	return verdict.Objection, err
}
