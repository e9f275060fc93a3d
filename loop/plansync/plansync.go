// Package plansync compares the plan, as it has just been read, with what the run knows of its tasks.
// It is a pure function: it reads no file and records no event. It imports plan and loop/event.
package plansync

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"ralph/loop/event"
	"ralph/plan"
)

// Reading is a plan, and the circumstances in which it was read.
type Reading struct {
	Plan *plan.Plan
	// During is the task whose agent could have edited the plan. It is "" between tasks, when any edit is the user's.
	During string
	// IsRepeated says that this is a tracker's listing which the run has gone by before. A task that it lacks has not
	// just left the plan: a tracker need not list a finished task, and the run may have opened that again since.
	IsRepeated bool
	// AllAreAhead says that every running task has started beside the first checks, and still waits for its turn.
	AllAreAhead bool
	// Mask is what the recorder does to text, so that the plan's text can be compared with the state's.
	Mask func(string) string
}

// Result is what follows from a reading.
type Result struct {
	// Tasks is the run's list from now on, in order.
	Tasks []event.TaskSpec
	// Changed says that this list differs from the state's.
	Changed bool
	// Entries finds a task's entry in the plan by the id that the run knows it by, which may not be the entry's own.
	Entries map[string]*plan.Task
	// Mismarked are the tasks whose mark was changed during an iteration. Only Ralph may do that.
	Mismarked []string
	// Suspicions describe the other edits of that time, for the user and the reviewer.
	Suspicions []string
}

// KeepsMarks is false for a plan in which a task's being done is known only to the run.
func KeepsMarks(p *plan.Plan) bool { return p.Path != "" || p.Format == plan.Prose }

// Reconcile works out the run's tasks from its state and a reading. It changes neither.
func Reconcile(state *event.State, reading Reading) Result {
	r := reconciler{state: state, reading: reading}
	ids := identify(state, reading)
	r.listEntries(ids)
	r.keepMissing()
	r.result.Changed = !slices.EqualFunc(r.result.Tasks, state.Tasks, r.isKnownAs)
	return r.result
}

// reconciler holds one call of Reconcile.
type reconciler struct {
	state   *event.State
	reading Reading
	result  Result
}

func (r *reconciler) duringIteration() bool { return r.reading.During != "" }

func (r *reconciler) suspect(text string) {
	r.result.Suspicions = append(r.result.Suspicions, text)
}

// listEntries makes a task of each entry. ids are the run's ids for the entries, in the plan's order.
func (r *reconciler) listEntries(ids []string) {
	entries := r.reading.Plan.Tasks
	r.result.Entries = make(map[string]*plan.Task, len(entries))
	runID := make(map[string]string, len(entries))
	for i := range entries {
		r.result.Entries[ids[i]] = &entries[i]
		runID[entries[i].ID] = ids[i]
	}
	for i := range entries {
		spec := specOf(&entries[i], runID)
		if known := r.state.Task(spec.ID); known != nil {
			spec = r.merge(spec, known)
		} else if r.duringIteration() {
			spec = r.admit(spec)
		}
		r.listWithSteps(spec)
	}
}

// admit takes in a task that was added during an iteration. The agent may have ticked it, so its mark does not count.
func (r *reconciler) admit(spec event.TaskSpec) event.TaskSpec {
	r.suspect(fmt.Sprintf("the task %q was added to the plan", spec.Title))
	if spec.Marked && KeepsMarks(r.reading.Plan) {
		spec.Marked = false
		r.result.Mismarked = append(r.result.Mismarked, spec.ID)
	}
	return spec
}

// specOf describes an entry with the run's ids in place of the plan's.
func specOf(entry *plan.Task, runID map[string]string) event.TaskSpec {
	spec := event.TaskSpec{
		ID:       runID[entry.ID],
		Title:    entry.Title,
		Body:     entry.Body,
		Criteria: entry.Criteria,
		Wave:     entry.Wave,
		Rank:     entry.Rank,
		Marked:   entry.Done,
		Dropped:  entry.Dropped,
		Optional: entry.Optional,
		Gates:    entry.Gates,
	}
	for _, dependency := range entry.DependsOn {
		if id, listed := runID[dependency]; listed {
			dependency = id
		}
		spec.DependsOn = append(spec.DependsOn, dependency)
	}
	return spec
}

// listWithSteps lists a task after the steps that it was split into. Each step waits for the one before it, and the task for the last.
func (r *reconciler) listWithSteps(spec event.TaskSpec) {
	for _, step := range r.state.Steps[spec.ID] {
		known := r.state.Task(step.ID)
		step.DependsOn = spec.DependsOn
		step.Wave = spec.Wave
		step.Rank = spec.Rank
		step.Marked = spec.Marked || known != nil && known.Status == event.Done
		r.result.Tasks = append(r.result.Tasks, step)
		spec.DependsOn = []string{step.ID}
	}
	r.result.Tasks = append(r.result.Tasks, spec)
}

// merge decides how much of a known task's new entry counts.
func (r *reconciler) merge(spec event.TaskSpec, known *event.Task) event.TaskSpec {
	done := known.Status == event.Done
	switch {
	case !KeepsMarks(r.reading.Plan):
		spec.Marked = done || spec.Marked && known.Iteration == 0
	case r.duringIteration() && spec.Marked != done:
		spec.Marked = done
		r.result.Mismarked = append(r.result.Mismarked, spec.ID)
	}
	// A mark outlasts its commit in a plan that git ignores, in a checkout that had followed half way, or in a stash of that.
	// So until the task has landed again, no mark is the user's word.
	if known.StaleMark && !done {
		spec.Marked = false
		spec.StaleMark = true
	}
	// To drop a task is to take it out of the plan, and needs the user's word as much.
	if spec.Dropped && !known.Dropped && (r.duringIteration() || known.Vanished) {
		spec.Dropped = false
		spec.Vanished = !done && r.vanishes(known)
	}
	return r.mergeText(spec, known)
}

// mergeText keeps the text that a task had when it started, so that its agent cannot rewrite what it is judged by.
func (r *reconciler) mergeText(spec event.TaskSpec, known *event.Task) event.TaskSpec {
	mask := r.reading.Mask
	if mask(spec.Title) == known.Title && mask(spec.Body) == known.Body {
		return spec
	}
	edited := digest(mask, spec.Title, spec.Body)
	switch {
	case edited == known.Edited:
	case spec.ID == r.reading.During:
		r.suspect("this task's text in the plan was changed; the task is judged as it stood when it started")
	case r.duringIteration():
		r.suspect(fmt.Sprintf("the text of task %d in the plan was changed", known.Number))
		return spec
	default:
		return spec
	}
	spec.Title = known.Title
	spec.Body = known.Body
	spec.Criteria = known.Criteria
	spec.Gates = known.Gates
	spec.Edited = edited
	return spec
}

// digest is what TaskSpec.Edited holds. Stored runs have it, so it must stay as it is.
func digest(mask func(string) string, title, body string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(mask(title)+"\n"+mask(body))))
}

// vanishes reports whether an open task's leaving the plan needs the user's word, because an agent may have taken it out.
func (r *reconciler) vanishes(known *event.Task) bool {
	if r.duringIteration() && !known.Vanished && known.ID != r.reading.During {
		r.suspect(fmt.Sprintf("task %d, %q, was taken out of the plan; it counts as not done", known.Number, known.Title))
	}
	return known.Vanished || r.duringIteration()
}

// keepMissing keeps the tasks that have left the plan and are still the run's business:
// those that it has done or is doing, and those that an agent may have taken out. Follow-ups were never in it.
func (r *reconciler) keepMissing() {
	for i := range r.state.Tasks {
		known := &r.state.Tasks[i]
		if r.result.Entries[known.ID] != nil || r.result.Entries[known.StepOf] != nil {
			continue
		}
		spec := known.TaskSpec
		isRunsOwn := known.FollowUpAt > 0 || r.reading.IsRepeated
		// Without looking ahead the task would not have started yet, so to take it out of the plan is to drop it.
		spec.Dropped = known.Dropped || r.isAhead(known) && !isRunsOwn
		if spec.Dropped {
			// Its agent may still be at work, and its checkpoints have to name a task.
			if known.Attempt > 0 {
				r.insert(i, spec)
			}
			continue
		}
		spec.Marked = known.Status == event.Done
		spec.Vanished = !isRunsOwn && !spec.Marked && r.vanishes(known)
		if isRunsOwn || spec.Vanished || hasBeenWorkedOn(known) {
			r.insert(i, spec)
		}
	}
}

// isAhead reports whether a task is at work before its turn.
func (r *reconciler) isAhead(t *event.Task) bool {
	return r.state.Leader(t) != nil || r.reading.AllAreAhead && t.Status == event.Running
}

// insert lists a task as near as can be to the place that it had.
func (r *reconciler) insert(place int, spec event.TaskSpec) {
	r.result.Tasks = slices.Insert(r.result.Tasks, min(place, len(r.result.Tasks)), spec)
}

// hasBeenWorkedOn is true of a task that this run has finished or is running.
func hasBeenWorkedOn(t *event.Task) bool {
	return t.Status == event.Running || t.Status == event.Done && t.Iteration > 0
}

// isKnownAs reports whether the state has the task as it is listed now.
func (r *reconciler) isKnownAs(spec event.TaskSpec, known event.Task) bool {
	mask := r.reading.Mask
	sameText := spec.ID == known.ID && mask(spec.Title) == known.Title && mask(spec.Body) == known.Body && spec.Edited == known.Edited
	samePlace := spec.Wave == known.Wave && spec.Rank == known.Rank && slices.Equal(spec.DependsOn, known.DependsOn)
	sameMarks := spec.Marked == (known.Status == event.Done) && spec.Dropped == known.Dropped && spec.Optional == known.Optional
	return sameText && samePlace && sameMarks && spec.Vanished == known.Vanished && spec.StaleMark == known.StaleMark
}
