package event

import "errors"

// EndingWhenDone is how a run ends with exit 0.
func (s *State) EndingWhenDone() RunEnded {
	if s.Count(Skipped) > 0 {
		return RunEnded{Exit: ExitDone, Reason: "every task is done or skipped"}
	}
	return RunEnded{Exit: ExitDone, Reason: "every task is done"}
}

// Halt is an error that ends the whole run, with an exit code of its own.
type Halt struct {
	Exit   Exit
	Reason string
	// Gentle lets the tasks that are running finish first.
	Gentle bool
}

func (h *Halt) Error() string { return h.Reason }

// Ending is the event that ends the run for this reason.
func (h *Halt) Ending() RunEnded { return RunEnded{Exit: h.Exit, Reason: h.Reason} }

// Interrupted is the halt of a run that the user has stopped.
var Interrupted = &Halt{Exit: ExitInterrupted, Reason: "interrupted"}

// HaltFor finds the halt in an error. Any other error is a fault that the run cannot work around.
func HaltFor(err error) *Halt {
	if halt, ok := errors.AsType[*Halt](err); ok {
		return halt
	}
	return &Halt{Exit: ExitUnfinished, Reason: err.Error()}
}

// These are the causes for which a task is cancelled while the run goes on.
var (
	ErrRollingBack = errors.New("stopped for a rollback")
	ErrSkipped     = errors.New("skipped by the user")
	// ErrSetBack stops a task that has started ahead, and whose turn has not come after all. Its work is kept.
	ErrSetBack = errors.New("it had started ahead, and is not next after all")
)
