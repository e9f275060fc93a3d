package event

import (
	"fmt"
	"time"
)

// NearLimit reports whether something has used 80% of its limit, and not yet all of it. A limit of zero is none.
func NearLimit(used, limit int64) bool { return limit > 0 && used < limit && used*5 >= limit*4 }

// NearLimitNotice is the warning that goes with NearLimit.
func NearLimitNotice(what string) Notice {
	return Notice{Warning: true, Text: fmt.Sprintf("80%% of the %s is used.", what)}
}

// LimitReached is the halt of a run that has used up one of its own limits.
func LimitReached(limit string) *Halt {
	return &Halt{Exit: ExitLimit, Reason: "the run reached its limit of " + limit}
}

// IterationCap is the halt of a run that may start no further iteration, or nil if it may.
// The iterations that have started are allowed to finish.
func (s *State) IterationCap() *Halt {
	limit := s.Run.Limits.RunIterations
	if limit == 0 || s.Budget.Iterations < limit {
		return nil
	}
	halt := LimitReached(fmt.Sprintf("%d iterations", limit))
	if limit == 1 {
		halt = LimitReached("1 iteration")
	}
	halt.Gentle = true
	return halt
}

// SpendingCap is the halt of a run that has used up its tokens or its credits, or nil. inPrompt says that a prompt is being answered.
// On a plan that bills by the prompt, that one is paid for already, and may finish.
func (s *State) SpendingCap(inPrompt bool) *Halt {
	limits := s.Run.Limits
	if limits.RunTokens > 0 && s.Budget.Tokens >= limits.RunTokens {
		return LimitReached(fmt.Sprintf("%d tokens (--max-run-tokens)", limits.RunTokens))
	}
	unit := s.Tokens.Bill().Unit
	mayFinish := inPrompt && unit == PremiumRequests && s.Budget.Billed == limits.Credits
	if limits.Credits > 0 && s.Budget.Billed >= limits.Credits && !mayFinish {
		return LimitReached(fmt.Sprintf("%v %ss (--max-credits)", limits.Credits, unit))
	}
	return nil
}

// Limits are the limits in force. Zero is no limit.
type Limits struct {
	Iterations       int           `json:"iterations"` // a task
	Tokens           int64         `json:"tokens"`     // a task
	RunIterations    int           `json:"runIterations,omitempty"`
	RunTokens        int64         `json:"runTokens,omitempty"`
	Credits          float64       `json:"credits,omitempty"` // or premium requests, for the whole run
	Timeout          time.Duration `json:"timeoutNs,omitempty"`
	IterationTimeout time.Duration `json:"iterationTimeoutNs,omitempty"`
	StallTimeout     time.Duration `json:"stallTimeoutNs,omitempty"`
	CheckTimeout     time.Duration `json:"checkTimeoutNs,omitempty"`
}

// LimitsChanged follows a change that the user made during the run.
type LimitsChanged struct {
	Limits Limits `json:"limits"`
}

// Type implements Body.
func (LimitsChanged) Type() string { return "limits_changed" }

func (b LimitsChanged) apply(s *State, _ Event) {
	s.Run.Limits = b.Limits
	s.Chosen.Iterations = b.Limits.Iterations
}
