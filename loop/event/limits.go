package event

import "fmt"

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
