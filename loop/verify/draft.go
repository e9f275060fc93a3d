package verify

import (
	"context"
	"fmt"

	"ralph/gitops"
	"ralph/loop/guard"
)

// CheckDraft runs every check on the commit of a sync or a take-back, whose files the site holds as a snapshot has just found them.
func (v *Verifier) CheckDraft(ctx context.Context, site Site, now gitops.Snapshot) (Verdict, error) {
	// The base branch may have brought checks of its own.
	v.Checks.Learn(site.Guard().Work.Root)
	checks := v.Checks.All()
	if len(checks) == 0 {
		return Verdict{}, nil
	}
	out, err := v.Checks.runRoundOnSnapshot(ctx, round{checks: checks, bench: site.Bench(), snapshot: now})
	return v.weigh(Claim{Site: site}, out), err
}

// ObjectToWeakening says why an agent's work on a merge may not land, or returns "". No reviewer sees a merge, so only the user can accept that it weakens the checks.
func (v *Verifier) ObjectToWeakening(ctx context.Context, site Site, work guard.Work) (string, error) {
	rules := site.Guard()
	suspects, err := rules.Tampering(work, v.Checks.in(rules.Work.Root))
	if err != nil {
		return "", fmt.Errorf("look for weakened checks: %w", err)
	}
	return v.askAboutSuspects(ctx, "", suspects), nil
}
