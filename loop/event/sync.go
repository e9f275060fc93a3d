package event

import (
	"slices"
)

// Sync merges the tip of the base branch into the run's branch. The run has to be paused or ended. SyncEnded follows.
type Sync struct{}

func (Sync) command() {}

// SyncEnded closes a sync, whether it has landed or not.
type SyncEnded struct {
	// Failure says why nothing has landed. It is "" if the run has all of its base branch now.
	Failure string `json:"failure,omitempty"`
	// Checks are the results on the tree that the run is left with. Those on a merge that has not landed are not the branch's.
	Checks []CheckFinished `json:"checks,omitempty"`
}

// Type implements Body.
func (SyncEnded) Type() string { return "sync_ended" }

func (b SyncEnded) apply(s *State, _ Event) { s.Checks = slices.Clone(b.Checks) }

// LastSync is the latest sync that no rollback has taken back, or nil.
func (s *State) LastSync() *Checkpoint {
	for i := range slices.Backward(s.Checkpoints) {
		if c := &s.Checkpoints[i]; c.Kind == AtSync && !c.Undone {
			return c
		}
	}
	return nil
}

// BuildsOn is the commit of the base branch that the run's own work is measured from.
func (s *State) BuildsOn() string {
	if last := s.LastSync(); last != nil {
		return last.Merged
	}
	return s.Run.Base
}

// IsDoneAt reports whether the run is done, and its verdict is about that very commit.
func (s *State) IsDoneAt(commit string) bool {
	if s.End == nil || s.End.Exit != ExitDone || s.Head != commit || s.Count(Done, Skipped) < len(s.Tasks) {
		return false
	}
	// A screen that is still open takes in the user's commits, and the run's ending stays as it was.
	for n, results := range s.Results {
		if c := s.Checkpoint(n); results.Done && c != nil && c.Kind != AtSave && c.Head == commit {
			return true
		}
	}
	return false
}
