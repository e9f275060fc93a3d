package event

import (
	"fmt"
	"slices"
)

// Amendment is a change that the user makes by hand to a task's verified work.
type Amendment struct {
	// What says what the user has done, as in "dropped a hunk of main.go".
	What string `json:"what"`
	// Before and After are the trees of the work.
	Before string `json:"before" scrub:"-"`
	After  string `json:"after" scrub:"-"`
	// IsDrop says that it only takes work out. If the checks then fail it is taken back, whereas an edit goes to the agent.
	IsDrop bool `json:"isDrop,omitempty"`
	// Undoes says that it takes the task's last amendment back.
	Undoes bool `json:"undoes,omitempty"`
}

// Reversed is the amendment that takes this one back.
func (a Amendment) Reversed() Amendment {
	return Amendment{What: a.What, Before: a.After, After: a.Before, Undoes: true}
}

// Amend changes the work of a task that waits for the user, or that has just landed. It is checked again, and shown again.
type Amend struct {
	Task      string
	Amendment Amendment
}

func (Amend) command() {}

// Amended says that a task's work has the user's change. The checks have yet to see it.
type Amended struct {
	Amendment Amendment `json:"amendment"`
	// Spent is what a task that is opened again for this had used of its budget.
	Spent Budget `json:"spent,omitzero"`
	// Saved is what the rollback that took its commit back has saved, or 0.
	Saved int `json:"saved,omitempty"`
}

// Type implements Body.
func (Amended) Type() string { return "amended" }

func (b Amended) apply(s *State, e Event) {
	// That rollback was only a means, so it is not the one that the user would mean to undo.
	s.Undoable = slices.DeleteFunc(s.Undoable, func(saved int) bool { return saved == b.Saved })
	s.updateTask(e, func(t *Task) {
		if b.Amendment.Undoes {
			t.Amendments = t.Amendments[:max(len(t.Amendments)-1, 0)]
			t.FreshAmendments = max(t.FreshAmendments-1, 0)
		} else {
			t.Amendments = append(t.Amendments, b.Amendment)
			t.FreshAmendments++
		}
		t.Proof = Proof{}
		if t.Status != Running {
			t.Status = Pending
			// The attempt goes on, so that its checkpoint and the guard's findings stay.
			t.Attempt = max(t.Attempt, 1)
			t.Budget = b.Spent
		}
	})
}

// LastAmendment is the user's latest change to the task, or nil if there is none that no agent has worked on since.
func (t *Task) LastAmendment() *Amendment {
	if t.FreshAmendments == 0 {
		return nil
	}
	return &t.Amendments[len(t.Amendments)-1]
}

// WorkOf is the number of the checkpoint with a task's present work, without Ralph's marks in the plan. It is 0 if there is none.
func (s *State) WorkOf(t *Task) int {
	for n := t.Latest; n > 0; n-- {
		if c := s.Checkpoint(n); c.Task == t.ID && c.HoldsUnfinishedWork() {
			return n
		}
	}
	return 0
}

// WhyNoAmendment says why the user cannot change a task's work by hand just now, or is "" if they can.
func (s *State) WhyNoAmendment(t *Task) string {
	landed := s.LandingOf(t.ID)
	hasLanded := t.Status == Done && landed != nil
	switch {
	case s.WorksInPlace() || hasLanded && s.WorkBefore(landed.N) == 0:
		return "This work was done in place, so change it in your checkout, or comment on it and reject it."
	case t.Phase == PhaseApproval:
		return ""
	case !hasLanded && t.Status != WaitsForYes:
		return "Only a task that waits for you, or has just landed, can be changed by hand."
	case s.Count(Running) > 0 || s.Working() || hasLanded && s.Count(WaitsForYes) > 0:
		return "Other tasks are at work or wait for you. Let them end, and pause the run."
	case hasLanded && s.Back(0).N != landed.N:
		return fmt.Sprintf("Other changes lie on top of task %d. Commit your own change on the branch instead.", t.Number)
	}
	return ""
}

// SourceFile is one file of a task's work.
type SourceFile struct {
	Task, Path, Text string
	// Work is the tree of all of that work.
	Work string
}

// Drop is a part of a task's diff that the user does not want.
type Drop struct {
	Scope Scope
	// File is the path in the work, and From the old one of a rename.
	File, From string
	// Blobs is the "index" line of the file's diff as the user saw it.
	Blobs string
	// Hunk is nil for the whole file.
	Hunk *Hunk
}

// Hunk is some lines of a file before a change, and those that stand for them after it.
type Hunk struct{ Old, New Lines }

// Lines are those of a file after the first From, and up to To.
type Lines struct{ From, To int }

// Deed tells the user what they have done, as in "you edited main.go".
func (a Amendment) Deed() string {
	if a.Undoes {
		return "undone: you " + a.What
	}
	return "you " + a.What
}

// WayBack is a sentence to put after a refusal, which says where the user finds what they have typed. It is "" if they typed nothing.
func (a Amendment) WayBack() string {
	if a.IsDrop || a.Undoes {
		return ""
	}
	return fmt.Sprintf(" `git diff %.12s %.12s` shows your edit.", a.Before, a.After)
}
