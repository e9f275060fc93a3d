package verify

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/recorder"
)

const (
	// tasksBeforeBranchReview is how many tasks a run has to land for its whole to be worth a review of its own.
	tasksBeforeBranchReview = 3
	// mostFollowUps bounds what a run does that its user has not asked for.
	mostFollowUps = 5
)

// ReviewBranch reviews the run's work as a whole, if that is due. commit is that work, and files hold it.
// The first review's gaps become follow-up tasks. Once those are done a second one looks again, and only lists what it finds.
func (r *Reviewer) ReviewBranch(ctx context.Context, files *gitops.WorkTree, commit string) error {
	state := r.Recorder.State()
	isDue, mayFollowUp := branchReviewIsDue(&state)
	if !isDue {
		return nil
	}
	if halt := state.SpendingCap(false); halt != nil {
		return halt
	}
	r.Recorder.Notice("", "A reviewer reads the whole branch against the plan.")
	reviewer := BranchReviewer{Agent: r.Agent, Spec: r.spec(files.Root), Secrets: r.Secrets, MaxTokens: state.Run.Limits.Tokens}
	reviewer.Halt = func() *event.Halt {
		return recorder.Read(r.Recorder, func(s *event.State) *event.Halt { return s.SpendingCap(true) })
	}
	reviewer.Spec.Emit = func(body event.Body) { r.Recorder.Emit("", body) }
	verdict, err := reviewer.Review(ctx, r.describeBranch(&state, files.Repo, commit))
	switch {
	case errors.Is(err, ErrNoVerdict), agent.IsSpent(err), agent.IsFault(err, agent.Refused):
		gap := event.Gap{Title: "Review the branch with `ralph review`", Detail: "The review of the whole ended without a verdict: " + err.Error(), ForPerson: true}
		verdict = event.BranchVerdict{Gaps: []event.Gap{gap}}
	case agent.IsOutage(err):
		return &event.Halt{Exit: event.ExitLimit, Reason: err.Error()}
	case err != nil:
		return err
	}
	reviewed := event.BranchReviewed{BranchVerdict: verdict, At: state.Current}
	if mayFollowUp {
		reviewed.FollowUps, reviewed.Gaps = followUps(&state, verdict.Gaps)
	}
	r.Recorder.Emit("", reviewed)
	return nil
}

// branchReviewIsDue reports whether the plan is done, and has gained work since the branch was last reviewed.
func branchReviewIsDue(s *event.State) (isDue, mayFollowUp bool) {
	if s.Count(event.Done, event.Skipped) < len(s.Tasks) {
		return false, false
	}
	reviewedAt := 0
	if last := s.BranchReview(); last != nil {
		reviewedAt = last.At
	}
	landed := 0
	for i := range s.Checkpoints {
		c := &s.Checkpoints[i]
		if !c.IsStandingTask() {
			continue
		}
		landed++
		t := s.Task(c.Task)
		isDue = c.N > reviewedAt
		mayFollowUp = mayFollowUp || isDue && (t == nil || t.FollowUpAt == 0)
	}
	return isDue && landed >= tasksBeforeBranchReview, mayFollowUp
}

func (r *Reviewer) describeBranch(s *event.State, repo *gitops.Repo, commit string) Branch {
	branch := Branch{Repo: repo, From: s.BuildsOn(), To: commit, IsPlanFile: r.Plans.Files().Has}
	for _, t := range s.Tasks {
		if t.Status == event.Done {
			title, body := r.Plans.Current().Wording(t)
			branch.Tasks = append(branch.Tasks, strings.TrimSpace(title+"\n\n"+body))
		} else {
			branch.Tasks = append(branch.Tasks, t.Title+" (the user has skipped this, so it is no gap)")
		}
	}
	if last := s.BranchReview(); last != nil {
		branch.Earlier = last.Gaps
	}
	return branch
}

// followUps makes tasks of the first few gaps that an agent can close, and returns the rest.
func followUps(s *event.State, gaps []event.Gap) (tasks []event.TaskSpec, rest []event.Gap) {
	last := s.Tasks[len(s.Tasks)-1]
	for _, gap := range gaps {
		if gap.ForPerson || len(tasks) == mostFollowUps {
			rest = append(rest, gap)
			continue
		}
		tasks = append(tasks, event.TaskSpec{
			ID:         fmt.Sprintf("follow-up-%d.%d", len(s.BranchReviews)+1, len(tasks)+1),
			Title:      gap.Title,
			Body:       gap.Detail,
			Wave:       last.Wave,
			Rank:       len(s.Tasks) + len(tasks),
			FollowUpAt: s.Current,
		})
	}
	return tasks, rest
}
