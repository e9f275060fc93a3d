package cli

import (
	"cmp"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// statusReport is `ralph status --json`. Scripts read it, so a field stays once it is here.
type statusReport struct {
	Run         string               `json:"run"`
	Branch      string               `json:"branch"`
	Base        string               `json:"base"`
	BaseBranch  string               `json:"baseBranch,omitempty"`
	Plan        string               `json:"plan"`
	Format      string               `json:"format"`
	State       string               `json:"state"` // none, running, paused or ended
	Live        bool                 `json:"live"`  // a process has the run
	Died        bool                 `json:"died,omitempty"`
	Doing       string               `json:"doing,omitempty"` // for people: what it is doing now, or how it has ended
	Needs       []needReport         `json:"needs"`
	End         *event.RunEnded      `json:"end,omitempty"`
	Tokens      event.Tokens         `json:"tokens"`
	Quota       event.Quota          `json:"quota,omitzero"`
	Tasks       []taskReport         `json:"tasks"`
	Checks      []checkReport        `json:"checks"`
	Review      *event.BranchVerdict `json:"review,omitempty"` // of the whole branch, with the gaps that are left to the user
	Checkpoints []checkpointReport   `json:"checkpoints"`
	Undone      []checkpointReport   `json:"undone,omitempty"`
	PullRequest string               `json:"pullRequest,omitempty"`
	Files       []event.FileChange   `json:"files,omitempty"`
	Behind      *lagReport           `json:"behind,omitempty"`
	BaseMoved   *driftReport         `json:"baseMoved,omitempty"`
	Merged      bool                 `json:"merged,omitempty"` // the base branch has the run's work
	Kept        []gitops.Kept        `json:"kept,omitempty"`
	Models      []modelReport        `json:"models,omitempty"` // with --history
}

// lagReport says how the run's branch differs from the run, while something keeps it from following.
type lagReport struct {
	Reason string `json:"reason"`
	Tasks  int    `json:"tasks"` // how many finished tasks the branch lacks
	Head   string `json:"head"`  // the commit that the branch belongs at
}

type taskReport struct {
	ID         string            `json:"id"`
	Title      string            `json:"title"`
	Status     event.Status      `json:"status"`
	Phase      event.Phase       `json:"phase,omitempty"`
	Reason     string            `json:"reason,omitempty"`
	Unverified bool              `json:"unverified,omitempty"`
	Iterations int               `json:"iterations"`
	Tokens     event.Tokens      `json:"tokens,omitzero"`
	Checks     []checkReport     `json:"checks,omitempty"`
	Proof      event.ProofResult `json:"proof"`
	ProofNote  string            `json:"proofNote,omitempty"`
	Verdict    *event.Verdict    `json:"verdict,omitempty"`
	Findings   []event.Finding   `json:"findings,omitempty"`
	Workspace  string            `json:"workspace,omitempty"` // where it is running
	AheadOf    string            `json:"aheadOf,omitempty"`   // the task that it builds on and waits for
	Comments   []event.Comment   `json:"comments,omitempty"`
	Deletes    []string          `json:"deletes,omitempty"` // what it waits for a yes to
}

type checkReport struct {
	Name      string        `json:"name"`
	Outcome   event.Outcome `json:"outcome"`
	RedBefore bool          `json:"redBefore,omitempty"`
}

type checkpointReport struct {
	Commit  string               `json:"commit"`
	Subject string               `json:"subject"`
	Kind    event.CheckpointKind `json:"kind"`
	Task    string               `json:"task,omitempty"`
}

func stateName(s *event.State) string {
	switch {
	case s.Run.Run == "":
		return "none"
	case s.End != nil:
		return "ended"
	case s.Hold != nil:
		return "paused"
	}
	return "running"
}

func newStatusReport(found *loop.Found) statusReport {
	s := &found.State
	r := statusReport{
		Run: s.Run.Run, Branch: s.Run.Branch, Base: s.Run.Base, BaseBranch: s.Run.BaseBranch, Plan: s.Run.Plan, Format: s.Run.Format,
		State: stateName(s), Live: found.Holder != nil, Died: found.Died, Needs: needReports(s),
		End: s.End, Tokens: s.Tokens, Quota: s.Quota, Checks: checkReports(s.Checks), PullRequest: s.Published.PullRequest,
		Tasks: make([]taskReport, len(s.Tasks)), Checkpoints: make([]checkpointReport, 0, len(s.Checkpoints)), Behind: newLagReport(s),
	}
	if s.Run.Run != "" {
		r.Doing = doingText(found)
	}
	if review := s.BranchReview(); review != nil {
		r.Review = &review.BranchVerdict
	}
	for i := range s.Tasks {
		r.Tasks[i] = newTaskReport(&s.Tasks[i])
		if leader := s.Leader(&s.Tasks[i]); leader != nil {
			r.Tasks[i].AheadOf = leader.ID
		}
	}
	for i := range s.Checkpoints {
		c := &s.Checkpoints[i]
		entry := checkpointReport{Commit: c.Commit, Subject: c.Subject, Kind: c.Kind, Task: c.Task}
		if c.Undone {
			r.Undone = append(r.Undone, entry)
		} else {
			r.Checkpoints = append(r.Checkpoints, entry)
		}
	}
	return r
}

func newTaskReport(t *event.Task) taskReport {
	r := taskReport{
		ID: t.ID, Title: t.Title, Status: t.Status, Phase: t.Phase, Iterations: t.Iteration, Tokens: t.Tokens, Checks: checkReports(t.Checks),
		Proof: cmp.Or(t.Proof.Result, event.NoProof), ProofNote: phrase.Proof(t.Proof), Verdict: t.Verdict, Findings: t.Findings, Comments: t.Comments,
	}
	if t.Ending.Status == t.Status && (t.Status != event.Pending || t.Ending.Reason == event.ErrSetBack.Error()) {
		r.Reason = t.Ending.Reason
		r.Unverified = t.Ending.Unverified
		r.Deletes = t.Ending.Deletes
	}
	if t.Status == event.Running {
		r.Workspace = t.Worktree
	}
	return r
}

// newLagReport is nil if the branch has followed the run.
func newLagReport(s *event.State) *lagReport {
	if s.Checkout.Obstacle == "" {
		return nil
	}
	lag := &lagReport{Reason: s.Checkout.Obstacle, Head: s.Head}
	for i := range s.Checkpoints {
		c := &s.Checkpoints[i]
		if c.Kind == event.AtTask && !c.Undone && c.N > s.Checkout.Checkpoint {
			lag.Tasks++
		}
	}
	return lag
}

func checkReports(results []event.CheckFinished) []checkReport {
	reports := make([]checkReport, len(results))
	for i, c := range results {
		reports[i] = checkReport{Name: c.Name, Outcome: c.Outcome, RedBefore: c.Shown() == event.CheckRedBefore}
	}
	return reports
}
