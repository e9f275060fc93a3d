package event

import (
	"slices"
	"strings"
)

// Checkout is how far the user's checkout has followed the run.
type Checkout struct {
	// Checkpoint is the last one that it was at.
	Checkpoint int `json:"checkpoint"`
	// Head is where the run's branch was last seen or put.
	Head string `json:"head" scrub:"-"`
	// Files is a commit that has the plan's files as they were last seen or put there, and with --no-commit all files.
	Files string `json:"files" scrub:"-"`
	// Obstacle says why it is behind the run. It is "" if it is not.
	Obstacle string `json:"obstacle,omitempty"`
}

// Advice says how to get past the obstacle. Only an edit can be committed or stashed.
func (c Checkout) Advice() string {
	if strings.HasPrefix(c.Obstacle, "your edit ") {
		return "commit or stash that, then run again"
	}
	return "run again once that has changed"
}

// Followed says where the user's checkout stands, after Ralph has looked at it or moved it.
type Followed struct {
	Checkout Checkout `json:"checkout"`
}

// Type implements Body.
func (Followed) Type() string { return "followed" }

func (b Followed) apply(s *State, _ Event) { s.Checkout = b.Checkout }

// Home is where the user's checkout stayed when the run began without it.
type Home struct {
	Branch string `json:"branch" scrub:"-"`
	// Files is a commit that has the plan's files as they were last seen there.
	Files string `json:"files" scrub:"-"`
}

// HomeSeen says that the run has taken in the plan as the user has it on their own branch.
type HomeSeen struct {
	Home Home `json:"home"`
}

// Type implements Body.
func (HomeSeen) Type() string { return "home_seen" }

func (b HomeSeen) apply(s *State, _ Event) { s.Home = b.Home }

// Diverged says that the user has moved the run's branch while it was behind the run. Their commits stay, so the
// run goes back to where the branch was. Each task that had landed since keeps its verified work, and lands again on top.
type Diverged struct{}

// Type implements Body.
func (Diverged) Type() string { return "diverged" }

func (Diverged) apply(s *State, _ Event) {
	s.moveTo(s.Checkout.Checkpoint, s.Checkout.Head)
	s.Checks = nil
	for id, stillLanded := range s.landedTasks() {
		t := s.Task(id)
		switch {
		case t == nil, t.Status == Running:
		case stillLanded:
			t.Status = Done
		case t.Status == Done:
			t.reopen()
			t.StaleMark = true
			t.Latest = s.WorkBefore(t.Latest)
			t.Verified = t.Latest > 0
		}
	}
}

// WorkBefore is the number of the workspace's checkpoint that a task's commit was made from, or 0 if there is none.
func (s *State) WorkBefore(landed int) int {
	commit := s.Checkpoint(landed)
	if commit == nil || commit.Kind != AtTask {
		return 0
	}
	for n := landed - 1; n > 0; n-- {
		if c := s.Checkpoint(n); c.Task == commit.Task {
			if !c.Worktree {
				break
			}
			return n
		}
	}
	return 0
}

// FellBack says that the project does not work in a workspace, so that the run works in the user's checkout from now on.
type FellBack struct {
	Reason string `json:"reason"`
}

// Type implements Body.
func (FellBack) Type() string { return "fell_back" }

func (FellBack) apply(s *State, _ Event) {
	s.Run.Isolated = false
	s.NeedsCheckout = true
	// A task that had started beside the checks brings its work along.
	for i := range s.Tasks {
		t := &s.Tasks[i]
		if latest := s.Checkpoint(t.Latest); t.Status == Pending && latest != nil && latest.Worktree {
			t.EarlierWork = t.Latest
			t.Latest = 0
		}
	}
}

// WorksInPlace reports whether the user's checkout is the run's work tree just now: because the run
// has no workspaces, or because a task has left unfinished work there when it had none.
func (s *State) WorksInPlace() bool {
	unfinished, _ := s.Unfinished()
	return !s.Run.Isolated || unfinished != ""
}

// DeletionsAllowed is the user's yes to the deletions that a task waits for.
type DeletionsAllowed struct {
	Paths []string `json:"paths" scrub:"-"`
}

// Type implements Body.
func (DeletionsAllowed) Type() string { return "deletions_allowed" }

func (b DeletionsAllowed) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		t.MayDelete = slices.Concat(t.MayDelete, b.Paths)
		t.Status = Pending
	})
}

// AwaitsEarlierTasks reports whether a task may not land yet, because tasks that came before it have to land again.
func (s *State) AwaitsEarlierTasks(id string) bool {
	t := s.Task(id)
	isDue := func(other Task) bool {
		isEarlier := other.GoesBefore(t) && s.Run.Parallel == 1 || slices.Contains(t.DependsOn, other.ID)
		return isEarlier && other.Verified && (other.Status == Pending || other.Status == Running)
	}
	return slices.ContainsFunc(s.Tasks, isDue)
}
