package agent

import (
	"errors"
	"slices"
	"time"
)

// FaultKind is a way for a session to fail that calls for an answer of its own.
type FaultKind int

// The kinds of fault. A Conversation rides out the first three.
const (
	ServerError FaultKind = iota
	RateLimited
	Died // the agent's process is gone, and the session with it
	ContextFull
	Stalled
	TimedOut
	SignedOut
	NoCredits
	Rejected  // every request like this one is wrong, as with an unknown model
	Forbidden // a policy of the account's rules it out
	Refused   // this conversation is not taken, as by a content filter, and another task's may be
	Stuck     // the model is in a rut
)

// Fault is a session's failure. It comes only from the agent's own errors, never from words in the model's output.
type Fault struct {
	Kind    FaultKind
	Message string
	// Wait is how long a rate limit said to wait, if it said so.
	Wait time.Duration
	// Agent names the agent that failed, and is "" for Copilot.
	Agent string
}

func (f *Fault) Error() string { return f.Message }

// IsFault reports whether an error is a fault of one of the kinds.
func IsFault(err error, kinds ...FaultKind) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && slices.Contains(kinds, fault.Kind)
}

// IsSpent reports whether an error says that one session has used up its context, its time or its ideas. A fresh one may do better.
func IsSpent(err error) bool { return IsFault(err, ContextFull, Stalled, TimedOut, Stuck) }

// IsOutage reports whether an error says that no session can work until the user or the provider has acted.
func IsOutage(err error) bool {
	return IsFault(err, NoCredits, SignedOut, Forbidden, RateLimited, ServerError, Died)
}
