package loop

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"ralph/loop/event"
)

func limitsOf(o Options) event.Limits {
	s := o.Settings
	return event.Limits{
		Iterations: s.MaxIterations, Tokens: s.MaxTokens, RunIterations: o.Iterations, RunTokens: s.MaxRunTokens,
		Timeout: s.Timeout, IterationTimeout: s.IterationTimeout, StallTimeout: s.StallTimeout, CheckTimeout: s.CheckTimeout,
	}
}

// failure ends a task for good.
type failure struct{ reason string }

func (f *failure) Error() string { return f.reason }

func atLimit(limit string) *halt {
	return &halt{exit: event.ExitLimit, reason: "the run reached its limit of " + limit}
}

// nearing warns once when something has used 80% of its limit, and reports whether it has used all.
func (r *Run) nearing(task, what string, used, limit int64) bool {
	if limit > 0 && used < limit && used*5 >= limit*4 && r.first(fmt.Sprint(task, what, limit)) {
		r.warn(task, fmt.Sprintf("80%% of the %s is used.", what))
	}
	return limit > 0 && used >= limit
}

func (r *Run) changeLimits(change func(*event.Limits)) {
	r.amend("", func(s *event.State) event.Body {
		limits := s.Run.Limits
		change(&limits)
		return event.LimitsChanged{Limits: limits}
	})
}

// startIteration counts an iteration against the limits, if they leave room for one.
func (a *attempt) startIteration(ctx context.Context, model string) (err error) {
	limits, t := a.started().Limits, a.task(a.id)
	if a.nearing(a.id, "task's limit on iterations", int64(t.Budget.Iterations), int64(limits.Iterations)) {
		if !a.confirm(ctx, a.id, "Give this task more iterations?", fmt.Sprintf("%q has used its %s.", t.Title, count(limits.Iterations, "iteration"))) {
			return cmp.Or(context.Cause(ctx), error(&failure{fmt.Sprintf("it used up its %s (--iterations)", count(limits.Iterations, "iteration"))}))
		}
		a.changeLimits(func(l *event.Limits) { l.Iterations = t.Budget.Iterations + a.settings.MaxIterations })
	}
	if err := a.withinTokens(ctx); err != nil {
		return err
	}
	a.amend(a.id, func(s *event.State) event.Body {
		if err = capped(s); err != nil {
			return nil
		}
		return event.IterationStarted{Iteration: t.Iteration + 1, Model: model}
	})
	a.nearing("", "run's limit on iterations", peek(a.Run, func(s *event.State) int64 { return int64(s.Budget.Iterations) }), int64(limits.RunIterations))
	return err
}

// capped lets the iterations that have started finish.
func capped(s *event.State) error {
	if limit := s.Run.Limits.RunIterations; limit > 0 && s.Budget.Iterations >= limit {
		h := atLimit(count(limit, "iteration"))
		h.gentle = true
		return h
	}
	return nil
}

// withinTokens is asked after every call to a model.
func (a *attempt) withinTokens(ctx context.Context) error {
	limits, t := a.started().Limits, a.task(a.id)
	if a.nearing("", "run's limit on tokens", peek(a.Run, func(s *event.State) int64 { return s.Budget.Tokens }), limits.RunTokens) {
		h := atLimit(fmt.Sprintf("%d tokens (--max-run-tokens)", limits.RunTokens))
		a.abort(h)
		return h
	}
	if !a.nearing(a.id, "task's limit on tokens", t.Budget.Tokens, limits.Tokens) {
		return nil
	}
	if !a.confirm(ctx, a.id, "Give this task more tokens?", fmt.Sprintf("%q has used its %d tokens.", t.Title, limits.Tokens)) {
		return cmp.Or(context.Cause(ctx), error(&failure{fmt.Sprintf("it used up its %d tokens (--max-tokens)", limits.Tokens)}))
	}
	a.changeLimits(func(l *event.Limits) { l.Tokens = t.Budget.Tokens + a.settings.MaxTokens })
	return nil
}

// alarm ends the run when its time is up, and otherwise says when to look again. It is nil while no clock runs.
func (r *Run) alarm() <-chan time.Time {
	var used, limit time.Duration
	if !peek(r, func(s *event.State) bool {
		used, limit = s.Budget.Time+s.Elapsed(time.Now())-s.Worked, s.Run.Limits.Timeout
		return s.Working() && limit > 0
	}) || r.ended || r.halting != nil && !r.halting.gentle {
		return nil
	}
	if r.nearing("", "run's time", int64(used), int64(limit)) {
		r.halt(atLimit(limit.String() + " (--timeout)"))
		return time.After(0)
	}
	if warning := limit - limit/5; used < warning {
		return time.After(warning - used)
	}
	return time.After(limit - used)
}
