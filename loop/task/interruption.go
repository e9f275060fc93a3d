package task

import (
	"errors"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// interruption is what follows from an error that ended a conversation.
type interruption struct {
	kind outcomeKind
	text string
	// free says that the cause lay outside the task, so the iteration does not count against it.
	free bool
	// err ends the attempt. Without one the next iteration follows.
	err error
}

func interruptionOf(cause error) interruption {
	if cause == nil {
		return interruption{}
	}
	text := cause.Error()
	_, isFailure := errors.AsType[*failure](cause)
	switch {
	case isFailure:
		return interruption{text: text, err: cause}
	case errors.Is(cause, errCutShort):
		return interruption{kind: stoppedByUser, text: text}
	case agent.IsFault(cause, agent.ContextFull):
		return interruption{text: "The context was full. Read less at a time."}
	case agent.IsFault(cause, agent.Refused):
		return interruption{text: text, err: &failure{reason: "the model's provider refused it: " + text, hopeless: true}}
	case agent.IsFault(cause, agent.Stuck):
		return interruption{kind: inRut, text: text}
	case agent.IsSpent(cause):
		return interruption{text: text}
	case agent.IsOutage(cause):
		return interruption{text: text, free: true, err: &event.Halt{Exit: event.ExitLimit, Reason: text}}
	}
	return interruption{text: text, free: true, err: cause}
}
