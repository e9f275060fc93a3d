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
	s.Current = b.To
	s.Head = b.Head
	s.Checkpoint(b.To).Folded = false
	live := s.liveAt(b.To)
	for i := range s.Checkpoints {
		s.Checkpoints[i].Undone = !live[s.Checkpoints[i].N]
	}
	s.rewindTasks(live)
	s.rewindResults(b.To)
}

// rewindTasks gives each task the status that it had on the way to the current checkpoint.
func (s *State) rewindTasks(live []bool) {
	// A task is in the map if it has ever landed, and true if one of its commits is still there.
	landed := map[string]bool{}
	for i := range s.Checkpoints {
		c := &s.Checkpoints[i]
		if c.Kind == AtTask {
			landed[c.Task] = landed[c.Task] || !c.Undone
		}
	}
	for i := range s.Tasks {
		t := &s.Tasks[i]
		t.Verified = false
		stillLanded, everLanded := landed[t.ID]
		switch {
		case stillLanded:
			t.Status = Done
		case t.Status == Skipped, t.Status == Done && !everLanded:
			// The user or the plan gave it this status, so no checkpoint takes it back.
		case (t.Ending.Status == Failed || t.Ending.Status == Blocked) && live[t.Ending.At]:
			t.Status = t.Ending.Status
		default:
			t.reopen()
			t.Latest = 0
			t.Tries = nil
		}
	}
}

// Results are what was known of the run's tree at one checkpoint.
type Results struct {
	Checks []CheckFinished `json:"checks,omitempty"`
	Done   bool            `json:"done,omitempty"` // the run had ended there with exit 0
}

// rememberResults notes the present results for a rollback that comes back to the checkpoint.
func (s *State) rememberResults(n int) {
	if s.Results == nil {
		s.Results = map[int]Results{}
	}
	done := s.End != nil && s.End.Exit == ExitDone
	s.Results[n] = Results{Checks: slices.Clone(s.Checks), Done: done}
}

// rewindResults takes the checks' results back with the tree that they belong to. A rollback decides no verdict
// of its own: the run is done only at a checkpoint where it was done before. Elsewhere the checks have to run again.
func (s *State) rewindResults(n int) {
	known := s.Results[n]
	s.Checks = slices.Clone(known.Checks)
	switch {
	case s.End == nil, s.End.Exit == ExitInterrupted:
	case known.Done && s.Count(Done, Skipped) == len(s.Tasks):
		s.End = &RunEnded{Exit: ExitDone, Reason: ReasonDone}
	default:
		s.End = &RunEnded{Exit: ExitUnfinished, Reason: "rolled back"}
	}
}
