package schedule

import (
	"fmt"
	"slices"

	"ralph/loop/event"
)

// focus limits a run that had ended or was paused to the tasks that the user has asked for since. The zero value is no limit.
type focus struct {
	tasks []string
	// pausesAfter says that the run was paused, and is so again once they have ended.
	pausesAfter bool
}

func (f focus) isSet() bool { return len(f.tasks) > 0 }

// includes is also true of the steps that such a task is split into.
func (f focus) includes(t *event.Task) bool {
	return !f.isSet() || slices.Contains(f.tasks, t.ID) || slices.Contains(f.tasks, t.StepOf)
}

// widenFocus lets a task be worked that the user has asked for while the run has a focus.
func (s *step) widenFocus(task string) {
	if s.state.focus.isSet() {
		s.state.focus.tasks = append(slices.Clone(s.state.focus.tasks), task)
	}
}

// hasOpenTasks reports whether a task is running, or is yet to start before the run ends.
func (s *step) hasOpenTasks() bool {
	return slices.ContainsFunc(s.run.Tasks, func(t event.Task) bool {
		return t.Status == event.Running || t.Status == event.Pending && s.state.focus.includes(&t)
	})
}

func (s *step) retry(c event.Retry) {
	isPaused := s.state.hold != nil && len(s.state.tasks) == 0
	refusal := s.whyNoRetry(c.Task, s.state.ended || isPaused || s.state.focus.isSet())
	switch {
	case refusal != "":
		s.refuse(refusal)
	case s.hasJob(Restart), s.hasJob(RollBack), s.state.halt != nil:
		s.refuse("The run is just starting, ending or rolling back. Retry the task in a moment.")
	case s.state.ended:
		s.enqueue(Job{Kind: Restart, retry: &c})
	case isPaused && !s.state.focus.isSet():
		s.state.focus = focus{tasks: []string{c.Task}, pausesAfter: true}
		s.reopenForRetry(c, false)
		s.goOn(false)
	default:
		s.widenFocus(c.Task)
		s.reopenForRetry(c, false)
		s.goOn(false)
	}
}

func (s *step) whyNoRetry(id string, alone bool) string {
	t := s.run.Task(id)
	switch {
	case t == nil:
		return taskIsGone
	case s.isAtWork(id):
		return fmt.Sprintf("Task %d is running: `ralph steer %[1]d NOTE` sends it a note.", t.Number)
	case t.Status == event.Running && !s.state.ended:
		return fmt.Sprintf("Task %d has work that is not saved yet. Let the run go on first.", t.Number)
	}
	return s.run.WhyNoRetry(t, alone)
}

// retryAfterRestart looks at the task again, since the start has read the plan and settled what a crash left.
func (s *step) retryAfterRestart(c event.Retry) {
	s.state.focus = focus{tasks: []string{c.Task}}
	if refusal := s.whyNoRetry(c.Task, true); refusal != "" {
		s.haltRun(&event.Halt{Exit: event.ExitSetup, Reason: refusal})
		return
	}
	s.reopenForRetry(c, true)
}

func (s *step) reopenForRetry(c event.Retry, renewsRun bool) {
	retried := event.Retried{ByUser: true, Model: c.Model, RenewsRun: renewsRun}
	if !c.FromScratch {
		retried.Work = s.run.LatestWork(c.Task)
	}
	// The note comes first, so that no crash leaves the task open without it.
	if c.Note != "" {
		s.record(c.Task, event.Noted{Note: c.Note})
	}
	s.record(c.Task, event.TaskReopened{Retry: retried})
	if unfinished, _ := s.run.Unfinished(); c.FromScratch && unfinished == c.Task {
		s.enqueue(Job{Kind: SetAside, Task: c.Task})
	}
}

// pauseAfterRetry puts the run back into the pause that a retry took it out of.
func (s *step) pauseAfterRetry() {
	s.state.hold = &event.Held{Reason: "paused", Finished: s.state.focus.tasks[0]}
	s.state.focus = focus{}
	s.dispatch()
}

// ending is the run's verdict, which after a retry also says what becomes of the tasks that were left alone.
func (s *step) ending() event.RunEnded {
	ending := Verdict(s.run, s.state.checks)
	if s.state.focus.isSet() && s.run.Count(event.Pending) > 0 {
		ending.Reason += "; a retry works on no other task, and `ralph run` goes on with those that are pending"
	}
	return ending
}
