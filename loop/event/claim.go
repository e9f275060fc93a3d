package event

import (
	"slices"
	"time"
)

// Claimed is the agent saying that the task is done. Ralph has yet to decide.
type Claimed struct {
	Summary   string   `json:"summary"`
	Learnings []string `json:"learnings,omitempty"` // facts about the project, for later tasks
	Replies   []Reply  `json:"replies,omitempty"`   // to the user's comments
}

// Type implements Body.
func (Claimed) Type() string { return "claimed" }

func (b Claimed) apply(s *State, e Event) {
	s.updateTask(e, func(t *Task) {
		t.Summary = b.Summary
		t.Learnings = slices.Concat(t.Learnings, b.Learnings)
		t.Checks = nil
		t.Proof = Proof{}
		t.FreshAmendments = 0
		for _, reply := range b.Replies {
			if comment := t.Comment(reply.Comment); comment != nil {
				comment.Reply = reply.Text
			}
		}
	})
}

// Outcome is what a check gave.
type Outcome string

// The outcomes. A flaky check passed this time, and failed on the same tree before.
const (
	CheckPassed Outcome = "passed"
	CheckFailed Outcome = "failed"
	CheckFlaky  Outcome = "flaky"
	// CheckRedBefore is never a result's own outcome. It stands for a failure that is not the task's doing.
	CheckRedBefore Outcome = "red before the run"
)

// CheckFinished is a check's result. Without a task it is from the run's start or end.
type CheckFinished struct {
	Name     string        `json:"name" scrub:"-"`
	Outcome  Outcome       `json:"outcome" scrub:"-"`
	Output   string        `json:"output,omitempty"` // of a failure, trimmed to what matters
	Took     time.Duration `json:"tookNs"`
	Reused   bool          `json:"reused,omitempty"`   // it had passed on this very tree
	Baseline bool          `json:"baseline,omitempty"` // from before the first task
	// Tree is what the check ran on. The first release did not record it.
	Tree string `json:"tree,omitempty" scrub:"-"`
	// RedBefore says that it failed before the run too, and is not known to be worse now.
	RedBefore bool `json:"redBefore,omitempty"`
	// CutShort says that the user stopped it. It has failed, but that says nothing about the code.
	CutShort bool `json:"cutShort,omitempty"`
	TestReport
}

// TestReport is what the output of a check that has failed says about its tests.
type TestReport struct {
	FailedTests  []string `json:"failedTests,omitempty"`
	DoesNotBuild bool     `json:"doesNotBuild,omitempty"`
}

// Shown is the outcome as people are told it.
func (b CheckFinished) Shown() Outcome {
	if !b.OK() && !b.CutShort && (b.RedBefore || b.Baseline) {
		return CheckRedBefore
	}
	return b.Outcome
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

// noteCheck records a result for the run's branch, and keeps what failed in a check that was red from the start.
func (s *State) noteCheck(c CheckFinished) {
	s.Checks = withResult(s.Checks, c)
	if c.CutShort {
		return
	}
	if c.OK() {
		delete(s.Red, c.Name)
		delete(s.RedTests, c.Name)
		return
	}
	if c.Baseline {
		s.Red = with(s.Red, c.Name, c.Output)
	}
	// A test that one task has mended is not free for the next to break.
	if c.Baseline || c.RedBefore && len(c.FailedTests) > 0 {
		s.RedTests = with(s.RedTests, c.Name, c.TestReport)
	}
}

// with sets a key in a map that may be nil.
func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}

// onlyOn drops the results that are about another tree.
func onlyOn(results []CheckFinished, tree string) []CheckFinished {
	return slices.DeleteFunc(results, func(r CheckFinished) bool { return r.Tree != tree })
}

// withResult replaces the earlier result of the same check, or adds the first. All results in the list are about one tree.
func withResult(results []CheckFinished, c CheckFinished) []CheckFinished {
	if c.Tree != "" {
		results = onlyOn(results, c.Tree)
	}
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
	// NotJudged is what Ralph puts for a criterion that the reviewer has passed over.
	NotJudged Result = "not judged"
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
