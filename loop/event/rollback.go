package event

import (
	"slices"
)

// RolledBack says that code, plan and PROGRESS.md are at another checkpoint.
type RolledBack struct {
	To    int    `json:"to"`
	Saved int    `json:"saved"`          // the checkpoint that holds what was there before
	Head  string `json:"head" scrub:"-"` // a new commit if the old ones had been pushed
	Undo  bool   `json:"undo,omitempty"`
	// Ahead says that the user's checkout has yet to follow.
	Ahead bool `json:"ahead,omitempty"`
}

// Type implements Body.
func (RolledBack) Type() string { return "rolled_back" }

func (b RolledBack) apply(s *State, _ Event) {
	if b.Undo {
		s.Undoable = s.Undoable[:max(len(s.Undoable)-1, 0)]
	} else {
		s.Undoable = append(s.Undoable, b.Saved)
	}
	s.rememberResults(b.Saved)
	s.rememberUnfinishedWork(b.Saved)
	s.Checkpoint(b.To).Folded = false
	live := s.moveTo(b.To, b.Head)
	if !b.Ahead {
		s.Checkout = Checkout{Checkpoint: b.To, Head: b.Head, Files: s.Checkpoint(b.To).Commit}
	}
	s.rewindTasks(live)
	s.rewindFollowUps(live)
	s.rewindResults(b.To, RollbackReason(b.Undo))
}

// RollbackReason is why a run waits, or is unfinished, after a rollback or after its undoing.
func RollbackReason(undo bool) string {
	if undo {
		return "rollback undone"
	}
	return "rolled back"
}

// moveTo makes a checkpoint the current one, and returns which checkpoints lead to it.
func (s *State) moveTo(n int, head string) (live []bool) {
	s.Current = n
	s.Head = head
	live = s.liveAt(n)
	for i := range s.Checkpoints {
		s.Checkpoints[i].Undone = !live[s.Checkpoints[i].N]
	}
	s.markTakenBack()
	return live
}

// landedTasks has each task that has ever landed, and is true for those whose commit is still there.
func (s *State) landedTasks() map[string]bool {
	landed := map[string]bool{}
	for i := range s.Checkpoints {
		c := &s.Checkpoints[i]
		if c.Kind == AtTask {
			landed[c.Task] = landed[c.Task] || c.IsStandingTask()
		}
	}
	return landed
}

// rewindTasks gives each task the status that it had on the way to the current checkpoint.
func (s *State) rewindTasks(live []bool) {
	landed := s.landedTasks()
	unfinished := s.Results[s.Current].Unfinished
	for i := range s.Tasks {
		t := &s.Tasks[i]
		t.Verified = false
		stillLanded, everLanded := landed[t.ID]
		switch {
		case stillLanded:
			t.Status = Done
			t.Latest = s.LandingOf(t.ID).N
		case t.Status == Skipped, t.Status == Done && !everLanded:
			// The user or the plan gave it this status, so no checkpoint takes it back.
		case (t.Ending.Status == Failed || t.Ending.Status == Blocked) && live[t.Ending.At]:
			t.Status = t.Ending.Status
		default:
			t.reopen()
			t.Latest = unfinished[t.ID].Latest
			t.Verified = unfinished[t.ID].Verified
			t.Tries = nil
		}
	}
}

// Results are what was known of the run's tree at one checkpoint.
type Results struct {
	Checks []CheckFinished `json:"checks,omitempty"`
	Done   bool            `json:"done,omitempty"` // the run had ended there with exit 0
	// Unfinished is the work that open tasks had in their workspaces, by task.
	Unfinished map[string]UnfinishedWork `json:"unfinished,omitempty"`
}

// UnfinishedWork is a task's Latest and Verified.
type UnfinishedWork struct {
	Latest   int  `json:"latest"`
	Verified bool `json:"verified,omitempty"`
}

// rememberResults notes the present results for a rollback that comes back to the checkpoint.
func (s *State) rememberResults(n int) {
	if s.Results == nil {
		s.Results = map[int]Results{}
	}
	done := s.End != nil && s.End.Exit == ExitDone
	s.Results[n] = Results{Checks: slices.Clone(s.Checks), Done: done}
}

// rememberUnfinishedWork notes where each task had got to in its workspace, for an undo.
func (s *State) rememberUnfinishedWork(n int) {
	results := s.Results[n]
	results.Unfinished = map[string]UnfinishedWork{}
	for i := range s.Tasks {
		t := &s.Tasks[i]
		if latest := s.Checkpoint(t.Latest); latest != nil && latest.Worktree {
			results.Unfinished[t.ID] = UnfinishedWork{Latest: t.Latest, Verified: t.Verified}
		}
	}
	s.Results[n] = results
}

// rewindResults takes the checks' results back with the tree that they belong to. A rollback decides no verdict
// of its own: the run is done only at a checkpoint where it was done before. Elsewhere the checks have to run again.
func (s *State) rewindResults(n int, reason string) {
	known := s.Results[n]
	s.Checks = slices.Clone(known.Checks)
	switch {
	case s.End == nil, s.End.Exit == ExitInterrupted:
	case known.Done && s.Count(Done, Skipped) == len(s.Tasks):
		s.End = new(s.EndingWhenDone())
	default:
		s.End = &RunEnded{Exit: ExitUnfinished, Reason: reason}
	}
}
