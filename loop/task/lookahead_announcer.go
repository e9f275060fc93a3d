package task

import (
	"context"
	"sync/atomic"
	"time"

	"ralph/loop/guard"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

// ClaimListener is told of a task's claims, so that the next task can start while one is verified.
type ClaimListener interface {
	// ClaimStands says that the agent is idle while its claim is verified. Tree is "" if no other task can build on that.
	ClaimStands(workspace.ExpectedTree)
	// ClaimFalls says that the agent is at work again. isRefuted is false if it has only been given advice.
	ClaimFalls(isRefuted bool)
}

// quickVerification is the time within which looking ahead would cost more than it saves.
const quickVerification = 250 * time.Millisecond

// claimAnnouncer tells a ClaimListener of one attempt's claims.
type claimAnnouncer struct {
	space    Workspace
	verifier *verify.Verifier
	// listener is nil if no task looks ahead.
	listener ClaimListener
	// isSlow says that the run's last verification was not a quick one. All its tasks share that. It stays false without a listener.
	isSlow *atomic.Bool
}

// announce tells of a claim that is about to be verified, unless it is settled at once. settled is called with the ruling.
func (a claimAnnouncer) announce(ctx context.Context, work guard.Work) (settled func(ruling)) {
	if a.listener == nil || !a.verifier.HasCheckOrReview() {
		return func(ruling) {}
	}
	patience := quickVerification
	if a.isSlow.Load() {
		patience = 0
	}
	began := time.Now()
	base := a.space.Inspector().Guard().Base
	ctx, stop := context.WithCancel(ctx)
	told := make(chan struct{})
	timer := time.AfterFunc(patience, func() {
		defer close(told)
		// The landing meets the same fault, and reports it.
		expected, err := a.space.ExpectTree(ctx, base, work.Tree)
		if err == nil {
			a.listener.ClaimStands(expected)
		}
	})
	return func(result ruling) {
		stop()
		if !timer.Stop() {
			<-told
		}
		if result.kind == landed {
			a.isSlow.Store(time.Since(began) > quickVerification)
			return
		}
		a.listener.ClaimFalls(!result.advisory)
	}
}
