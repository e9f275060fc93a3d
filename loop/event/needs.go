package event

import "strings"

// NeedKind is what a person is needed for.
type NeedKind string

// The kinds, the most pressing first.
const (
	NeedsAnswer    NeedKind = "question"
	NeedsApproval  NeedKind = "approval"
	NeedsYes       NeedKind = "deletion"
	NeedsRetry     NeedKind = "failure"
	NeedsJudgement NeedKind = "criteria"
)

// Need is one thing that only a person can settle.
type Need struct {
	Kind NeedKind
	// Task is nil if it is about the run as a whole.
	Task   *Task
	Reason string
	// Question is set for NeedsAnswer.
	Question *Question
}

// Needs lists all that waits for a person, the most pressing first.
func (s *State) Needs() []Need {
	var needs []Need
	for i := range s.Questions {
		q := &s.Questions[i]
		needs = append(needs, Need{Kind: NeedsAnswer, Task: s.Task(q.About), Reason: q.Title, Question: q})
	}
	if s.Hold != nil {
		needs = append(needs, Need{Kind: NeedsApproval, Task: s.Task(s.Hold.Finished), Reason: s.Hold.Reason})
	}
	byKind := map[NeedKind][]Need{}
	for i := range s.Tasks {
		if need := s.Tasks[i].need(); need.Kind != "" {
			byKind[need.Kind] = append(byKind[need.Kind], need)
		}
	}
	for _, kind := range []NeedKind{NeedsApproval, NeedsYes, NeedsRetry, NeedsJudgement} {
		needs = append(needs, byKind[kind]...)
	}
	return needs
}

// need has no kind if the task needs nobody.
func (t *Task) need() Need {
	switch {
	case t.Phase == PhaseApproval:
		return Need{Kind: NeedsApproval, Task: t, Reason: "it is verified, and lands when you approve"}
	case t.Status == WaitsForYes:
		return Need{Kind: NeedsYes, Task: t, Reason: t.Ending.Reason}
	case t.Status == Failed:
		return Need{Kind: NeedsRetry, Task: t, Reason: t.Ending.Reason}
	case t.Status == Done && len(t.ForPerson()) > 0:
		return Need{Kind: NeedsJudgement, Task: t, Reason: strings.Join(t.ForPerson(), " · ")}
	}
	return Need{}
}

// HoldsUp reports whether work waits for the need. Criteria to judge are of a task that has landed.
func (n Need) HoldsUp() bool { return n.Kind != NeedsJudgement }
