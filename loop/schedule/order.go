package schedule

import (
	"fmt"
	"math"
	"slices"

	"ralph/loop/event"
)

// nextTask is the task to start now, or "". Unfinished work in the user's checkout comes first, and runs alone.
func nextTask(run *event.State, only focus, isAtWork func(id string) bool, othersAtWork bool) string {
	if id, _ := run.Unfinished(); id != "" && !othersAtWork {
		if t := run.Task(id); t != nil && t.Status == event.Pending && only.includes(t) {
			return id
		}
	}
	// A task that has just landed counts as open until its work has returned.
	isOpen := func(id string) bool {
		t := run.Task(id)
		return isAtWork(id) || t != nil && (t.Status == event.Pending || t.Status == event.Running)
	}
	firstWave := math.MaxInt
	var next *event.Task
	for i := range run.Tasks {
		t := &run.Tasks[i]
		if t.Status != event.Pending && !isAtWork(t.ID) || !only.includes(t) {
			continue
		}
		firstWave = min(firstWave, t.Wave)
		if (next == nil || t.GoesBefore(next)) && !isAtWork(t.ID) && !slices.ContainsFunc(t.DependsOn, isOpen) {
			next = t
		}
	}
	if next == nil || next.Wave > firstWave && othersAtWork {
		return ""
	}
	return next.ID
}

// blockages are the events that make the blocked tasks exactly those that cannot run.
func blockages(run *event.State, isAtWork func(id string) bool) []Record {
	var changes []Record
	// A task comes after those that it depends on, so one pass finds them all.
	stuck := map[string]*event.Task{}
	for i := range run.Tasks {
		t := &run.Tasks[i]
		if isAtWork(t.ID) {
			continue
		}
		reason := whyBlocked(t, stuck)
		switch {
		case t.Status == event.Pending && reason != "":
			stuck[t.ID] = t
			changes = append(changes, Record{Task: t.ID, Body: event.TaskEnded{Status: event.Blocked, Reason: reason}})
		case t.Status == event.Blocked && reason == "":
			changes = append(changes, Record{Task: t.ID, Body: event.TaskEnded{Status: event.Pending}})
		case t.Status == event.Blocked, t.Status == event.Failed, t.Status == event.WaitsForYes:
			stuck[t.ID] = t
		}
	}
	return changes
}

func whyBlocked(t *event.Task, stuck map[string]*event.Task) string {
	if t.Vanished {
		return "it left the plan during an iteration: put it back, or confirm with `s` or by running again with --yes"
	}
	for _, id := range slices.Backward(t.DependsOn) {
		if cause := stuck[id]; cause != nil {
			return fmt.Sprintf("it depends on task %d, %q", cause.Number, cause.Title)
		}
	}
	return ""
}
