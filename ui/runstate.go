package ui

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ralph/config"
	"ralph/loop/event"
	"ralph/ui/look"
)

// runState is what the screen knows of a run: the fold of its events, and what follows from that.
// The cockpit changes it, and everything else only reads it.
type runState struct {
	event.State
	stopping bool // it has been told to stop

	runningChecks event.RunningChecks
	keymap        config.Keymap // for the sentences that say what to press

	version  int           // counts the changes, so that what is built from the state knows when it is stale
	running  []*event.Task // in the plan's order
	timeline []int         // the numbers of the checkpoints that are listed, newest first
}

func newRunState(state event.State, checks event.RunningChecks) *runState {
	r := &runState{State: state.Clone(), runningChecks: event.RunningChecks{}}
	maps.Copy(r.runningChecks, checks)
	r.reindex()
	return r
}

// reindex works out, once for a batch of events, what every frame needs.
func (r *runState) reindex() {
	r.version++
	r.running = r.running[:0]
	for i := range r.Tasks {
		if r.Tasks[i].Status == event.Running {
			r.running = append(r.running, &r.Tasks[i])
		}
	}
	r.timeline = r.timeline[:0]
	for n := len(r.Checkpoints); n > 0; n-- {
		if !r.Checkpoint(n).Folded || n == r.Current {
			r.timeline = append(r.timeline, n)
		}
	}
}

// key is what to press for an action.
func (r *runState) key(action string) string { return keyFor(r.keymap, action) }

func (r *runState) markStopping() {
	r.stopping = true
	r.version++
}

func (r *runState) whyNoCommands() string {
	return textIf(r.stopping, "Ralph is stopping.")
}

// tally is how far the plan has come.
func (r *runState) tally() string {
	return fmt.Sprintf("%d/%d done", r.Count(event.Done), len(r.Tasks))
}

// canGoOn reports whether the run has ended with something left to do.
func (r *runState) canGoOn() bool {
	return r.End != nil && !r.IsDone()
}

func awaitsApproval(task *event.Task) bool { return task.Phase == event.PhaseApproval }

func waitsForYes(task *event.Task) bool { return task != nil && task.Status == event.WaitsForYes }

// hasHandedIn reports whether a task's work is there for the user to judge.
func hasHandedIn(task *event.Task) bool {
	return task.Status == event.Done || awaitsApproval(task) || waitsForYes(task)
}

func isUnverified(task *event.Task) bool { return task.Status == event.Done && task.Ending.Unverified }

// awaitingApproval is a task that lands when the user approves, or nil. Of several, it prefers the one with this id.
func (r *runState) awaitingApproval(preferred string) *event.Task {
	return r.findRunning(preferred, awaitsApproval)
}

// firstWaitingForYes is the first task whose deletions wait for the user, or nil.
func (r *runState) firstWaitingForYes() *event.Task {
	for i := range r.Tasks {
		if waitsForYes(&r.Tasks[i]) {
			return &r.Tasks[i]
		}
	}
	return nil
}

// endedForYes reports whether the run has ended, and starting it again would get nowhere without a yes.
func (r *runState) endedForYes() bool {
	isUnfinished := r.End != nil && r.End.Exit == event.ExitUnfinished
	return isUnfinished && r.Count(event.WaitsForYes) > 0 && r.Count(event.Failed) == 0
}

// atWork is a running task that does not wait for the user, or nil. Of several, it prefers the one with this id,
// and then one that has not started ahead of another.
func (r *runState) atWork(preferred string) *event.Task {
	hasItsTurn := func(task *event.Task) bool {
		return !awaitsApproval(task) && (task.ID == preferred || r.Leader(task) == nil)
	}
	if task := r.findRunning(preferred, hasItsTurn); task != nil {
		return task
	}
	return r.findRunning(preferred, func(task *event.Task) bool { return !awaitsApproval(task) })
}

func (r *runState) findRunning(preferred string, wanted func(*event.Task) bool) *event.Task {
	if task := r.Task(preferred); task != nil && task.Status == event.Running && wanted(task) {
		return task
	}
	if i := slices.IndexFunc(r.running, wanted); i >= 0 {
		return r.running[i]
	}
	return nil
}

// heldAfter is the finished task that a paused run shows for review, or nil.
func (r *runState) heldAfter() *event.Task {
	if r.Hold == nil {
		return nil
	}
	return r.Task(r.Hold.Finished)
}

// heldBefore is the task that a paused run would start next, or nil.
func (r *runState) heldBefore() *event.Task {
	if r.Hold == nil {
		return nil
	}
	return r.Task(r.Hold.Next)
}

// underReview reports whether the run waits for the user's word on a task, which may be nil.
func (r *runState) underReview(task *event.Task) bool {
	return task != nil && (awaitsApproval(task) || waitsForYes(task) || task == r.heldAfter())
}

// isReworked reports whether a task, which may be nil, has handed in work since the user rejected it.
func (r *runState) isReworked(task *event.Task) bool {
	return task != nil && task.Rejected > 0 && hasHandedIn(task) && r.WorkOf(task) > task.Rejected
}

// aheadOf says which task a running one has started ahead of, as "ahead of 2", or is "".
func (r *runState) aheadOf(task *event.Task) string {
	if leader := r.Leader(task); leader != nil {
		return fmt.Sprintf("ahead of %d", leader.Number)
	}
	return ""
}

// checkpointAtRow is the checkpoint on a row of the timeline, or on its nearest row. The timeline must not be empty.
func (r *runState) checkpointAtRow(row int) *event.Checkpoint {
	return r.Checkpoint(r.timeline[clamp(row, 0, len(r.timeline)-1)])
}

// numberOf is "" for a task that the run does not have.
func (r *runState) numberOf(id string) string {
	if task := r.Task(id); task != nil {
		return strconv.Itoa(task.Number)
	}
	return ""
}

// checkpointName is a checkpoint in a word or three.
func (r *runState) checkpointName(at *event.Checkpoint) string {
	number := r.numberOf(at.Task)
	switch at.Kind {
	case event.AtIteration:
		return look.Join(" ", number, fmt.Sprintf("iter %d", at.Iteration))
	case event.AtTask:
		return look.Join(" ", number, "done")
	case event.AtAside:
		return look.Join(" ", number, "set aside")
	case event.AtEdits:
		return "your edits"
	case event.AtTakeBack:
		return look.Join(" ", r.numberOf(r.Checkpoint(at.TakesBack).Task), "taken back")
	case event.AtSave:
		return "before rollback"
	default:
		return string(at.Kind)
	}
}

// checkpointSummary is what a checkpoint's subject says after its dash.
func checkpointSummary(at *event.Checkpoint) string {
	_, summary, _ := strings.Cut(at.Subject, " - ")
	return summary
}
