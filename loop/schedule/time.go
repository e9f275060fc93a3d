package schedule

import (
	"time"

	"ralph/loop/event"
)

// timeUsed is how much of its time limit the run has used. It is false while no such limit is being counted against.
func timeUsed(state State, run *event.State, now time.Time) (used, limit time.Duration, counting bool) {
	limit = run.Run.Limits.Timeout
	stoppingAnyway := state.ended || state.halt != nil && !state.halt.Gentle
	used = run.Budget.Time + run.Elapsed(now) - run.Worked
	return used, limit, limit > 0 && run.Working() && !stoppingAnyway
}

// watchTime warns when the run's time is nearly up, and ends the run when it is.
func (s *step) watchTime() {
	used, limit, counting := timeUsed(s.state, s.run, s.now)
	switch {
	case !counting:
	case used >= limit:
		s.haltRun(event.LimitReached(limit.String() + " (--timeout)"))
	case event.NearLimit(int64(used), int64(limit)) && !s.state.timeWarned:
		s.state.timeWarned = true
		s.record("", event.NearLimitNotice("run's time"))
	}
}

// NextAlarm says how soon Advance has to be given again if nothing else happens. It is false if there is no such time.
func NextAlarm(state State, run *event.State, now time.Time) (time.Duration, bool) {
	used, limit, counting := timeUsed(state, run, now)
	if warning := limit - limit/5; used < warning {
		return warning - used, counting
	}
	return limit - used, counting
}
