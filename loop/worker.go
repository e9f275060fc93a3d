package loop

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"ralph/loop/event"
	"ralph/loop/phrase"
)

// worker is the job of one task: its attempts, until it is done, has failed or is interrupted.
type worker struct {
	*Run
	id      string
	atHome  bool // in the user's work tree, and not in a worktree beside it
	cancel  context.CancelCauseFunc
	decided chan string // the user's answer in PhaseApproval: "", or what is wrong
	live    atomic.Pointer[iteration]

	rejections []string // the notes of failed reviews
	denied     []string // files that the agent was not allowed to delete
}

// stuck ends an attempt, and leaves the task to another.
type stuck struct{ reason string }

func (s *stuck) Error() string { return s.reason }

var errSplit = errors.New("split into smaller steps")

func (w *worker) run(ctx context.Context) error {
	for number := max(w.task(w.id).Attempt, 1); ; number++ {
		a, err := w.begin(ctx, number)
		if a == nil {
			return err
		}
		if err == nil {
			err = a.work(ctx)
		}
		_, isStuck := errors.AsType[*stuck](err)
		if !isStuck || number >= w.settings.MaxRetriesPerTask || w.task(w.id).Budget.Iterations >= w.started().Limits.Iterations {
			return a.conclude(err)
		}
		w.say(w.id, fmt.Sprintf("Attempt %d is over: %v. The next starts afresh.", number, err))
		if err := a.abandon(func() error { return nil }); err != nil {
			return a.conclude(err)
		}
		a.leave()
	}
}

// conclude gives the task its status, and returns what is left of the error for the run.
func (a *attempt) conclude(cause error) (err error) {
	defer a.leave()
	_, isStuck := errors.AsType[*stuck](cause)
	_, isFailure := errors.AsType[*failure](cause)
	ended := event.TaskEnded{Status: event.Pending}
	switch {
	case cause == nil:
		return nil
	case isStuck || isFailure:
		ended = event.TaskEnded{Status: event.Failed, Reason: a.whyFailed(cause)}
		err = a.abandon(func() error { return a.record(a.entry(false, ended.Reason)) })
	case errors.Is(cause, errSkipped):
		ended = event.TaskEnded{Status: event.Skipped, Reason: cause.Error()}
	case errors.Is(cause, errSplit):
		ended.Reason = cause.Error()
		err = a.abandon(a.reread)
	case !a.saved:
		// The work is in no checkpoint, so the task stays as a crash would leave it, for the next start to recover.
		return cause
	default:
		ended.Reason, err = cause.Error(), cause
	}
	if a.task(a.id).Status == event.Running || errors.Is(cause, errSplit) {
		a.emit(a.id, ended)
	}
	return err
}

func (w *worker) whyFailed(cause error) string {
	reason := cause.Error()
	if tries := w.task(w.id).Tries; len(tries) > 0 && !strings.Contains(tries[len(tries)-1], reason) {
		reason += "; at last: " + strings.TrimSuffix(clip(tries[len(tries)-1], 300), ".")
	}
	if len(w.denied) > 0 {
		reason += fmt.Sprintf("; it was not allowed to delete %s: if it should, pass --allow-delete=%s", phrase.List(w.denied), w.denied[0])
	}
	return reason
}

func (w *worker) decide(objection string) {
	select {
	case w.decided <- objection:
	default:
	}
}

// steer needs no answer: a note that comes too late for this iteration is in the next one's prompt.
func (w *worker) steer(note string) {
	if it := w.live.Load(); it != nil {
		_ = it.chat.Steer(w.life, "A note from the user: "+note)
	}
}

func (w *worker) cutShort() {
	if it := w.live.Load(); it != nil {
		it.stop(errCutShort)
	}
}
