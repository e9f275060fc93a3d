package task

import (
	"context"
	"sync/atomic"
	"time"

	"ralph/loop/guard"
	"ralph/loop/verify"
	"ralph/loop/workspace"
)

// Audience is told of a task's claims, so that the next task can start while one is verified.
type Audience interface {
	// ClaimStands says that the agent is idle while its claim is verified. The forecast's Tree is "" if no other task can build on that.
	ClaimStands(workspace.Forecast)
	// ClaimFalls says that the agent is at work again. isRefuted is false if it has only been given advice.
	ClaimFalls(isRefuted bool)
}

// quickVerification is the time within which looking ahead would cost more than it saves.
const quickVerification = 250 * time.Millisecond

// herald tells an Audience of one attempt's claims.
type herald struct {
	space    Workspace
	verifier *verify.Verifier
	// audience is nil if no task looks ahead.
	audience Audience
	// isSlow says that the run's last verification was not a quick one. All its tasks share that. It stays false without an audience.
	isSlow *atomic.Bool
}

// announce tells of a claim that is about to be verified, unless it is settled at once. settled is called with the ruling.
func (h herald) announce(ctx context.Context, work guard.Work) (settled func(ruling)) {
	if h.audience == nil || !h.verifier.HasWork() {
		return func(ruling) {}
	}
	patience := quickVerification
	if h.isSlow.Load() {
		patience = 0
	}
	began := time.Now()
	base := h.space.Inspector().Guard().Base
	ctx, stop := context.WithCancel(ctx)
	told := make(chan struct{})
	timer := time.AfterFunc(patience, func() {
		defer close(told)
		// The landing meets the same fault, and reports it.
		forecast, err := h.space.Forecast(ctx, base, work.Tree)
		if err == nil {
			h.audience.ClaimStands(forecast)
		}
	})
	return func(result ruling) {
		stop()
		if !timer.Stop() {
			<-told
		}
		if result.kind == landed {
			h.isSlow.Store(time.Since(began) > quickVerification)
			return
		}
		h.audience.ClaimFalls(!result.advisory)
	}
}
