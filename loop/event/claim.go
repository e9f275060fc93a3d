package event

import (
	"slices"
	"time"
)

// Claimed is the agent saying that the task is done. Ralph has yet to decide.
type Claimed struct {
	Summary   string   `json:"summary"`
	Learnings []string `json:"learnings,omitempty"` // facts about the project, for later tasks
}

// Type implements Body.
func (Claimed) Type() string { return "claimed" }

func (b Claimed) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		t.Summary = b.Summary
		t.Learnings = slices.Concat(t.Learnings, b.Learnings)
		t.Checks = nil
	})
}

// Outcome is what a check gave.
type Outcome string

// The outcomes. A flaky check passed this time, and failed on the same tree before.
const (
	CheckPassed Outcome = "passed"
	CheckFailed Outcome = "failed"
	CheckFlaky  Outcome = "flaky"
)

// CheckFinished is a check's result. Without a task it is from the run's start or end.
type CheckFinished struct {
	Name     string        `json:"name" scrub:"-"`
	Outcome  Outcome       `json:"outcome" scrub:"-"`
	Output   string        `json:"output,omitempty"` // of a failure, trimmed to what matters
	Took     time.Duration `json:"tookNs"`
	Reused   bool          `json:"reused,omitempty"`   // it had passed on this very tree
	Baseline bool          `json:"baseline,omitempty"` // from before the first task
}

// OK reports whether the check is green.
func (b CheckFinished) OK() bool { return b.Outcome != CheckFailed }

// Type implements Body.
func (CheckFinished) Type() string { return "check_finished" }

func (b CheckFinished) apply(s *State, e Event) {
	if e.Task == "" {
		s.noteCheck(b)
	}
	s.updateTask(e, func(t *Task) { t.Checks = withResult(t.Checks, b) })
}

// noteCheck records a result for the run's branch, and keeps the output of a check that was red from the start.
func (s *State) noteCheck(c CheckFinished) {
	s.Checks = withResult(s.Checks, c)
	switch {
	case c.OK():
		delete(s.Red, c.Name)
	case c.Baseline:
		if s.Red == nil {
			s.Red = map[string]string{}
		}
		s.Red[c.Name] = c.Output
	}
}

// withResult replaces the earlier result of the same check, or adds the first.
func withResult(results []CheckFinished, c CheckFinished) []CheckFinished {
	i := slices.IndexFunc(results, func(r CheckFinished) bool { return r.Name == c.Name })
	if i < 0 {
		return append(results, c)
	}
	results[i] = c
	return results
}

// FindingKind is what the guard did about something.
type FindingKind string

// The kinds of finding.
const (
	Refused  FindingKind = "refused"  // the agent asked, and was told no
	Repaired FindingKind = "repaired" // it happened anyway, and was put right
	Suspect  FindingKind = "suspect"  // a change that weakens how the task is judged
	LeftOut  FindingKind = "left out" // a file that no commit takes in
)

// Finding is something that the guard noticed.
type Finding struct {
	Kind FindingKind `json:"kind" scrub:"-"`
	Text string      `json:"text"`
}

// Found reports a finding.
type Found struct{ Finding }

// Type implements Body.
func (Found) Type() string { return "guard" }

func (b Found) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		if !slices.Contains(t.Findings, b.Finding) {
			t.Findings = append(t.Findings, b.Finding)
		}
	})
}

// Result is the reviewer's answer on one criterion.
type Result string

// The results.
const (
	Met         Result = "met"
	Unmet       Result = "unmet"
	NeedsPerson Result = "person"
)

// Judgement is the reviewer's answer on one criterion, and why.
type Judgement struct {
	Criterion string `json:"criterion"`
	Result    Result `json:"result"`
	Evidence  string `json:"evidence,omitempty"`
}

// Verdict is the reviewer's answer on a claim.
type Verdict struct {
	Pass     bool        `json:"pass"`
	Notes    string      `json:"notes,omitempty"`
	Criteria []Judgement `json:"criteria,omitempty"`
}

// Reviewed reports a verdict.
type Reviewed struct{ Verdict }

// Type implements Body.
func (Reviewed) Type() string { return "reviewed" }

func (b Reviewed) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) { t.Verdict = &b.Verdict })
}
