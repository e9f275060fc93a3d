package schedule

import (
	"errors"

	"ralph/loop/event"
)

// haltFor ends the run on an error, unless that only says that work was stopped for a rollback.
func (s *step) haltFor(err error) {
	if err != nil && !errors.Is(err, event.ErrRollingBack) {
		s.haltRun(event.HaltFor(err))
	}
}

// haltRun ends the run once its work has stopped. The first reason holds, unless it would have let that work finish.
func (s *step) haltRun(halt *event.Halt) {
	if s.state.ended {
		return
	}
	if first := s.state.halt; first == nil || first.Gentle && !halt.Gentle {
		s.state.halt = halt
	}
	if !halt.Gentle {
		s.cancelWork(halt)
	}
}

func (s *step) cancelWork(cause error) {
	for _, task := range s.tasksAtWork() {
		s.do(CancelTask{Task: task, Cause: cause})
	}
	if s.state.job != nil {
		s.do(CancelJob{Cause: cause})
	}
}

// end closes the run. Nothing is at work.
func (s *step) end(ending event.RunEnded) {
	s.state.ended = true
	s.state.halt = nil
	s.state.focus = focus{}
	s.state.hold = nil
	s.state.failures = 0
	s.forgetChecks()
	s.startJob(Job{Kind: End, Ending: ending})
}
