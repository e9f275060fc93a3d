package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ralph/assets"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/loop/secret"
)

// Branch is the work between two commits, and what it was meant to do.
type Branch struct {
	Repo     *gitops.Repo
	From, To string
	// IsPlanFile tells the files whose changes are only a record of the work.
	IsPlanFile func(path string) bool
	// Tasks are the texts of the plan's tasks, and Commits the subjects of the branch's commits. Either may be missing.
	Tasks, Commits []string
	// Earlier are the gaps that an earlier review has left to the user.
	Earlier []event.Gap
}

// BranchReviewer has a whole branch judged in one read-only session. It needs no run.
type BranchReviewer struct {
	Agent *agent.Client
	// Spec is the session's, but for its tools.
	Spec    agent.Spec
	Secrets *secret.Set
	// MaxTokens bounds the session. Zero is no limit.
	MaxTokens int64
	// Halt, if set, is asked after each call to the model whether the review has to stop.
	Halt func() *event.Halt
}

// planShown bounds the bytes of the plan's text in the prompt.
const planShown = 32 << 10

type (
	branchReviewData struct {
		Branch
		MoreTasks int
		Change    string
	}
	branchVerdictArguments struct {
		verdictArguments
		Gaps []struct {
			Title     string `json:"title" jsonschema:"what to do, as a task's title"`
			Detail    string `json:"detail"`
			ForPerson bool   `json:"forPerson,omitempty" jsonschema:"only a person can decide or judge it"`
		} `json:"gaps,omitempty"`
	}
)

var (
	branchReviewPrompt = assets.NewPrompt[branchReviewData]("branch-review")
	branchVerdictTool  = agent.FinalTool[branchVerdictArguments](verdictTool.Name, verdictTool.Description)
)

// Review returns the reviewer's answer.
func (r BranchReviewer) Review(ctx context.Context, branch Branch) (event.BranchVerdict, error) {
	diff := diffReader{repo: branch.Repo, from: branch.From, to: branch.To, secrets: r.Secrets}
	prompt, err := branchPrompt(ctx, branch, diff)
	if err != nil {
		return event.BranchVerdict{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	spec := withBranchTools(r.Spec, diff)
	var tokens int64
	spec.Emit = func(body event.Body) {
		r.Spec.Emit(body)
		used, isUsage := body.(event.Used)
		if !isUsage {
			return
		}
		if r.Halt != nil && r.Halt() != nil {
			stop(r.Halt())
		}
		tokens += used.Tokens.Counted()
		if r.MaxTokens > 0 && tokens > r.MaxTokens {
			stop(fmt.Errorf("%w within its %d tokens", ErrNoVerdict, r.MaxTokens))
		}
	}
	conversation := r.Agent.Open(spec)
	defer conversation.Close()
	return askForVerdict(ctx, conversation, prompt, readBranchVerdict)
}

func withBranchTools(spec agent.Spec, diff diffReader) agent.Spec {
	spec.Tools = []agent.Tool{branchVerdictTool, diff.tool()}
	return spec
}

func branchPrompt(ctx context.Context, branch Branch, diff diffReader) (string, error) {
	changes, err := branch.Repo.Changes(branch.From, branch.To)
	if err != nil {
		return "", err
	}
	changes = slices.DeleteFunc(changes, func(c gitops.Change) bool { return branch.IsPlanFile(c.Path) })
	data := branchReviewData{Branch: branch}
	data.Change, err = diff.show(ctx, changes)
	data.Tasks = fitted(branch.Tasks)
	data.MoreTasks = len(branch.Tasks) - len(data.Tasks)
	return branchReviewPrompt(data), err
}

// fitted gives each task an equal share of the prompt, and leaves tasks out only where not even their titles fit.
func fitted(tasks []string) []string {
	const shortest = 80
	tasks = slices.Clone(tasks[:min(len(tasks), planShown/shortest)])
	for i, task := range tasks {
		if share := planShown / len(tasks); len(task) > share {
			tasks[i] = phrase.Line(task, share)
		}
	}
	return tasks
}

// readBranchVerdict reads a call of review_verdict. A verdict with a gap is no pass, and one that fails has a gap.
func readBranchVerdict(call *agent.Call) (answer event.BranchVerdict, mistake string) {
	verdict, mistake := readVerdict(call)
	if mistake != "" {
		return answer, mistake
	}
	arguments, err := agent.Arguments[branchVerdictArguments](call)
	if err != nil {
		return answer, err.Error()
	}
	answer.Notes = verdict.Notes
	for _, gap := range arguments.Gaps {
		if strings.TrimSpace(gap.Title+gap.Detail) != "" {
			answer.Gaps = append(answer.Gaps, newGap(gap.Title, gap.Detail, gap.ForPerson))
		}
	}
	if len(answer.Gaps) == 0 {
		answer.Gaps = gapsIn(verdict)
	}
	if !verdict.Pass && len(answer.Gaps) == 0 {
		return answer, "Say in gaps what is wrong."
	}
	answer.Pass = !slices.ContainsFunc(answer.Gaps, func(gap event.Gap) bool { return !gap.ForPerson })
	return answer, ""
}

// gapsIn finds the gaps in a verdict that was given as for one task.
func gapsIn(verdict event.Verdict) []event.Gap {
	var gaps []event.Gap
	hasUnmet := false
	for _, j := range verdict.Criteria {
		if j.Result != event.Met {
			gaps = append(gaps, newGap(j.Criterion, j.Evidence, j.Result == event.NeedsPerson))
		}
		hasUnmet = hasUnmet || j.Result == event.Unmet
	}
	if !verdict.Pass && !hasUnmet && strings.TrimSpace(verdict.Notes) != "" {
		gaps = append(gaps, newGap("", verdict.Notes, false))
	}
	return gaps
}

func newGap(title, detail string, forPerson bool) event.Gap {
	const titleLength = 100
	detail = strings.TrimSpace(detail)
	title = phrase.Line(cmp.Or(strings.TrimSpace(title), detail), titleLength)
	if detail == title {
		detail = ""
	}
	return event.Gap{Title: title, Detail: detail, ForPerson: forPerson}
}
