package task

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ralph/loop/checkpoint"
	"ralph/loop/event"
	"ralph/loop/permit"
	"ralph/loop/phrase"
	"ralph/loop/recorder"
	"ralph/loop/workspace"
)

// failure is the error that ends an attempt without its task being done, through no fault of the run's.
type failure struct {
	reason string
	// hopeless says that another attempt would end the same way.
	hopeless bool
}

func (f *failure) Error() string { return f.reason }

var errSplit = errors.New("split into smaller steps")

// worker makes the attempts at one task, and gives the task its status.
type worker struct {
	task     string
	attempts int // in all
	begin    func(number int) (*attempt, error)
	gate     *permit.Gate
	budget   *budget
	log      *progressLog
	recorder *recorder.Recorder
}

func (w *worker) run(ctx context.Context) error {
	for number := max(w.recorder.Task(w.task).Attempt, 1); ; number++ {
		again, err := w.makeAttempt(ctx, number)
		if !again {
			return err
		}
	}
}

// makeAttempt reports whether the task gets another attempt.
func (w *worker) makeAttempt(ctx context.Context, number int) (again bool, err error) {
	a, err := w.begin(number)
	if err != nil {
		return false, err
	}
	defer func() { a.space.Release(a.saver.upToDate) }()
	ending := a.work(ctx)
	failed, isFailure := errors.AsType[*failure](ending)
	if isFailure {
		// A task that has started ahead fails in its turn, or not at all.
		if err := a.turn.await(ctx); err != nil {
			return false, w.conclude(a, err)
		}
	}
	if isFailure && !failed.hopeless && number < w.attempts && w.budget.hasIterationsLeft() {
		w.recorder.Notice(w.task, fmt.Sprintf("Attempt %d is over: %s The next starts afresh.", number, phrase.Sentence(failed.reason)))
		err := a.space.SetAside(nil)
		return err == nil, err
	}
	return false, w.conclude(a, ending)
}

// conclude gives the task the status that follows from the end of its last attempt, and returns what concerns the run.
func (w *worker) conclude(a *attempt, ending error) error {
	failed, isFailure := errors.AsType[*failure](ending)
	needsYes, isWaiting := errors.AsType[*unagreedDeletions](ending)
	switch {
	case ending == nil:
		return nil
	case errors.Is(ending, workspace.ErrNotDue), errors.Is(ending, event.ErrSetBack) && a.saver.upToDate:
		w.end(event.Pending, ending.Error())
		return nil
	case w.recorder.Task(w.task).Status == event.Done:
		return ending // it landed, and something failed after that
	case !a.saver.upToDate, errors.Is(ending, checkpoint.ErrUnsettled):
		return ending // it stays running, so that recovery saves its work
	case isWaiting:
		w.recorder.Emit(w.task, event.TaskEnded{Status: event.WaitsForYes, Reason: needsYes.Error(), Tree: needsYes.tree, Deletes: needsYes.paths})
		return nil
	case isFailure:
		reason := w.explain(failed)
		err := a.space.SetAside(w.log.failureEntry(reason))
		w.end(event.Failed, reason)
		return err
	case errors.Is(ending, errSplit):
		err := a.space.SetAside(nil)
		w.end(event.Pending, ending.Error())
		return err
	case errors.Is(ending, event.ErrSkipped):
		w.end(event.Skipped, ending.Error())
		return nil
	}
	w.end(event.Pending, ending.Error())
	return ending
}

// end gives the task its status, unless the user has given it one meanwhile by ticking or dropping it in the plan.
func (w *worker) end(status event.Status, reason string) {
	if now := w.recorder.Task(w.task).Status; now == event.Running || now == event.Pending {
		w.recorder.Emit(w.task, event.TaskEnded{Status: status, Reason: reason})
	}
}

// explain adds to a failure what the user needs to mend it.
func (w *worker) explain(failed *failure) string {
	reason := failed.reason
	if tries := w.recorder.Task(w.task).Tries; len(tries) > 0 {
		if last := tries[len(tries)-1]; !strings.Contains(last, reason) {
			reason += "; at last: " + phrase.Clause(phrase.Line(last, 300))
		}
	}
	if denied := w.gate.Denied(); len(denied) > 0 {
		reason = phrase.Clause(reason) + fmt.Sprintf("; it was not allowed to delete %s: if it should, pass --allow-delete=%s", phrase.List(denied), denied[0])
	}
	return reason
}
