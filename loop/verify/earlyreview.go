package verify

import (
	"context"
	"errors"
	"time"

	"ralph/loop/event"
	"ralph/loop/recorder"
)

// checksHeadStart lets a check that fails at once do so before a review is paid for.
const checksHeadStart = 200 * time.Millisecond

// earlyReview is a review that runs beside its claim's checks. Its zero value is one that never begins.
type earlyReview struct {
	timer  *time.Timer
	cancel context.CancelCauseFunc
	// ended is closed once the next two fields are set.
	ended  chan struct{}
	answer event.Verdict
	err    error
}

var errReviewIsMoot = errors.New("the review is not needed any more")

// beginEarly has a review begin soon.
func (r *Reviewer) beginEarly(ctx context.Context, subject reviewSubject) *earlyReview {
	ctx, cancel := context.WithCancelCause(ctx)
	early := &earlyReview{cancel: cancel, ended: make(chan struct{})}
	early.timer = time.AfterFunc(checksHeadStart, func() {
		defer close(early.ended)
		early.answer, early.err = r.ask(ctx, subject)
	})
	return early
}

// hasBegun is asked once, when the checks have ended. A review that has not begun by then never does.
func (e *earlyReview) hasBegun() bool {
	if e.timer == nil {
		return false
	}
	if e.timer.Stop() {
		e.cancel(errReviewIsMoot)
		return false
	}
	return true
}

// await returns the answer of a review that has begun.
func (e *earlyReview) await() (event.Verdict, error) {
	<-e.ended
	e.cancel(nil)
	return e.answer, e.err
}

// abandon ends a review that has begun. It returns the reviewer's reasons if those had been given against the work, and otherwise "".
func (e *earlyReview) abandon() string {
	e.cancel(errReviewIsMoot)
	answer, err := e.await()
	if err != nil || answer.Pass {
		return ""
	}
	return reasons(answer)
}

// beginReviewIfSound leaves the review until after the checks if it needs their output, or if they may change the work.
func (v *Verifier) beginReviewIfSound(ctx context.Context, claim Claim, suspects []string) *earlyReview {
	hasRedCheck := recorder.Read(v.Recorder, func(s *event.State) bool { return len(s.Red) > 0 })
	if claim.IsDoubtful || hasRedCheck || v.Checks.history.rewriteFiles.Load() {
		return &earlyReview{}
	}
	return v.Reviewer.beginEarly(ctx, v.Reviewer.subjectOf(claim, evidence{Suspects: suspects, Running: v.Checks.Names()}))
}

// alsoFound passes a review's findings on to an agent whose checks have failed, since they are paid for.
func (v *Verifier) alsoFound(reasons string) string {
	if reasons == "" {
		return ""
	}
	return "\n\nThe review failed too: " + v.Secrets.Clean(reasons)
}
