package event

import (
	"slices"
	"time"
)

// CheckpointKind is why a checkpoint was made.
type CheckpointKind string

// The kinds of checkpoint.
const (
	AtStart     CheckpointKind = "start"
	AtIteration CheckpointKind = "iteration"
	AtTask      CheckpointKind = "task"     // a finished task's commit
	AtEdits     CheckpointKind = "edits"    // the user's own edits or commits
	AtAside     CheckpointKind = "aside"    // a failed attempt's work has left the work tree
	AtSave      CheckpointKind = "saved"    // everything as it stood before a rollback
	AtSync      CheckpointKind = "sync"     // the commit that merges the base branch in
	AtTakeBack  CheckpointKind = "takeback" // one task's work has left the run, and later work has stayed
)

// Checkpoint is a moment that the run can go back to.
type Checkpoint struct {
	N         int            `json:"n"`
	Prev      int            `json:"prev,omitempty"` // the checkpoint that it follows from
	Kind      CheckpointKind `json:"kind" scrub:"-"`
	Commit    string         `json:"commit" scrub:"-"` // its tree is the work tree
	Subject   string         `json:"subject"`
	Time      time.Time      `json:"time"`
	Task      string         `json:"task,omitempty" scrub:"-"`
	Iteration int            `json:"iteration,omitempty"`

	Head     string            `json:"head" scrub:"-"`              // where the branch stood
	Tip      string            `json:"tip" scrub:"-"`               // the last verified commit, which the next task starts from
	Merged   string            `json:"merged,omitempty" scrub:"-"`  // the commit of the base branch that a sync has merged in
	Index    string            `json:"index,omitempty" scrub:"-"`   // a commit of what was staged, if anything
	Outside  map[string]string `json:"outside,omitempty" scrub:"-"` // plan files that git ignores, by the name of their private copy
	Worktree bool              `json:"worktree,omitempty"`          // a task's unfinished work in a workspace, beside the run's own line
	After    string            `json:"after,omitempty" scrub:"-"`   // with Worktree, the task whose work Head had before that had landed
	Ahead    bool              `json:"ahead,omitempty"`             // made without the user's checkout, which has yet to follow

	Added   int     `json:"added"`
	Removed int     `json:"removed"`
	Checks  Outcome `json:"checks,omitempty" scrub:"-"`
	Tokens  int64   `json:"tokens,omitempty"`
	Bill    Bill    `json:"bill,omitzero"`

	TakesBack int  `json:"takesBack,omitempty"` // with AtTakeBack, the checkpoint of the work that it takes out
	TakenBack bool `json:"takenBack,omitempty"` // a later checkpoint has taken its work out

	Verified bool `json:"verified,omitempty"` // the iteration's claim has passed its checks and its review

	Undone bool `json:"undone,omitempty"` // rolled back; it can be restored
	Folded bool `json:"folded,omitempty"` // a later checkpoint of the same iteration, such as its task's commit, stands for both
}

// Short is the commit's abbreviated name.
func (c *Checkpoint) Short() string { return c.Commit[:min(len(c.Commit), 7)] }

// Checkpoint finds a checkpoint by its number, or returns nil.
func (s *State) Checkpoint(n int) *Checkpoint {
	if n < 1 || n > len(s.Checkpoints) {
		return nil
	}
	return &s.Checkpoints[n-1]
}

// Back is the checkpoint so many steps before the current one, or nil if the run is not that long.
func (s *State) Back(steps int) *Checkpoint {
	for c := s.Checkpoint(s.Current); c != nil; c = s.Checkpoint(c.Prev) {
		// What a rollback saved is only the checkpoint before it plus unfinished edits, so it is no step of its own.
		if c.Folded || c.Kind == AtSave {
			continue
		}
		if steps == 0 {
			return c
		}
		steps--
	}
	return nil
}

// Checkpointed adds a checkpoint, which Place has numbered, to the timeline.
type Checkpointed struct {
	Checkpoint Checkpoint `json:"checkpoint"`
}

// Type implements Body.
func (Checkpointed) Type() string { return "checkpoint" }

// Place numbers a new checkpoint and links it into the timeline.
func (s *State) Place(c Checkpoint, now time.Time) Checkpoint {
	c.N = len(s.Checkpoints) + 1
	c.Prev = s.Current
	c.Time = now
	if c.Worktree {
		// It follows from where its worktree was filled, not from what has landed since.
		for p := s.Checkpoint(c.Prev); p != nil && p.Tip != c.Tip; p = s.Checkpoint(p.Prev) {
			c.Prev = p.Prev
		}
	}
	return c
}

func (b Checkpointed) apply(s *State, _ Event) {
	c := b.Checkpoint
	if c.Kind == AtTakeBack {
		s.takeBack(c)
	}
	if t := s.Task(c.Task); t != nil {
		last := s.Checkpoint(t.Latest)
		// Work that is moved on top of other work is saved before and after, and the later checkpoint stands for both.
		supersedes := c.Kind == AtTask || last != nil && last.Worktree && c.Worktree && !last.Verified
		if supersedes && last != nil && last.Iteration == c.Iteration {
			last.Folded = true
		}
		t.Latest = c.N
		t.Verified = c.Verified
		if c.HoldsUnfinishedWork() {
			t.EarlierWork = 0
		}
	}
	s.Checkpoints = append(s.Checkpoints, c)
	if !c.Worktree && c.Head != s.Head {
		// No check has run on the new commit yet. Results from the first release name no tree, and are kept until there are others.
		s.Checks = onlyOn(s.Checks, "")
	}
	if !c.Worktree {
		s.Current = c.N
		s.Head = c.Head
	}
	if !c.Worktree && !c.Ahead {
		s.Checkout = Checkout{Checkpoint: c.N, Head: c.Head, Files: c.Commit}
	}
}

// liveAt marks, by number, the checkpoints that lead to the given one.
func (s *State) liveAt(n int) []bool {
	live := make([]bool, len(s.Checkpoints)+1)
	for c := s.Checkpoint(n); c != nil; c = s.Checkpoint(c.Prev) {
		live[c.N] = true
	}
	// A checkpoint made in a worktree lies beside that path, and is live if the one that it follows from is.
	for i := range n {
		c := &s.Checkpoints[i]
		if c.Worktree && live[c.Prev] {
			live[c.N] = true
		}
	}
	return live
}

// Undoing lists the checkpoints that a rollback to n takes back, and those that it brings back.
func (s *State) Undoing(n int) (undone, restored []*Checkpoint) {
	live := s.liveAt(n)
	for i := range s.Checkpoints {
		switch c := &s.Checkpoints[i]; {
		case c.Folded || c.Kind == AtSave:
		case !c.Undone && !live[c.N]:
			undone = append(undone, c)
		case c.Undone && live[c.N]:
			restored = append(restored, c)
		}
	}
	return undone, restored
}

// BaseOf is the checkpoint with that number or, if that holds a task's unfinished work, the one that the work builds on.
func (s *State) BaseOf(n int) Checkpoint {
	c := s.Checkpoint(n)
	if c.Worktree && c.After == "" {
		base := slices.IndexFunc(s.Checkpoints, func(other Checkpoint) bool { return other.Commit == c.Head && !other.Worktree })
		c = &s.Checkpoints[max(base, 0)]
	}
	for c.HoldsUnfinishedWork() {
		// Work that started from a commit which has since left the run follows from no checkpoint, and counts from the first.
		c = s.Checkpoint(max(c.Prev, 1))
	}
	return *c
}

// WorkBase is the commit that the unfinished work in a checkpoint is measured from.
func (s *State) WorkBase(n int) string {
	if c := s.Checkpoint(n); c.After != "" {
		return c.Head
	}
	return s.BaseOf(n).Commit
}

// HoldsUnfinishedWork reports whether the checkpoint's tree has work of a task that has not landed.
func (c *Checkpoint) HoldsUnfinishedWork() bool {
	return c.Task != "" && c.Kind != AtTask && c.Kind != AtAside
}

// LastChange is the commit of the last checkpoint that changed the run's code. An attempt that was set aside changes none.
func (s *State) LastChange() string {
	c := s.Checkpoint(s.Current)
	for c.Kind == AtAside || c.HoldsUnfinishedWork() {
		c = s.Checkpoint(c.Prev)
	}
	return c.Commit
}
