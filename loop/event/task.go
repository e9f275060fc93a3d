package event

import (
	"slices"
	"time"
)

// Status is where a task stands.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Running Status = "running"
	Done    Status = "done"
	Failed  Status = "failed"
	Blocked Status = "blocked"
	Skipped Status = "skipped"
	// WaitsForYes is a task whose verified work deletes files that it was not told to. It lands once the user agrees.
	WaitsForYes Status = "waiting"
)

// Phase is what a running task is at.
type Phase string

// The phases.
const (
	PhaseWorking   Phase = "working"
	PhaseProving   Phase = "proving"
	PhaseChecking  Phase = "checking"
	PhaseReviewing Phase = "reviewing"
	PhaseApproval  Phase = "approval" // verified in a worktree; lands when the user approves
	PhaseQueued    Phase = "queued"   // waits for its turn: to land, or to go on if it has started ahead
	PhaseLanding   Phase = "landing"
)

// TaskSpec is what the plan says about a task.
type TaskSpec struct {
	ID        string   `json:"id" scrub:"-"`
	Title     string   `json:"title"`
	Body      string   `json:"body,omitempty"`
	Criteria  []string `json:"criteria,omitempty"`
	DependsOn []string `json:"dependsOn,omitempty" scrub:"-"`
	Wave      int      `json:"wave,omitempty"`
	Rank      int      `json:"rank,omitempty"`   // of the tasks of one wave that may start, the lowest goes first
	Marked    bool     `json:"marked,omitempty"` // the plan had it as done when it was read
	Dropped   bool     `json:"dropped,omitempty"`
	Optional  bool     `json:"optional,omitempty"`
	Gates     []string `json:"gates,omitempty" scrub:"-"` // the checks that are this task's own

	StepOf   string `json:"stepOf,omitempty" scrub:"-"` // the task that it was split from
	Vanished bool   `json:"vanished,omitempty"`         // it left the plan during an iteration, and the user has not confirmed that
	Edited   string `json:"edited,omitempty" scrub:"-"` // the digest of a text that it got while it ran, which is not what it is judged by
	// FollowUpAt is the checkpoint whose review has asked for the task, or 0 for a task of the plan.
	FollowUpAt int `json:"followUpAt,omitempty"`
	// StaleMark says that the task has to land again, and that the plan may still have the mark of its first landing.
	StaleMark bool `json:"staleMark,omitempty"`
}

// UsersWords is the task's text if the user has written it or agreed to it, so that a file which it names is the task's to change or delete.
func (t *TaskSpec) UsersWords() string {
	if t.FollowUpAt > 0 {
		return ""
	}
	return t.Title + "\n" + t.Body
}

// IsInPlan is false for a task that only the run knows of.
func (t *TaskSpec) IsInPlan() bool { return t.StepOf == "" && t.FollowUpAt == 0 }

// Task is a task with all that the run has learned about it.
type Task struct {
	TaskSpec
	Number int    `json:"number"`
	Status Status `json:"status"`
	Phase  Phase  `json:"phase,omitempty"`
	Ending Ending `json:"ending,omitzero"`

	Attempt   int           `json:"attempt,omitempty"`
	Iteration int           `json:"iteration,omitempty"` // counts up over the whole run
	Budget    Budget        `json:"budget,omitzero"`     // what counts against the limits of a task
	Raised    Budget        `json:"raised,omitzero"`     // the limits that the user has raised for this task alone
	Tokens    Tokens        `json:"tokens,omitzero"`
	Context   float64       `json:"context,omitempty"` // how full the model's context is, from 0 to 1
	Model     string        `json:"model,omitempty"`
	Since     time.Time     `json:"since,omitzero"` // when the running attempt started
	Took      time.Duration `json:"tookNs,omitempty"`
	// OwnModel is the model that the user has given this task. It outranks the run's, and the one to escalate to.
	OwnModel string `json:"ownModel,omitempty"`
	// EarlierWork is the checkpoint whose changes a retried task has yet to be given, or 0.
	EarlierWork int `json:"earlierWork,omitempty"`

	Base     string `json:"base,omitempty"`     // the commit that the attempt started from
	After    string `json:"after,omitempty"`    // the task whose work that commit had before it had landed
	Worktree string `json:"worktree,omitempty"` // "" is the user's own work tree
	Latest   int    `json:"latest,omitempty"`   // the attempt's latest checkpoint
	Tree     string `json:"tree,omitempty"`     // the work that waits for the user

	Summary string `json:"summary,omitempty"`
	// MayDelete are the files that the user has agreed to let it delete.
	MayDelete []string `json:"mayDelete,omitempty"`
	// Learnings are written to PROGRESS.md when the task ends.
	Learnings []string `json:"learnings,omitempty"`
	// Verified says that the Latest checkpoint has passed its checks and its review, and only lacks its commit.
	Verified bool            `json:"verified,omitempty"`
	Checks   []CheckFinished `json:"checks,omitempty"`
	Proof    Proof           `json:"proof,omitzero"`
	Verdict  *Verdict        `json:"verdict,omitempty"`
	Findings []Finding       `json:"findings,omitempty"`
	Tries    []string        `json:"tries,omitempty"` // how the last few iterations ended
	Notes    []string        `json:"notes,omitempty"` // from the user

	Comments []Comment `json:"comments,omitempty"`
	// Rejected is the checkpoint of the work that the user has last rejected, or 0.
	Rejected int `json:"rejected,omitempty"`
	// Amendments are the user's own changes to the work. The last FreshAmendments of them came after the agent's last claim.
	Amendments      []Amendment `json:"amendments,omitempty"`
	FreshAmendments int         `json:"freshAmendments,omitempty"`
}

// Ending is how a task last ended, and the checkpoint that the run was at then.
type Ending struct {
	TaskEnded
	At int `json:"at"`
}

// triesKept bounds the account of earlier iterations, and with it the prompt.
const triesKept = 4

// Clone is a copy that later events leave alone.
func (t *Task) Clone() Task {
	c := *t
	c.Checks = slices.Clone(t.Checks)
	c.Findings = slices.Clone(t.Findings)
	c.Notes = slices.Clone(t.Notes)
	c.Comments = slices.Clone(t.Comments)
	c.Amendments = slices.Clone(t.Amendments)
	return c
}

func (t *Task) reopen() {
	t.Status = Pending
	t.Phase = ""
	t.Attempt = 0
	t.Budget = Budget{}
	t.Raised = Budget{}
}

// ForPerson lists the criteria that the reviewer left to the user.
func (t *Task) ForPerson() []string { return t.judgedAs(NeedsPerson) }

// Unjudged lists the criteria that the reviewer gave no answer on.
func (t *Task) Unjudged() []string { return t.judgedAs(NotJudged) }

func (t *Task) judgedAs(result Result) (criteria []string) {
	for _, j := range t.Judgements() {
		if j.Result == result {
			criteria = append(criteria, j.Criterion)
		}
	}
	return criteria
}

// Judgements are the reviewer's answers, or else the plan's own criteria with no result.
func (t *Task) Judgements() []Judgement {
	if t.Verdict != nil && len(t.Verdict.Criteria) > 0 {
		return t.Verdict.Criteria
	}
	var open []Judgement
	for _, criterion := range t.Criteria {
		open = append(open, Judgement{Criterion: criterion})
	}
	return open
}

// Limit is how many iterations and tokens the task may spend under the run's limits. Zero tokens is no limit.
func (t *Task) Limit(run Limits) Budget {
	limit := Budget{Iterations: max(run.Iterations, t.Raised.Iterations)}
	if run.Tokens > 0 {
		limit.Tokens = max(run.Tokens, t.Raised.Tokens)
	}
	return limit
}

// LacksEvidence reports whether neither a check nor a reviewer has judged the task's last claim.
func (t *Task) LacksEvidence() bool { return len(t.Checks) == 0 && t.Verdict == nil }

// GoesBefore reports whether a task starts before another when both could.
func (t *Task) GoesBefore(other *Task) bool {
	return t.Wave < other.Wave || t.Wave == other.Wave && t.Rank < other.Rank
}

// Leader is the task that a running one builds on and waits for, while that has not landed. Otherwise it is nil.
func (s *State) Leader(t *Task) *Task {
	if leader := s.Task(t.After); t.Status == Running && leader != nil && leader.Status == Running {
		return leader
	}
	return nil
}
