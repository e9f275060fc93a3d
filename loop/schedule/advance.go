package schedule

import (
	"maps"
	"slices"

	"ralph/loop/event"
)

// advance makes the next decision. It has no effect once there is nothing to do but wait.
func (s *step) advance() {
	// Each of these may have an effect on the run's state, which the next has to see.
	for _, decide := range []func(){s.watchTime, s.updateBlocked, s.decideAfterTask, s.giveTurns, s.startWork} {
		decide()
		if len(s.effects) > 0 {
			return
		}
	}
}

func (s *step) startWork() {
	switch {
	case s.state.job != nil:
		s.startBesideBaseline()
	case len(s.state.queue) > 0:
		if s.isIdle() {
			s.startQueuedJob()
		}
	case s.state.halt != nil:
		if s.isIdle() {
			s.end(s.state.halt.Ending())
		}
	case !s.state.ended:
		s.dispatch()
	case s.state.stopping, s.state.unwatched:
		s.state.closed = true
		s.do(Close{})
	}
}

// dispatch starts the next task, or what has to come before it or after the last.
func (s *step) dispatch() {
	next := nextTask(s.run, s.state.focus, s.isAtWork, len(s.state.tasks) > 0)
	if s.state.hold != nil || s.run.Pausing {
		s.waitForUser(next)
		return
	}
	unfinished, _ := s.run.Unfinished()
	idle := s.isIdle()
	switch {
	case idle && next == "" && s.state.focus.pausesAfter:
		s.pauseAfterRetry()
	case idle && unfinished != "" && unfinished != next:
		s.startJob(Job{Kind: SetAside, Task: unfinished})
	case idle && unfinished == "" && s.state.baselineAt != s.run.LastChange():
		s.state.baselineAt = s.run.LastChange()
		s.startJob(Job{Kind: Baseline})
	case idle && next == "" && !s.state.concluded:
		s.state.concluded = true
		s.startJob(Job{Kind: FinalChecks})
	case idle && next == "":
		s.end(s.ending())
	case next == "" || !s.hasRoom():
		s.lookAhead(next)
	case s.state.stopping:
		s.haltRun(event.Interrupted)
		s.startWork()
	case s.run.IterationCap() != nil:
		s.haltRun(s.run.IterationCap())
		s.startWork()
	default:
		s.startTask(next, next == unfinished)
	}
}

// waitForUser tells the user, once the running tasks have ended, that the run waits for them.
func (s *step) waitForUser(next string) {
	if !s.isIdle() {
		return
	}
	if s.state.stopping {
		s.end(event.Interrupted.Ending())
		return
	}
	hold := event.Held{Reason: "paused"}
	if s.state.hold != nil {
		hold = *s.state.hold
	}
	hold.Next = next
	s.state.hold = &hold
	if s.run.Hold == nil || *s.run.Hold != hold {
		s.record("", hold)
	}
}

func (s *step) hasRoom() bool {
	for _, started := range s.state.tasks {
		if started.inPlace {
			return false
		}
	}
	return len(s.state.tasks) == 0 || s.run.Run.Isolated && len(s.state.tasks) < s.state.policy.Parallel
}

// startTask starts a task where its unfinished work is, if it has any, and otherwise where the policy says.
func (s *step) startTask(id string, workIsInCheckout bool) {
	policy := s.state.policy
	latest := s.run.Checkpoint(s.run.Task(id).Latest)
	workIsInWorkspace := latest != nil && latest.Worktree
	inPlace := workIsInCheckout || !s.run.Run.Isolated && !workIsInWorkspace
	// A task that runs alone is approved after it has landed: the user can then try it in their checkout, and a rollback takes back only it.
	needsApproval := policy.PauseBetweenTasks && policy.Attended && policy.Parallel > 1 && !inPlace
	s.state.tasks[id] = startedTask{inPlace: inPlace, approvedFirst: needsApproval}
	s.state.concluded = false
	s.do(StartTask{Task: id, InPlace: inPlace, NeedsApproval: needsApproval})
}

func (s *step) tasksAtWork() []string { return slices.Sorted(maps.Keys(s.state.tasks)) }

// updateBlocked keeps the tasks that wait for a failed one from running, and frees them when that changes.
func (s *step) updateBlocked() {
	if s.state.ended || s.state.job != nil {
		return
	}
	for _, change := range blockages(s.run, s.isAtWork) {
		s.do(change)
	}
}
