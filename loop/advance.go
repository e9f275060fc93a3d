package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/loop/event"
	"ralph/loop/proc"
)

// breaker is how many tasks may fail in a row before the run takes the fault for one that all would meet.
const breaker = 3

// advance starts whatever is next. It is called after anything has happened.
func (r *Run) advance() {
	switch {
	case r.chore != nil:
	case len(r.chores) > 0 || r.halting != nil:
		if !r.idle() {
			return
		} else if len(r.chores) == 0 {
			r.end(r.halting)
			return
		}
		r.startChore(r.chores[0])
		r.chores = r.chores[1:]
	case !r.ended:
		r.block()
		r.dispatch()
	}
}

// block keeps the tasks that wait for a failed one from running, and frees them when that changes.
func (r *Run) block() {
	for _, e := range peek(r, blockages) {
		r.emit(e.Task, e.Body)
	}
}

func blockages(s *event.State) (events []event.Event) {
	stuck := map[string]*event.Task{}
	for i := range s.Tasks {
		t, reason := &s.Tasks[i], ""
		for _, id := range t.DependsOn {
			if cause := stuck[id]; cause != nil {
				reason = fmt.Sprintf("it depends on task %d, %q", cause.Number, cause.Title)
			}
		}
		if t.Vanished {
			reason = "it left the plan during an iteration: put it back, or confirm with `s` or by running again with --yes"
		}
		switch {
		case t.Status == event.Pending && reason != "":
			events = append(events, event.Event{Task: t.ID, Body: event.TaskEnded{Status: event.Blocked, Reason: reason}})
		case t.Status == event.Blocked && reason == "":
			events = append(events, event.Event{Task: t.ID, Body: event.TaskEnded{Status: event.Pending}})
			continue
		case t.Status != event.Failed && t.Status != event.Blocked:
			continue
		}
		stuck[t.ID] = t
	}
	return events
}

// next is the task to start now, or "". OperationInProgress work in the user's work tree comes first, and runs alone.
func (r *Run) next(s *event.State) string {
	if id, _ := leftover(s); id != "" && len(r.workers) == 0 {
		if t := s.Task(id); t != nil && t.Status == event.Pending {
			return id
		}
	}
	open := func(t *event.Task) bool { return t != nil && (t.Status == event.Pending || t.Status == event.Running) }
	wave := -1
	for i := range s.Tasks {
		t := &s.Tasks[i]
		switch {
		case !open(t) && r.workers[t.ID] == nil:
			continue
		case wave >= 0 && t.Wave > wave && len(r.workers) > 0:
			return ""
		case wave < 0:
			wave = t.Wave
		}
		if r.workers[t.ID] == nil && !slices.ContainsFunc(t.DependsOn, func(id string) bool { return open(s.Task(id)) || r.workers[id] != nil }) {
			return t.ID
		}
	}
	return ""
}

func (r *Run) dispatch() {
	next := peek(r, r.next)
	if r.holds(next) {
		return
	}
	left, base := r.leftover()
	if len(r.workers) == 0 {
		switch {
		case left != "" && left != next:
			r.startChore(chore{func(context.Context) error { return r.setAside(left, func() error { return nil }) }, r.orHalt})
			return
		case r.measured != base.Commit && left == "":
			r.measured = base.Commit
			r.startChore(chore{r.baseline, r.remeasureAfter})
			return
		case next == "" && !r.concluded:
			r.concluded = true
			r.startChore(chore{r.finalChecks, r.remeasureAfter})
			return
		case next == "":
			r.end(r.verdict())
			return
		}
	}
	for ; next != "" && r.hasRoom(); next = peek(r, r.next) {
		if err := peek(r, capped); err != nil {
			r.halt(haltFor(err))
			r.advance()
			return
		}
		r.startTask(next, next == left || r.settings.Parallel == 1 && !r.checkpoint(r.task(next).Latest).Worktree)
	}
}

func (r *Run) remeasureAfter(err error) {
	if r.orHalt(err); err != nil {
		r.measured, r.concluded = "", false
	}
}

func (r *Run) hasRoom() bool {
	for _, w := range r.workers {
		if w.atHome {
			return false
		}
	}
	return len(r.workers) < r.settings.Parallel
}

// holds reports whether the run waits for the user, and tells them once the running tasks have ended.
func (r *Run) holds(next string) bool {
	var pausing bool
	held := peek(r, func(s *event.State) *event.Held {
		pausing = s.Pausing
		return s.Hold
	})
	switch {
	case r.hold == nil && !pausing:
		return false
	case len(r.workers) > 0:
		return true
	case r.stopping:
		r.end(errStopped)
		return true
	case r.hold == nil:
		r.hold = &event.Held{Reason: "paused"}
	}
	if r.hold.Next = next; held == nil || *held != *r.hold {
		r.emit("", *r.hold)
	}
	return true
}

func (r *Run) startTask(id string, atHome bool) {
	w := &worker{Run: r, id: id, atHome: atHome, decided: make(chan string, 1)}
	r.workers[id], r.concluded = w, false
	w.cancel = r.spawn(w.run, func(err error) {
		delete(r.workers, id)
		// What a task leaves has been checked, or is what was there before it.
		_, base := r.leftover()
		r.measured = base.Commit
		r.orHalt(err)
		r.after(r.task(id), atHome)
	})
}

// after decides whether the run goes on by itself when a task has ended.
func (r *Run) after(t event.Task, atHome bool) {
	switch t.Status {
	case event.Failed:
		r.failures++
	case event.Done:
		r.failures = 0
	default:
		return
	}
	r.block()
	var pausing bool
	open := peek(r, func(s *event.State) bool {
		pausing = s.Pausing
		return s.Count(event.Pending, event.Running) > 0
	})
	if t.ID == r.rejected {
		r.rejected, pausing = "", pausing || open
	}
	tripped := fmt.Sprintf("%d tasks failed in a row", r.failures)
	switch {
	case !open && pausing && !r.settings.PauseBetweenTasks:
		r.hold = &event.Held{Reason: "paused", Finished: t.ID}
	case !open:
	case t.Status == event.Failed && r.settings.FailFast:
		r.halt(&halt{exit: event.ExitUnfinished, reason: fmt.Sprintf("task %d failed, and --fail-fast is set", t.Number)})
	case r.failures >= breaker && r.attended():
		r.hold, r.failures = &event.Held{Reason: tripped, Finished: t.ID}, 0
	case r.failures >= breaker:
		r.halt(&halt{exit: event.ExitUnfinished, reason: tripped + ": mend the cause, then run again", gentle: true})
	case pausing, r.settings.PauseBetweenTasks && r.attended() && atHome:
		r.hold = &event.Held{Reason: "waiting for your approval", Finished: t.ID}
	case r.settings.PauseBetweenTasks && !r.attended() && !r.options.Yes:
		r.halt(&halt{exit: event.ExitLimit, reason: "paused between tasks, with no screen to approve on: run again to go on", gentle: true})
	}
}

// verdict is how a run ends that has nothing left to start.
func (r *Run) verdict() *halt {
	checks := r.knownChecks(r.repo.Root)
	return peek(r, func(s *event.State) *halt {
		var faults []string
		for _, status := range []event.Status{event.Failed, event.Blocked, event.Pending} {
			if n := s.Count(status); n > 0 {
				faults = append(faults, count(n, "task")+" "+string(status))
			}
		}
		for _, result := range s.Checks {
			if !result.OK() && slices.ContainsFunc(checks, named(result.Name)) {
				faults = append(faults, fmt.Sprintf("the check %q is red", result.Name))
			}
		}
		if len(faults) > 0 {
			return &halt{exit: event.ExitUnfinished, reason: strings.Join(faults, ", ")}
		}
		return &halt{exit: event.ExitDone, reason: "every task is done"}
	})
}

// end closes the run. Nothing that it started outlives that.
func (r *Run) end(h *halt) {
	r.ended, r.halting, r.hold, r.failures, r.measured, r.concluded = true, nil, nil, 0, "", false
	r.startChore(chore{func(context.Context) error {
		r.runtime.Close()
		proc.Reap(proc.Tag)
		r.removeWorktrees()
		r.emit("", event.RunEnded{Exit: h.exit, Reason: h.reason})
		r.outside.hooks.wait()
		r.outside.syncs.wait()
		return nil
	}, func(error) {}})
}
