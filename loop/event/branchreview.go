package event

import "slices"

// Gap is something that a branch as a whole lacks, or gets wrong.
type Gap struct {
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
	// ForPerson says that it takes a decision, or eyes, that an agent does not have.
	ForPerson bool `json:"forPerson,omitempty"`
}

// BranchVerdict is a reviewer's answer on a whole branch.
type BranchVerdict struct {
	Pass  bool   `json:"pass"`
	Notes string `json:"notes,omitempty"`
	Gaps  []Gap  `json:"gaps,omitempty"`
}

// BranchReviewed reports the review of the run's whole branch. Its Gaps are those that are left to the user.
type BranchReviewed struct {
	BranchVerdict
	// At is the checkpoint that was reviewed.
	At int `json:"at"`
	// FollowUps are the tasks that the other gaps have become. They live in the run, not in the plan's file.
	FollowUps []TaskSpec `json:"followUps,omitempty"`
}

// Type implements Body.
func (BranchReviewed) Type() string { return "branch_reviewed" }

func (b BranchReviewed) apply(s *State, _ Event) {
	s.BranchReviews = append(slices.Clone(s.BranchReviews), b)
	for _, spec := range b.FollowUps {
		s.Tasks = append(s.Tasks, Task{TaskSpec: spec, Number: len(s.Tasks) + 1, Status: Pending})
	}
	s.index = nil
}

// BranchReview is the latest review of the whole branch that no rollback has taken back, or nil.
func (s *State) BranchReview() *BranchReviewed {
	for i, review := range slices.Backward(s.BranchReviews) {
		if !s.Checkpoint(review.At).Undone {
			return &s.BranchReviews[i]
		}
	}
	return nil
}

// reviewRolledBack is why a follow-up is skipped while the branch that called for it is rolled back.
const reviewRolledBack = "the review that asked for it was rolled back"

// rewindFollowUps has each follow-up task wait on the checkpoint that was reviewed.
func (s *State) rewindFollowUps(live []bool) {
	for i := range s.Tasks {
		switch t := &s.Tasks[i]; {
		case t.FollowUpAt == 0:
		case !live[t.FollowUpAt]:
			t.Status = Skipped
			t.Ending = Ending{TaskEnded: TaskEnded{Status: Skipped, Reason: reviewRolledBack}}
		case t.Status == Skipped && t.Ending.Reason == reviewRolledBack:
			t.reopen()
		}
	}
}
