// Package verify decides whether a claim holds. It runs the checks, looks for changes that weaken them,
// has a reviewer judge the diff, and gives a Verdict that names the tree it is about.
// It commits nothing. It imports loop/agent, loop/check, loop/guard, loop/planstore and loop/recorder.
package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/gitops"
	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/secret"
)

// Site is the workspace that a claim was made in.
type Site interface {
	// Guard knows its files, and the commit that the work builds on.
	Guard() *guard.Guard
	// Inspect is the workspace once all that the agent must not have done is put right.
	Inspect(ctx context.Context) (guard.Work, error)
}

// Claim is work that an agent says is done.
type Claim struct {
	Task string
	Site Site
	Work guard.Work
	// Emit gets the reviewer's output and usage.
	Emit func(event.Body)
}

// Verdict is the answer to a claim.
type Verdict struct {
	// Work is what was judged. It differs from the claim's if a check, such as a formatter, has changed files.
	Work guard.Work
	// Checks is the worst of the checks' outcomes, or "" if none ran.
	Checks event.Outcome
	// Objection says why the claim does not hold, in words for the agent. It is "" if the claim holds.
	Objection string
	// Final says that a fresh context should take the objection up, and not the one that made the claim.
	Final bool
	// ReviewNotes are the reviewer's reasons, if it was the reviewer that objected.
	ReviewNotes string

	evidence evidence
}

// Holds reports whether the work may land.
func (v Verdict) Holds() bool { return v.Objection == "" }

// evidence is what the reviewer is told of a claim, beside its diff.
type evidence struct {
	Checks   []event.CheckFinished
	StillRed []stillRed
	Suspects []string
}

// stillRed is a check that failed before the run, and fails now.
type stillRed struct{ Name, Before, Now string }

// Confirmer asks the user for a yes.
type Confirmer interface {
	Confirm(ctx context.Context, task, title, detail string) bool
}

// Verifier judges claims. It is safe for concurrent use.
type Verifier struct {
	Checks *Checks
	// Reviewer is nil with --no-review.
	Reviewer *Reviewer
	User     Confirmer
	Recorder *recorder.Recorder
	Plans    *planstore.Store
	Secrets  *secret.Set
}

// Verify judges a claim: first by the checks, then by the reviewer.
func (v *Verifier) Verify(ctx context.Context, claim Claim) (Verdict, error) {
	verdict, err := v.Check(ctx, claim)
	if err != nil || !verdict.Holds() {
		return verdict, err
	}
	claim.Work = verdict.Work
	rules := claim.Site.Guard()
	verdict.evidence.Suspects, err = rules.Tampering(claim.Work, v.Checks.in(rules.Work.Root))
	if err != nil {
		return verdict, fmt.Errorf("look for weakened checks: %w", err)
	}
	for _, suspect := range verdict.evidence.Suspects {
		v.Recorder.Found(claim.Task, event.Suspect, suspect)
	}
	if v.Reviewer == nil {
		verdict.Objection = v.askInsteadOfReview(ctx, claim, verdict.evidence.Suspects)
		return verdict, context.Cause(ctx)
	}
	return v.Reviewer.review(ctx, claim, verdict)
}

// Check judges a claim by the checks alone. If they change files, as a formatter does, they run once more on the result.
func (v *Verifier) Check(ctx context.Context, claim Claim) (Verdict, error) {
	verdict, changedFiles, err := v.checkOnce(ctx, claim)
	if err != nil || !verdict.Holds() || !changedFiles {
		return verdict, err
	}
	claim.Work, err = claim.Site.Inspect(ctx)
	if err != nil {
		return verdict, err
	}
	verdict, changedFiles, err = v.checkOnce(ctx, claim)
	if err != nil || !verdict.Holds() || !changedFiles {
		return verdict, err
	}
	// This check rewrites a file each time. The tree that it has passed is the one to land, and not what it left.
	verdict.Work, err = v.revertTo(ctx, claim)
	return verdict, err
}

func (v *Verifier) checkOnce(ctx context.Context, claim Claim) (verdict Verdict, changedFiles bool, err error) {
	files := claim.Site.Guard().Work
	checks := v.checksFor(claim, files)
	if len(checks) > 0 {
		v.Recorder.SetPhase(claim.Task, event.PhaseChecking)
	}
	verdict, err = v.runChecks(ctx, claim.Task, checks, files, claim.Work.Tree)
	verdict.Work = claim.Work
	if len(checks) == 0 {
		return verdict, false, err
	}
	changedFiles, litterErr := files.IgnoreByproducts(claim.Work.Snapshot)
	if err == nil {
		err = litterErr
	}
	return verdict, changedFiles, err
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

// CheckElsewhere runs a claim's checks on another tree, in the work tree that holds it. It returns why they fail, or "".
func (v *Verifier) CheckElsewhere(ctx context.Context, claim Claim, files *gitops.WorkTree, tree string) (objection string, err error) {
	before, err := files.Snapshot()
	if err != nil {
		return "", err
	}
	verdict, runErr := v.runChecks(ctx, claim.Task, v.checksFor(claim, files), files, tree)
	if _, err := files.IgnoreByproducts(before); err != nil {
		return "", err
	}
	return verdict.Objection, runErr
}

// checksFor picks the checks that the claim's changes call for. A task's own gates always run.
func (v *Verifier) checksFor(claim Claim, files *gitops.WorkTree) []check.Check {
	t := v.Recorder.Task(claim.Task)
	changed := gitops.Paths(v.Plans.Files().Without(claim.Work.Changes))
	return slices.DeleteFunc(v.Checks.ForTask(files.Root, t), func(c check.Check) bool {
		return !c.Covers(changed) && !slices.ContainsFunc(t.Gates, c.Named)
	})
}

func (v *Verifier) runChecks(ctx context.Context, task string, checks []check.Check, files *gitops.WorkTree, tree string) (Verdict, error) {
	var verdict Verdict
	gates := v.Recorder.Task(task).Gates
	var faults []string
	for _, gate := range gates {
		if _, err := v.Checks.Lookup(files.Root, gate); err != nil {
			faults = append(faults, fmt.Sprintf("The task must pass ralph_verify(%s), but %v.", gate, err))
		}
	}
	for _, c := range checks {
		result, err := v.Checks.Run(ctx, task, c, files, tree)
		if err != nil {
			return verdict, err
		}
		verdict.Checks = worse(verdict.Checks, result.Outcome)
		verdict.evidence.Checks = append(verdict.evidence.Checks, result)
		before := recorder.Read(v.Recorder, func(s *event.State) string { return s.Red[c.Name] })
		switch {
		case result.OK():
		case before != "" && v.Reviewer != nil && !slices.ContainsFunc(gates, c.Named):
			// It was red before the run, so the reviewer says whether it is any worse now.
			red := stillRed{Name: c.Name, Before: before, Now: v.Secrets.Clean(result.Output)}
			verdict.evidence.StillRed = append(verdict.evidence.StillRed, red)
		default:
			faults = append(faults, fmt.Sprintf("The check `%s` failed:\n%s", c.Name, result.Output))
		}
	}
	verdict.Objection = strings.Join(faults, "\n\n")
	return verdict, nil
}

func worse(a, b event.Outcome) event.Outcome {
	order := []event.Outcome{"", event.CheckPassed, event.CheckFlaky, event.CheckFailed}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// askInsteadOfReview leaves to the user what only a reviewer could otherwise accept. It returns the objection, or "".
func (v *Verifier) askInsteadOfReview(ctx context.Context, claim Claim, suspects []string) string {
	listed := strings.Join(suspects, "\n")
	if listed != "" && !v.User.Confirm(ctx, claim.Task, "Accept a change that weakens the checks?", listed) {
		return "The change weakens how it is checked, and no reviewer is there to accept that. Take this back:\n" + listed
	}
	isEmpty := len(v.Plans.Files().Without(claim.Work.Changes)) == 0
	summary := v.Recorder.Task(claim.Task).Summary
	if isEmpty && !v.User.Confirm(ctx, claim.Task, "Accept this task as done with nothing changed?", summary) {
		return "Nothing was changed, and with --no-review no reviewer can confirm that nothing had to be."
	}
	return ""
}
