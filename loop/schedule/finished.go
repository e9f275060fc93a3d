package schedule

import (
	"fmt"

	"ralph/loop/event"
)

// failuresInARow is how many tasks may fail one after another before the run takes the fault for one that all would meet.
const failuresInARow = 3

func (s *step) taskFinished(result TaskFinished) {
	started := s.state.tasks[result.Task]
	delete(s.state.tasks, result.Task)
	s.state.finished = &finishedTask{id: result.Task, approvedFirst: started.approvedFirst}
	// A task's commit has been checked. Whatever the user has added beside a task that did not land has not.
	if s.run.Checkpoint(s.run.Current).Kind == event.AtTask {
		s.state.baselineAt = s.run.LastChange()
	}
	if t := s.run.Task(result.Task); t != nil && t.Status == event.Done && !started.wasRefuted {
		s.state.refutations = 0
	}
	s.haltFor(result.Err)
	// The task may have ended in another way just as the user skipped it.
	if t := s.run.Task(result.Task); started.skipped && (t == nil || t.Status != event.Skipped) {
		s.skip(result.Task)
	}
}

// decideAfterTask decides whether the run goes on by itself after a task. It comes after
// updateBlocked, so that tasks which a failure has blocked no longer count as open.
func (s *step) decideAfterTask() {
	finished := s.state.finished
	if finished == nil {
		return
	}
	s.state.finished = nil
	t := s.run.Task(finished.id)
	switch {
	case t == nil:
		return
	case t.Status == event.Failed:
		s.state.failures++
	case t.Status == event.Done:
		s.state.failures = 0
	default:
		return
	}
	wasRejected := t.ID == s.state.rejected
	if wasRejected {
		s.state.rejected = ""
	}
	if s.hasOpenTasks() {
		s.betweenTasks(t, finished.approvedFirst, s.run.Pausing || wasRejected)
	} else if s.run.Pausing && !s.state.policy.PauseBetweenTasks {
		s.state.hold = &event.Held{Reason: "paused", Finished: t.ID}
	}
}

// betweenTasks holds or halts a run that has more to do, if the task that has just ended calls for that.
func (s *step) betweenTasks(t *event.Task, approvedFirst, userWantsToSee bool) {
	policy := s.state.policy
	tooManyFailures := fmt.Sprintf("%d tasks failed in a row", s.state.failures)
	switch {
	case t.Status == event.Failed && policy.FailFast:
		s.haltRun(&event.Halt{Exit: event.ExitUnfinished, Reason: fmt.Sprintf("task %d failed, and --fail-fast is set", t.Number)})
	case s.state.failures >= failuresInARow && policy.Attended:
		s.state.hold = &event.Held{Reason: tooManyFailures, Finished: t.ID}
		s.state.failures = 0
	case s.state.failures >= failuresInARow:
		s.haltRun(&event.Halt{Exit: event.ExitUnfinished, Reason: tooManyFailures + ": mend the cause, then run again", Gentle: true})
	case userWantsToSee, policy.PauseBetweenTasks && policy.Attended && !approvedFirst:
		s.state.hold = &event.Held{Reason: "waiting for your approval", Finished: t.ID}
	case policy.PauseBetweenTasks && !policy.Attended && !policy.Yes:
		const reason = "paused between tasks, with no screen to approve on: run again to go on"
		s.haltRun(&event.Halt{Exit: event.ExitLimit, Reason: reason, Gentle: true})
	}
}

// holdBeforeFollowUps lets a user who approves each task see the tasks that a review of the whole has added, before they start.
func (s *step) holdBeforeFollowUps() {
	policy := s.state.policy
	if policy.PauseBetweenTasks && policy.Attended && s.hasOpenTasks() {
		s.state.hold = &event.Held{Reason: "waiting for your approval"}
	}
}
