// Package verify decides whether a claim holds. It runs the checks, looks for changes that weaken them,
// has a reviewer judge the diff, and gives a Verdict that names the tree it is about.
// It commits nothing, so it must not import loop/checkpoint or loop/workspace: it knows a workspace only as a Site.
//
// Verifier judges a claim: by its tests (proving.go), its checks (checkclaim.go) and a review (review.go), which
// begins beside the checks where it can (earlyreview.go). Checks knows the run's checks, and runs them in rounds (round.go).
package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"ralph/loop/check"
	"ralph/loop/event"
	"ralph/loop/guard"
	"ralph/loop/planstore"
	"ralph/loop/recorder"
	"ralph/loop/secret"
	"ralph/plan"
)

// Site is the workspace that a claim was made in.
type Site interface {
	// Guard knows its files, and the commit that the work builds on.
	Guard() *guard.Guard
	// Inspect is the workspace once all that the agent must not have done is put right.
	Inspect(ctx context.Context) (guard.Work, error)
	// Bench is the workspace as a place for checks.
	Bench() Bench
	// Preview writes a completion into the plan's files beside some work, and returns the tree that the two make.
	// undo takes that back, also after an error.
	Preview(work guard.Work, completion planstore.Completion) (tree string, undo func() error, err error)
}

// Claim is work that an agent says is done.
type Claim struct {
	Task string
	Site Site
	Work guard.Work
	// Entry is what PROGRESS.md would say of the task now.
	Entry func() plan.Entry
	// Emit gets the reviewer's output and usage.
	Emit func(event.Body)
	// Foresee, if set, is told the tree that the work will land as if its checks pass, just before they run.
	Foresee func(tree string)
	// IsDoubtful says that its checks are likely to fail, so that a review beside them would be paid for in vain.
	IsDoubtful bool
}

// Checker judges a claim by its checks. Verifier.Check is one.
type Checker func(context.Context, Claim) (Verdict, error)

// Verdict is the answer to a claim.
type Verdict struct {
	// Work is what was judged. It differs from the claim's if a check, such as a formatter, has changed files.
	Work guard.Work
	// Completion is what goes into the plan's files with it.
	Completion planstore.Completion
	// Checked is the tree of the two together, on which the checks ran. It is "" if none did.
	Checked string
	// Obstacle says why work that holds cannot land until the user has acted, or is "".
	Obstacle string
	// Checks is the worst of the checks' outcomes, or "" if none ran.
	Checks event.Outcome
	// Objection says why the claim does not hold, in words for the agent. It is "" if the claim holds.
	Objection string
	// Final says that a fresh context should take the objection up, and not the one that made the claim.
	Final bool
	// ReviewNotes are the reviewer's reasons, if it was the reviewer that objected.
	ReviewNotes string

	evidence evidence
	// failed are the checks that the objection is about.
	failed       []check.Result
	changedFiles bool
	// wasRewritten says that Work differs from the claim's because of a check.
	wasRewritten bool
}

// Holds reports whether the work may land.
func (v Verdict) Holds() bool { return v.Objection == "" }

func (v Verdict) wasCutShort() bool {
	return slices.ContainsFunc(v.failed, func(result check.Result) bool { return result.CutShort })
}

// evidence is what the reviewer is told of a claim, beside its diff.
type evidence struct {
	Checks   []event.CheckFinished
	StillRed []stillRed
	Suspects []string
	// Running names the checks that have no result yet.
	Running []string
}

// Confirmer asks the user for a yes.
type Confirmer interface {
	Confirm(ctx context.Context, task, title, detail string) bool
}

// Verifier judges claims. It is safe for concurrent use.
type Verifier struct {
	Checks *Checks
	// OpenTrial returns a second workspace with a tree, which builds on base.
	OpenTrial func(ctx context.Context, base, tree string) (Trial, error)
	// Reviewer is nil with --no-review.
	Reviewer *Reviewer
	User     Confirmer
	Recorder *recorder.Recorder
	Plans    *planstore.Store
	Secrets  *secret.Set

	// omitsEntries is set once a check has refused even the shortest entry in PROGRESS.md.
	omitsEntries atomic.Bool
}

// HasCheckOrReview is false in a run with neither a check nor a review.
func (v *Verifier) HasCheckOrReview() bool { return v.Reviewer != nil || len(v.Checks.All()) > 0 }

// Verify judges a claim by its checks and by the reviewer, at the same time where that is sound.
func (v *Verifier) Verify(ctx context.Context, claim Claim, runChecks Checker) (Verdict, error) {
	// The task's entry in PROGRESS.md has these, so they are looked for before the checks see that.
	rules := claim.Site.Guard()
	suspects, err := rules.Tampering(claim.Work, v.Checks.in(rules.Work.Root))
	if err != nil {
		return Verdict{}, fmt.Errorf("look for weakened checks: %w", err)
	}
	for _, suspect := range suspects {
		v.Recorder.Found(claim.Task, event.Suspect, suspect)
	}
	if v.Reviewer != nil {
		return v.checkAndReview(ctx, claim, runChecks, suspects)
	}
	verdict, err := runChecks(ctx, claim)
	if err != nil || !verdict.Holds() {
		return verdict, err
	}
	claim.Work = verdict.Work
	verdict.Objection = v.askInsteadOfReview(ctx, claim, suspects)
	return verdict, context.Cause(ctx)
}

func (v *Verifier) checkAndReview(ctx context.Context, claim Claim, runChecks Checker, suspects []string) (Verdict, error) {
	early := v.beginReviewIfSound(ctx, claim, suspects)
	verdict, err := runChecks(ctx, claim)
	hasBegun := early.hasBegun()
	if err != nil || !verdict.Holds() {
		if hasBegun {
			verdict.Objection += v.alsoFound(early.abandon())
		}
		return verdict, err
	}
	v.Recorder.SetPhase(claim.Task, event.PhaseReviewing)
	if hasBegun && !verdict.wasRewritten {
		answer, err := early.await()
		return v.Reviewer.addAnswer(claim.Task, verdict, answer, err)
	}
	if hasBegun {
		early.abandon()
	}
	claim.Work = verdict.Work
	verdict.evidence.Suspects = suspects
	answer, err := v.Reviewer.ask(ctx, v.Reviewer.subjectOf(claim, verdict.evidence))
	return v.Reviewer.addAnswer(claim.Task, verdict, answer, err)
}

// askInsteadOfReview leaves to the user what only a reviewer could otherwise accept. It returns the objection, or "".
func (v *Verifier) askInsteadOfReview(ctx context.Context, claim Claim, suspects []string) string {
	if objection := v.askAboutSuspects(ctx, claim.Task, suspects); objection != "" {
		return objection
	}
	isEmpty := len(v.Plans.Files().Without(claim.Work.Changes)) == 0
	summary := v.Recorder.Task(claim.Task).Summary
	if isEmpty && !v.User.Confirm(ctx, claim.Task, "Accept this task as done with nothing changed?", summary) {
		return "Nothing was changed, and with --no-review no reviewer can confirm that nothing had to be."
	}
	return ""
}

// askAboutSuspects returns the objection to changes that weaken the checks, or "" if there are none or the user accepts them.
func (v *Verifier) askAboutSuspects(ctx context.Context, task string, suspects []string) string {
	listed := strings.Join(suspects, "\n")
	if listed == "" || v.User.Confirm(ctx, task, "Accept a change that weakens the checks?", listed) {
		return ""
	}
	return "The change weakens how it is checked, and no reviewer is there to accept that. Take this back:\n" + listed
}
