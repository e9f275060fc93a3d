package schedule

import (
	"slices"

	"ralph/loop/event"
)

// While a claim is verified its agent has nothing to do, so the next task starts. If that task needs the claimed work,
// it is a follower: it starts on the tree of the claim, whose task is its leader. A follower reads and edits,
// and gets its turn for all else once the leader has landed. If the leader does not land, the follower is set back.

// refutationsToStop is how many claims have to fail, with no task landing at its first between them, for looking ahead to stop.
const refutationsToStop = 2

// ClaimStands says that a task's claim is being verified.
type ClaimStands struct {
	Task string
	// Tree is what a follower would start on, or "" if there can be none. It holds while the run is at the checkpoint At.
	Tree string
	At   int
}

// ClaimFalls says that a task's agent is at work again.
type ClaimFalls struct {
	Task string
	// IsRefuted is false if the agent has only been given advice.
	IsRefuted bool
}

// BaselineIsSlow says that the checks before the tasks take a while, and that none has failed so far.
type BaselineIsSlow struct{}

func (ClaimStands) input()    {}
func (ClaimFalls) input()     {}
func (BaselineIsSlow) input() {}

// turnCondition is what a task that has started ahead waits for. The zero value is nothing.
type turnCondition struct {
	baseline bool
	leader   string
	// attempt is the leader's. A later one starts afresh, so it has none of the work that the follower builds on.
	attempt int
}

func (s *step) updateStarted(id string, change func(*startedTask)) {
	if started, isAtWork := s.state.tasks[id]; isAtWork {
		change(&started)
		s.state.tasks[id] = started
	}
}

func (s *step) claimFalls(claim ClaimFalls) {
	if claim.IsRefuted {
		s.state.refutations++
	}
	s.updateStarted(claim.Task, func(started *startedTask) {
		started.claim = ClaimStands{}
		started.wasRefuted = started.wasRefuted || claim.IsRefuted
	})
}

// LooksAhead reports whether the scheduler has any use for ClaimStands.
func (s State) LooksAhead() bool { return s.policy.LookAhead && !s.policy.PauseBetweenTasks }

// mayLookAhead is false whenever the run could wait for the user, or end, before the next task.
func (s *step) mayLookAhead() bool {
	state := &s.state
	isGoingOn := state.hold == nil && state.halt == nil && !state.ended && !state.stopping && !s.run.Pausing && len(state.queue) == 0
	return state.LooksAhead() && isGoingOn && state.rejected == "" && !s.run.WorksInPlace()
}

// startBesideBaseline starts the first tasks while the checks before them run.
func (s *step) startBesideBaseline() {
	if !s.state.baselineIsSlow || !s.mayLookAhead() || !s.hasRoom() || s.run.IterationCap() != nil {
		return
	}
	if next := nextTask(s.run, s.state.focus, s.isAtWork, len(s.state.tasks) > 0); next != "" {
		s.startAhead(StartTask{Task: next}, turnCondition{baseline: true})
	}
}

// lookAhead starts a task in the place of one whose claim is being verified. ready is the next that needs no task at work, or "".
func (s *step) lookAhead(ready string) {
	claims := s.standingClaims()
	atWork := len(s.state.tasks)
	workers := s.state.policy.Parallel
	hasIdleWorker := atWork-len(claims) < workers && atWork < 2*workers
	if len(claims) == 0 || !hasIdleWorker || !s.mayLookAhead() || s.state.refutations >= refutationsToStop {
		return
	}
	if slices.ContainsFunc(claims, s.isNearALimit) {
		return
	}
	if ready != "" && workers > 1 {
		s.startTask(ready, false)
		return
	}
	for _, claim := range claims {
		next := s.nextAfter(claim.Task, "")
		if next != "" && claim.Tree != "" && claim.At == s.run.Current && !s.hasOwnCheckpoint(next) {
			s.startAhead(StartTask{Task: next, After: claim.Task, Tree: claim.Tree}, turnCondition{leader: claim.Task, attempt: s.run.Task(claim.Task).Attempt})
			return
		}
	}
}

func (s *step) standingClaims() (claims []ClaimStands) {
	for _, id := range s.tasksAtWork() {
		if claim := s.state.tasks[id].claim; claim.Task != "" && s.run.Task(id) != nil {
			claims = append(claims, claim)
		}
	}
	return claims
}

// isNearALimit reports whether the run is so near a limit that another task could use up what it takes to finish the claimed one.
func (s *step) isNearALimit(claim ClaimStands) bool {
	const reserve = 3 // times what the claimed task has used so far
	limits := s.run.Run.Limits
	spent := s.run.Budget
	t := s.run.Task(claim.Task)
	return limits.RunIterations > 0 && spent.Iterations+reserve*t.Budget.Iterations > limits.RunIterations ||
		limits.RunTokens > 0 && spent.Tokens+reserve*t.Budget.Tokens > limits.RunTokens ||
		limits.Credits > 0 && spent.Billed+reserve*t.Tokens.Bill().Amount > limits.Credits
}

// nextAfter is the task that would start if one had landed and another, which may be "", had not started.
func (s *step) nextAfter(landed, unstarted string) string {
	foreseen := *s.run
	foreseen.Tasks = slices.Clone(s.run.Tasks)
	if t := foreseen.Task(landed); t != nil {
		t.Status = event.Done
	}
	if t := foreseen.Task(unstarted); t != nil && t.Status == event.Running {
		t.Status = event.Pending
	}
	isAtWork := func(id string) bool { return s.isAtWork(id) && id != landed && id != unstarted }
	return nextTask(&foreseen, s.state.focus, isAtWork, slices.ContainsFunc(s.tasksAtWork(), isAtWork))
}

// hasOwnCheckpoint reports whether a task would go on from a checkpoint of its own, and so cannot start on a claim.
func (s *step) hasOwnCheckpoint(id string) bool {
	t := s.run.Task(id)
	latest := s.run.Checkpoint(t.Latest)
	return t.EarlierWork > 0 || latest != nil && latest.HoldsUnfinishedWork()
}

func (s *step) startAhead(start StartTask, waitsFor turnCondition) {
	start.IsAhead = true
	s.state.tasks[start.Task] = startedTask{waitsFor: waitsFor}
	s.state.concluded = false
	s.do(start)
}

// giveTurns gives each task that has started ahead its turn, or sets it back, once what it waits for is decided.
func (s *step) giveTurns() {
	for _, id := range s.tasksAtWork() {
		waitsFor := s.state.tasks[id].waitsFor
		if waitsFor == (turnCondition{}) || s.isUndecided(waitsFor) {
			continue
		}
		s.updateStarted(id, func(started *startedTask) { started.waitsFor = turnCondition{} })
		if s.getsItsTurn(id, waitsFor) {
			s.do(GiveTurn{Task: id})
		} else {
			s.do(CancelTask{Task: id, Cause: event.ErrSetBack})
		}
	}
}

func (s *step) isUndecided(waitsFor turnCondition) bool {
	if waitsFor.baseline {
		return s.state.job != nil
	}
	leader := s.run.Task(waitsFor.leader)
	return s.isAtWork(waitsFor.leader) && leader != nil && leader.Attempt == waitsFor.attempt
}

// getsItsTurn reports whether the run would start the task now, if it had not started it already.
func (s *step) getsItsTurn(id string, waitsFor turnCondition) bool {
	if !s.mayLookAhead() {
		return false
	}
	// The user may have ticked or dropped it in the plan meanwhile.
	if t := s.run.Task(id); t == nil || t.Status == event.Done || t.Status == event.Skipped {
		return false
	}
	leader := s.run.Task(waitsFor.leader)
	if !waitsFor.baseline && (leader == nil || leader.Status != event.Done) {
		return false
	}
	// The user may have put another task first meanwhile. Among several workers that is no reason to stop this one.
	return s.state.policy.Parallel > 1 || s.nextAfter(waitsFor.leader, id) == id
}
