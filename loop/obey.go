package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ralph/loop/event"
)

// These interrupt a job without ending the run.
var (
	errPreempted = errors.New("stopped for a rollback")
	errSkipped   = errors.New("skipped by the user")
	errCutShort  = errors.New("the user stopped this iteration")
)

func (r *Run) obey(c event.Command) {
	switch c := c.(type) {
	case event.Stop:
		r.stopping, r.gone = true, c.Now
		// A run whose last task has just landed ends by itself, and is interrupted only if a check is still to run.
		if peek(r, func(s *event.State) bool { return s.Count(event.Pending, event.Running) > 0 }) {
			r.halt(errStopped)
		}
		r.stop(errStopped)
	case event.Pause:
		r.pause()
	case event.Approve:
		r.approve(c.Task)
	case event.Reject:
		r.reject(c)
	case event.Skip:
		r.skip(c.Task)
	case event.Steer:
		r.emit(c.Task, event.Noted{Note: c.Note})
		if w := r.workers[c.Task]; w != nil {
			go w.steer(c.Note)
		}
	case event.EndIteration:
		if w := r.workers[c.Task]; w != nil {
			w.cutShort()
		}
	case event.AdjustIterations:
		r.changeLimits(func(l *event.Limits) { l.Iterations = max(l.Iterations+c.By, 1) })
	case event.SetModel:
		r.emit("", event.ModelChanged(c))
	case event.Answer:
		r.questions.answer(c)
	case event.Rollback:
		r.travel(func(*event.State) int { return c.To }, false, func() {})
	case event.Undo:
		r.travel(func(s *event.State) int { return slices.Concat([]int{0}, s.Undoable)[len(s.Undoable)] }, true, func() {})
	case event.Refresh:
		r.refresh(func() {})
	}
}

func (r *Run) pause() {
	if s := r.State(); r.ended || s.Hold != nil {
		r.approve("")
	} else {
		r.hold = nil // one that waited for the running tasks to end
		r.emit("", event.PauseRequested{On: !s.Pausing})
	}
}

func (r *Run) approve(id string) {
	switch w := r.workers[id]; {
	case w != nil && r.task(id).Phase == event.PhaseApproval:
		w.decide("")
	case r.stopping || len(r.chores) > 0 && r.ended:
	case r.ended:
		r.chores = append(r.chores, chore{r.restart, func(err error) {
			if r.ended = err != nil; r.ended {
				r.complain(err)
			} else if r.stopping {
				r.halt(errStopped)
			}
		}})
	case r.hold != nil && len(r.workers) == 0:
		r.refresh(r.release)
	}
}

func (r *Run) release() {
	if r.hold != nil {
		r.hold = nil
		r.emit("", event.Released{})
	}
}

// refresh takes in the user's edits, if no task is at work. A plan that they left broken keeps the run waiting.
func (r *Run) refresh(then func()) {
	if len(r.workers) > 0 || r.book.Load() == nil {
		return
	}
	do := func(context.Context) error { return r.sync(false) }
	if r.ended {
		do = func(context.Context) error { return r.reread() }
	}
	r.chores = append(r.chores, chore{do, func(err error) {
		if r.complain(err); err == nil {
			if !r.ended {
				r.runtime.Forget()
			}
			then()
		}
	}})
}

func (r *Run) complain(err error) {
	if err != nil && !errors.Is(err, errStopped) {
		r.warn("", err.Error())
	}
}

func (r *Run) reject(c event.Reject) {
	t := r.task(c.Task)
	if w := r.workers[c.Task]; w != nil && t.Phase == event.PhaseApproval {
		r.emit(c.Task, event.Noted{Note: c.Note})
		w.decide("The user rejected the work: " + c.Note)
		return
	}
	before := peek(r, func(s *event.State) int {
		for _, at := range slices.Backward(s.Checkpoints) {
			if at.Kind == event.AtTask && at.Task == c.Task && !at.Undone {
				return at.Prev
			}
		}
		return 0
	})
	again := func() {
		r.emit(c.Task, event.Noted{Note: c.Note})
		r.rejected = c.Task
		r.approve("")
	}
	switch {
	case t.Status == event.Failed:
		r.emit(c.Task, event.TaskReopened{})
		again()
	case t.Status == event.Done && before > 0:
		r.travel(func(*event.State) int { return before }, false, again)
	default:
		r.warn("", "Only a task that this run has finished can be rejected.")
	}
}

func (r *Run) skip(id string) {
	switch t := r.task(id); {
	case r.workers[id] != nil:
		r.workers[id].cancel(errSkipped)
	case t.Status == event.Skipped && !t.Dropped:
		r.emit(id, event.TaskEnded{Status: event.Pending})
	case t.Status == event.Done, t.Status == event.Skipped, t.ID == "":
		r.warn("", "Only an open task can be skipped.")
	default:
		r.emit(id, event.TaskEnded{Status: event.Skipped, Reason: errSkipped.Error()})
	}
}

// travel stops what runs, rolls back, and leaves the run waiting for the user.
// The checkpoint is chosen only then, since an undo follows the rollbacks before it.
func (r *Run) travel(choose func(*event.State) int, undo bool, then func()) {
	if undo && len(r.chores) == 0 && r.chore == nil && peek(r, choose) == 0 {
		r.warn("", "There is no rollback to undo.")
		return
	}
	r.interrupt(errPreempted)
	if !r.ended {
		r.hold = &event.Held{Reason: "rolled back"}
	}
	r.chores = append(r.chores, chore{func(context.Context) error {
		to := peek(r, choose)
		if r.checkpoint(to).N == 0 {
			return fmt.Errorf("there is no checkpoint %d", to)
		}
		if err := r.rollBack(to, undo); err != nil {
			return fmt.Errorf("the rollback did not go through, and nothing is lost: %w", err)
		}
		return nil
	}, func(err error) {
		r.measured, r.concluded, r.failures = "", false, 0
		if r.complain(err); err != nil {
			return
		}
		if !r.ended {
			r.runtime.Forget()
			r.hold = &event.Held{Reason: "rolled back"}
		}
		then()
	}})
}
