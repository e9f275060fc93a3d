package schedule

import (
	"fmt"
	"strings"

	"ralph/loop/event"
)

const taskIsGone = "That task is no longer in the plan."

// handleReviewCommand takes the commands of a user who reviews a task.
func (s *step) handleReviewCommand(command event.Command) {
	switch c := command.(type) {
	case event.SaveComment:
		s.saveComment(c)
	case event.Reject:
		s.reject(c)
	case event.Amend:
		s.amend(c)
	case event.TakeBack:
		s.takeBack(c)
	}
}

func (s *step) saveComment(c event.SaveComment) {
	t := s.run.Task(c.Task)
	if t == nil {
		s.refuse(taskIsGone)
		return
	}
	comment := c.Comment
	comment.Text = strings.TrimSpace(comment.Text)
	comment.Stage = event.Unsent
	stored := t.Comment(comment.ID)
	switch {
	case stored != nil && stored.Stage != event.Unsent:
		s.refuse("That comment has been sent, so it stays as it is.")
	case stored == nil && comment.Text == "":
		s.refuse("There is no such comment to delete.")
	case stored == nil:
		comment.ID = t.NextCommentID()
		s.record(c.Task, event.Commented{Comment: comment})
	default:
		s.record(c.Task, event.Commented{Comment: comment})
	}
}

// rejection is what the user has against a task.
type rejection struct {
	task  string
	noted event.Noted
}

func (s *step) reject(c event.Reject) {
	t := s.run.Task(c.Task)
	if t == nil {
		s.refuse(taskIsGone)
		return
	}
	against := rejection{task: t.ID, noted: event.Noted{Note: c.Note, Comments: t.CommentsAt(event.Unsent), Rejected: s.run.WorkOf(t)}}
	landed := s.run.LandingOf(t.ID)
	switch {
	case s.awaitingApproval(t.ID) != nil:
		s.record(t.ID, against.noted)
		s.do(Decide{Task: t.ID, Tree: t.Tree, Note: c.Note})
	case t.Status == event.Failed || t.Status == event.WaitsForYes:
		s.record(t.ID, event.TaskReopened{})
		s.rework(against)
	case t.Status == event.Done && landed != nil:
		s.rejectLanded(t, landed, against)
	default:
		s.refuse("Only a task that this run has finished can be rejected.")
	}
}

// rejectLanded rolls back a task's commit with all that came after it, unless that would bring back work which the user has taken out.
func (s *step) rejectLanded(t *event.Task, landed *event.Checkpoint, against rejection) {
	if other := s.run.TakenBackAcross(landed.N); other != nil {
		const refusal = "To reject task %d would undo the take-back of task %d. Take task %[1]d back too, and retry it with your note."
		s.refuse(fmt.Sprintf(refusal, t.Number, other.Number))
		return
	}
	s.rollBack(Job{Kind: RollBack, Checkpoint: landed.Prev, rejection: &against, work: s.run.WorkBefore(landed.N)})
}

// rework has a task that is open again worked with the user's note and comments.
func (s *step) rework(against rejection) {
	s.record(against.task, against.noted)
	s.state.rejected = against.task
	s.widenFocus(against.task)
	if !s.state.stopping {
		s.goOn(false)
	}
}

func (s *step) amend(c event.Amend) {
	if refusal := s.whyNotNow(c.Task, s.run.WhyNoAmendment); refusal != "" {
		s.refuse(refusal + c.Amendment.WayBack())
		return
	}
	if waiting := s.awaitingApproval(c.Task); waiting != nil {
		s.do(Decide{Task: c.Task, Tree: waiting.Tree, Amendment: &c.Amendment})
		return
	}
	s.enqueueEvenIfEnded(Job{Kind: Amend, Task: c.Task, Amendment: c.Amendment})
}

// landAmended lets the amended task alone run, and then has the run wait for the user again.
func (s *step) landAmended(task string) {
	s.forgetChecks()
	s.state.focus = focus{tasks: []string{task}, pausesAfter: true}
	if !s.state.stopping {
		s.state.hold = &event.Held{Reason: "paused"}
		s.goOn(false)
	}
}

func (s *step) takeBack(c event.TakeBack) {
	if refusal := s.whyNotNow(c.Task, s.run.WhyNoTakeBack); refusal != "" {
		s.refuse(refusal)
		return
	}
	// Those that wait for approval keep their verified work, and come back to the user without an agent.
	s.cancelWork(event.ErrRollingBack)
	s.enqueueEvenIfEnded(Job{Kind: TakeBack, Task: c.Task})
}

// holdAfterTakeBack keeps the task from being worked again before the user has had their say.
func (s *step) holdAfterTakeBack(task string) {
	s.state.focus = focus{}
	if t := s.run.Task(task); t != nil {
		s.state.hold = &event.Held{Reason: fmt.Sprintf("task %d is taken back", t.Number)}
	}
}

// whyNotNow adds what only the scheduler knows to a reason that follows from the run's state.
func (s *step) whyNotNow(task string, byState func(*event.Task) string) string {
	t := s.run.Task(task)
	if t == nil {
		return taskIsGone
	}
	if refusal := byState(t); refusal != "" {
		return refusal
	}
	// A job that waits for the tasks to end, such as a rollback, would change the very work that the command is about.
	if s.state.job != nil || len(s.state.queue) > 0 || s.state.halt != nil {
		return "The run is busy. Try again in a moment."
	}
	return ""
}
