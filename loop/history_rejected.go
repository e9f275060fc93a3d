package loop

import (
	"ralph/gitops"
	"ralph/loop/event"
)

// spanSinceRejection is what has become of a task's work since the user rejected it. Both ends are without
// Ralph's marks in the plan and lie on the same base, so the diff has nothing but what was done to the task.
func (h *History) spanSinceRejection(state *event.State, t *event.Task) (span, error) {
	rejected := state.Checkpoint(t.Rejected).Commit
	now, err := h.workSpan(state, t)
	if err != nil || now.to == "" {
		return span{from: rejected, to: rejected}, err
	}
	earlierBase := state.WorkBase(t.Rejected)
	if earlierBase == now.from {
		return span{from: rejected, to: now.to}, nil
	}
	moved, conflicts, err := gitops.MergeTrees(h.repo, gitops.Sides{Common: earlierBase, Ours: now.from, Theirs: rejected})
	if err != nil {
		return span{}, err
	}
	// The user never saw conflict markers, so those files are compared with what they did see.
	moved, err = h.repo.Overlay(moved, rejected, conflicts)
	return span{from: moved, to: now.to}, err
}

// workSpan is a task's present work from its base. It is the zero span if the task has none.
func (h *History) workSpan(state *event.State, t *event.Task) (span, error) {
	if t.Status == event.Running {
		return h.taskSpan(state, t)
	}
	work := state.WorkOf(t)
	if work == 0 {
		return span{}, nil
	}
	return span{from: state.WorkBase(work), to: state.Checkpoint(work).Commit}, nil
}
