package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/phrase"
	"ralph/loop/planstore"
)

// Check judges a claim by the checks alone, on the tree that it would land as. If they change files, as a formatter does, they run once more on the result.
func (v *Verifier) Check(ctx context.Context, claim Claim) (Verdict, error) {
	verdict, err := v.checkAsCommitted(ctx, claim)
	if err != nil || !verdict.Holds() || !verdict.changedFiles {
		return verdict, err
	}
	v.Checks.history.rewriteFiles.Store(true)
	claim.Work, err = claim.Site.Inspect(ctx)
	if err != nil {
		return verdict, err
	}
	verdict, err = v.checkAsCommitted(ctx, claim)
	verdict.wasRewritten = true
	if err != nil || !verdict.Holds() || !verdict.changedFiles {
		return verdict, err
	}
	// This check rewrites a file each time. The tree that it has passed is the one to land, and not what it left.
	verdict.Work, err = v.revertTo(ctx, claim)
	return verdict, err
}

// checkAsCommitted runs the checks with the task's mark and its entry in place. Those are Ralph's own
// writing, so if they are all that a check objects to, it is for Ralph to give way and not for the agent.
func (v *Verifier) checkAsCommitted(ctx context.Context, claim Claim) (Verdict, error) {
	checks := v.withoutUnaffected(claim, v.checksFor(claim))
	wordings, err := v.wordingsFor(claim, checks)
	if err != nil || len(checks) == 0 {
		return Verdict{Work: claim.Work, Completion: wordings.first(), Objection: v.missingGates(claim)}, err
	}
	v.Recorder.SetPhase(claim.Task, event.PhaseChecking)
	first, err := v.checkWith(ctx, claim, checks, wordings.first(), claim.Work.Tree)
	if err != nil || first.Holds() || !v.mayBlameRalph(claim, first) {
		return first, err
	}
	v.Recorder.Notice(claim.Task, "The checks run again without the task's mark and its entry in PROGRESS.md, to see whether those are the cause.")
	bare, err := v.checkWith(ctx, claim, checks, wordings.bare, "")
	if err != nil || !bare.Holds() {
		return bare, err
	}
	return v.findWordingThatPasses(ctx, claim, checks, wordings, first, bare)
}

// checkWith runs the checks once, with a completion written into the plan's files. code is as for check.Subject.
func (v *Verifier) checkWith(ctx context.Context, claim Claim, checks []check.Check, completion planstore.Completion, code string) (Verdict, error) {
	tree, undo, err := claim.Site.Preview(claim.Work, completion)
	// A round without code only looks for the cause of a failure.
	if err == nil && code != "" && claim.Foresee != nil {
		claim.Foresee(tree)
	}
	var out roundResult
	if err == nil {
		refutes := func(result check.Result) bool { return v.refutes(claim.Task, result) }
		out, err = v.Checks.runRound(ctx, round{
			task: claim.Task, checks: checks, bench: claim.Site.Bench(),
			snapshot: claim.Work.Snapshot, tree: tree, code: code, refutes: refutes,
		})
	}
	undoErr := undo()
	changedFiles, litterErr := claim.Site.Guard().Work.IgnoreByproducts(claim.Work.Snapshot)
	verdict := v.weigh(claim, out)
	verdict.Completion = completion
	verdict.Checked = tree
	verdict.changedFiles = changedFiles
	return verdict, errors.Join(err, undoErr, litterErr)
}

// weigh makes a verdict of the results of some checks.
func (v *Verifier) weigh(claim Claim, out roundResult) Verdict {
	verdict := Verdict{Work: claim.Work}
	var faults []string
	if missing := v.missingGates(claim); missing != "" {
		faults = append(faults, missing)
	}
	for _, result := range out.results {
		verdict.evidence.Checks = append(verdict.evidence.Checks, result.CheckFinished)
		switch {
		case result.OK():
			verdict.Checks = worse(verdict.Checks, result.Outcome)
		case !v.refutes(claim.Task, result):
			verdict.Checks = worse(verdict.Checks, event.CheckRedBefore)
			verdict.evidence.StillRed = append(verdict.evidence.StillRed, v.describeStillRed(result.CheckFinished))
		default:
			verdict.Checks = event.CheckFailed
			verdict.failed = append(verdict.failed, result)
			faults = append(faults, fmt.Sprintf("The check `%s` failed%s:\n%s", result.Name, v.Checks.howItIsWorse(result.CheckFinished), result.Output))
		}
	}
	verdict.Objection = strings.Join(faults, "\n\n")
	if len(verdict.failed) > 0 {
		verdict.Objection += out.hiddenNote()
	}
	return verdict
}

// refutes reports whether a result keeps a task from being done.
func (v *Verifier) refutes(task string, result check.Result) bool {
	isExcused := result.RedBefore && v.mayStayRed(task, result.Check)
	return !result.OK() && !isExcused
}

func worse(a, b event.Outcome) event.Outcome {
	order := []event.Outcome{"", event.CheckPassed, event.CheckFlaky, event.CheckRedBefore, event.CheckFailed}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// missingGates is the objection to a claim whose task names a check that does not exist, or "".
func (v *Verifier) missingGates(claim Claim) string {
	var faults []string
	for _, gate := range v.Recorder.Task(claim.Task).Gates {
		if _, err := v.Checks.Lookup(claim.Site.Guard().Work.Root, gate); err != nil {
			faults = append(faults, fmt.Sprintf("The task must pass ralph_verify(%s), but %s", gate, phrase.Sentence(err.Error())))
		}
	}
	return strings.Join(faults, "\n\n")
}

// checksFor picks the checks that the claim's commit calls for. A task's own gates always run.
func (v *Verifier) checksFor(claim Claim) []check.Check {
	t := v.Recorder.Task(claim.Task)
	changed := v.Plans.Files().InGit()
	for _, change := range claim.Work.Changes {
		changed = append(changed, change.Path, cmp.Or(change.From, change.Path))
	}
	return slices.DeleteFunc(v.Checks.ForTask(claim.Site.Guard().Work.Root, t), func(c check.Check) bool {
		return !c.Covers(changed) && !slices.ContainsFunc(t.Gates, c.Named)
	})
}

// withoutUnaffected leaves out the checks that are limited to paths in which nothing has changed since they last passed.
// They get no result, since they have not run on this tree. So they all stay if none would be left.
func (v *Verifier) withoutUnaffected(claim Claim, checks []check.Check) []check.Check {
	gates := v.Recorder.Task(claim.Task).Gates
	affected := slices.DeleteFunc(slices.Clone(checks), func(c check.Check) bool {
		last := v.Checks.history.lastRunOf(c)
		if len(c.Paths) == 0 || last.failed || last.passedOn == "" || slices.ContainsFunc(gates, c.Named) {
			return false
		}
		changed, err := claim.Site.Guard().Work.ChangedPaths(last.passedOn, claim.Work.Tree)
		return err == nil && !c.Covers(append(changed, v.Plans.Files().InGit()...))
	})
	if len(affected) == 0 {
		return checks
	}
	return affected
}

// revertTo makes the project's files those of the claim again.
func (v *Verifier) revertTo(ctx context.Context, claim Claim) (guard.Work, error) {
	rules := claim.Site.Guard()
	now, err := rules.Work.Snapshot()
	if err != nil {
		return claim.Work, err
	}
	rewritten, err := v.Plans.Edited(claim.Work.Tree, now.Tree)
	if err != nil {
		return claim.Work, err
	}
	saved, err := rules.Refs.Save(now.Tree, "as a check left it\n", rules.Base)
	if err != nil {
		return claim.Work, err
	}
	if err := rules.Work.Checkout(saved, claim.Work.Tree, rewritten); err != nil {
		return claim.Work, err
	}
	return claim.Work, context.Cause(ctx)
}

// CheckCommit runs a claim's checks once more, on files that are already as its commit has them. It returns why they fail, or "".
func (v *Verifier) CheckCommit(ctx context.Context, claim Claim) (objection string, err error) {
	checks := v.checksFor(claim)
	if len(checks) == 0 {
		return "", nil
	}
	bench := claim.Site.Bench()
	now, err := bench.Files().Snapshot()
	if err != nil {
		return "", err
	}
	out, err := v.Checks.runRoundOnSnapshot(ctx, round{task: claim.Task, checks: checks, bench: bench, snapshot: now})
	return v.weigh(claim, out).Objection, err
}
