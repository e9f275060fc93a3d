package schedule

import (
	"fmt"
	"slices"

	"ralph/loop/event"
)

// handleCommand obeys a command, or says why it does not.
func (s *step) handleCommand(command event.Command) {
	if _, stops := command.(event.Stop); s.state.stopping && !stops {
		s.refuse("The run is stopping, so it takes no more commands.")
		return
	}
	switch c := command.(type) {
	case event.Stop:
		s.stop(c.Now)
	case event.Pause:
		s.pause(c)
	case event.Approve:
		s.approve(c)
	case event.Retry:
		s.retry(c)
	case event.Skip:
		s.skip(c.Task)
	case event.Steer:
		s.steer(c)
	case event.EndIteration:
		s.endIteration(c.Task)
	case event.CutCheckShort:
		s.do(CutCheckShort(c))
	case event.AdjustIterations:
		limits := s.run.Run.Limits
		limits.Iterations = max(limits.Iterations+c.By, 1)
		s.record("", event.LimitsChanged{Limits: limits})
	case event.SetModel:
		s.record("", event.ModelChanged(c))
	case event.Answer:
		s.answer(c)
	case event.LiftDeadline:
		s.do(LiftDeadline(c))
	case event.Rollback:
		s.rollBack(Job{Kind: RollBack, Checkpoint: c.To})
	case event.Undo:
		s.rollBack(Job{Kind: RollBack, Undo: true})
	case event.Refresh:
		s.refresh()
	case event.Sync:
		s.sync()
	default:
		s.handleReviewCommand(command)
	}
}

func (s *step) stop(now bool) {
	s.state.stopping = true
	// A run whose last task has just landed ends by itself, and is interrupted only if a check is still to run.
	if s.hasOpenTasks() {
		s.haltRun(event.Interrupted)
	}
	s.do(CancelAll{})
	if now {
		s.state.closed = true
		s.do(Close{Abandon: true})
	}
}

func (s *step) pause(c event.Pause) {
	switch {
	case c.Only && s.state.ended:
		s.refuse("The run has ended, so there is nothing to pause.")
	case c.Only && (s.run.Hold != nil || s.run.Pausing):
	case s.state.ended || s.run.Hold != nil:
		s.approve(event.Approve{})
	default:
		// A hold that only waits for the running tasks to end gives way to the user's word.
		s.state.hold = nil
		s.record("", event.PauseRequested{On: !s.run.Pausing})
	}
}

// awaitingApproval returns the task if its verified work waits for the user, and otherwise nil.
func (s *step) awaitingApproval(id string) *event.Task {
	if t := s.run.Task(id); t != nil && s.isAtWork(id) && t.Phase == event.PhaseApproval {
		return t
	}
	return nil
}

func (s *step) approve(c event.Approve) {
	waiting := s.awaitingApproval(c.Task)
	t := s.run.Task(c.Task)
	switch {
	case t != nil && t.Status == event.WaitsForYes && t.Tree == c.Tree:
		s.record(c.Task, event.DeletionsAllowed{Paths: t.Ending.Deletes})
		s.widenFocus(c.Task)
		s.goOn(false)
	case waiting != nil && waiting.Tree == c.Tree:
		s.do(Decide{Task: c.Task, Tree: c.Tree, Approved: true})
	case waiting != nil:
		s.refuse(fmt.Sprintf("Task %d has changed since you saw it. Look at it again, then approve.", waiting.Number))
	case c.Tree != "" || !s.goOn(true):
		s.refuse("Nothing waits for that approval.")
	}
}

// goOn starts an ended run again, or lets one go on that waits for the user. It is false if the run is neither.
// renews is for a user who means the whole run, and not one task.
func (s *step) goOn(renews bool) bool {
	switch {
	case s.state.ended && !s.hasJob(Restart):
		s.enqueue(Job{Kind: Restart, Renews: renews})
	case !s.state.ended && s.state.hold != nil && len(s.state.tasks) == 0:
		s.enqueue(Job{Kind: ImportEdits, releases: true})
	default:
		return false
	}
	return true
}

func (s *step) refresh() {
	switch {
	case len(s.state.tasks) > 0:
		s.record("", event.Notice{Text: "The plan is read again before the next task."})
	case s.state.ended:
		s.enqueue(Job{Kind: ReloadPlan})
	default:
		s.enqueue(Job{Kind: ImportEdits})
	}
}

func (s *step) skip(id string) {
	t := s.run.Task(id)
	switch {
	case s.isAtWork(id):
		started := s.state.tasks[id]
		started.skipped = true
		s.state.tasks[id] = started
		s.do(CancelTask{Task: id, Cause: event.ErrSkipped})
	case t == nil, t.Status == event.Done, t.Status == event.Skipped && t.Dropped:
		s.refuse("Only an open task can be skipped.")
	case t.Status == event.Skipped && t.Vanished:
		s.refuse(fmt.Sprintf("Task %d has left the plan. Put it back there first.", t.Number))
	case t.Status == event.Running:
		s.refuse(fmt.Sprintf("Task %d has work that is not saved yet. Let the run go on first.", t.Number))
	case t.Status == event.Skipped:
		s.record(id, event.TaskEnded{Status: event.Pending})
	default:
		s.record(id, event.TaskEnded{Status: event.Skipped, Reason: event.ErrSkipped.Error()})
	}
}

func (s *step) steer(c event.Steer) {
	t := s.run.Task(c.Task)
	if t == nil || t.Status == event.Done {
		s.refuse("Only a task that is not done can be given a note. Reject a finished one instead.")
		return
	}
	noted := event.Noted{Note: c.Note}
	if c.WithComments {
		noted.Comments = t.CommentsAt(event.Unsent)
	}
	s.record(c.Task, noted)
	if s.isAtWork(c.Task) {
		s.do(SteerTask{Task: c.Task, Note: c.Note, Comments: noted.Comments})
	}
}

func (s *step) endIteration(task string) {
	if !s.isAtWork(task) {
		s.refuse("Only a running task has an iteration to stop.")
		return
	}
	s.do(EndIteration{Task: task})
}

func (s *step) answer(c event.Answer) {
	if !slices.ContainsFunc(s.run.Questions, func(q event.Question) bool { return q.ID == c.ID }) {
		s.refuse("That question is no longer open.")
		return
	}
	s.do(Answer{Answer: c})
}

// rollBack stops what runs, rolls back, and leaves the run waiting for the user.
func (s *step) rollBack(job Job) {
	// An undo may be meant for a rollback that has yet to happen.
	if !job.Undo || !s.hasJob(RollBack) {
		if _, refusal := s.aim(job); refusal != "" {
			s.refuse(refusal)
			return
		}
	}
	s.cancelWork(event.ErrRollingBack)
	s.holdAfterRollback(job)
	s.enqueue(job)
}

// aim settles which checkpoint a rollback goes to, or says why there is none.
func (s *step) aim(job Job) (aimed Job, refusal string) {
	if job.Undo {
		if len(s.run.Undoable) == 0 {
			return job, "There is no rollback to undo."
		}
		job.Checkpoint = s.run.Undoable[len(s.run.Undoable)-1]
	}
	if s.run.Checkpoint(job.Checkpoint) == nil {
		return job, fmt.Sprintf("There is no checkpoint %d.", job.Checkpoint)
	}
	return job, ""
}

func (s *step) holdAfterRollback(job Job) {
	if !s.state.ended {
		s.state.hold = &event.Held{Reason: event.RollbackReason(job.Undo)}
	}
}
