package task

import (
	"context"
	"fmt"

	"ralph/config"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/verify"
)

// budget holds a task to its own limits and to the run's. What has been spent is in the run's state.
type budget struct {
	task     string
	settings *config.Settings
	recorder *recorder.Recorder
	user     verify.Confirmer
}

func (b *budget) hasIterationsLeft() bool {
	t := b.recorder.Task(b.task)
	return t.Budget.Iterations < t.Limit(b.recorder.Run().Limits).Iterations
}

// startIteration counts an iteration against the limits, if they leave room for one.
func (b *budget) startIteration(ctx context.Context, model string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := b.checkIterations(ctx); err != nil {
		return err
	}
	if err := b.checkSpending(ctx, false); err != nil {
		return err
	}
	// The cap is the whole run's, so it is tested and counted in one step that no other task can come between.
	var capped *event.Halt
	next := b.recorder.Task(b.task).Iteration + 1
	b.recorder.Amend(b.task, func(s *event.State) event.Body {
		capped = s.IterationCap()
		if capped != nil {
			return nil
		}
		return event.IterationStarted{Iteration: next, Model: model}
	})
	if capped != nil {
		return capped
	}
	b.warnIfNear("", "run's limit on iterations", int64(b.spentByRun().Iterations), int64(b.recorder.Run().Limits.RunIterations))
	return nil
}

// billsByThePrompt reports whether a new conversation costs as much as all of an old one, however long that is.
func (b *budget) billsByThePrompt() bool {
	return recorder.Read(b.recorder, func(s *event.State) bool { return s.Tokens.Bill().Unit == event.PremiumRequests })
}

func (b *budget) spentByRun() event.Budget {
	return recorder.Read(b.recorder, func(s *event.State) event.Budget { return s.Budget })
}

func (b *budget) checkIterations(ctx context.Context) error {
	t := b.recorder.Task(b.task)
	limit := t.Limit(b.recorder.Run().Limits).Iterations
	b.warnIfNear(b.task, "task's limit on iterations", int64(t.Budget.Iterations), int64(limit))
	if t.Budget.Iterations < limit {
		return nil
	}
	more := event.Budget{Iterations: t.Budget.Iterations + b.settings.MaxIterations}
	return b.offerMore(ctx, "iterations", phrase.Count(limit, "iteration"), "--iterations", more)
}

// checkSpending is asked before each iteration and, with inPrompt, after every call to a model.
func (b *budget) checkSpending(ctx context.Context, inPrompt bool) error {
	limits := b.recorder.Run().Limits
	spent := b.spentByRun()
	b.warnIfNear("", "run's limit on tokens", spent.Tokens, limits.RunTokens)
	const inCents = 100
	b.warnIfNear("", "run's limit on credits", int64(spent.Billed*inCents), int64(limits.Credits*inCents))
	if halt := spendingCap(b.recorder, inPrompt); halt != nil {
		return halt
	}
	t := b.recorder.Task(b.task)
	limit := t.Limit(limits).Tokens
	b.warnIfNear(b.task, "task's limit on tokens", t.Budget.Tokens, limit)
	if limit == 0 || t.Budget.Tokens < limit {
		return nil
	}
	more := event.Budget{Tokens: t.Budget.Tokens + b.settings.MaxTokens}
	return b.offerMore(ctx, "tokens", fmt.Sprintf("%d tokens", limit), "--max-tokens", more)
}

// spendingCap is event.State.SpendingCap for the run as it is now.
func spendingCap(rec *recorder.Recorder, inPrompt bool) *event.Halt {
	return recorder.Read(rec, func(s *event.State) *event.Halt { return s.SpendingCap(inPrompt) })
}

// offerMore asks the user whether this task, and no other, may go past a limit. Without a yes the task fails.
func (b *budget) offerMore(ctx context.Context, what, used, flag string, more event.Budget) error {
	detail := fmt.Sprintf("%q has used its %s.", b.recorder.Task(b.task).Title, used)
	if b.user.Confirm(ctx, b.task, "Give this task more "+what+"?", detail) {
		b.recorder.Emit(b.task, event.BudgetRaised{Limit: more})
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return &failure{reason: fmt.Sprintf("it used up its %s (%s)", used, flag), hopeless: true}
}

// warnIfNear warns once for each limit.
func (b *budget) warnIfNear(task, what string, used, limit int64) {
	if event.NearLimit(used, limit) && b.recorder.FirstTime(fmt.Sprint(task, what, limit)) {
		b.recorder.Emit(task, event.NearLimitNotice(what))
	}
}
