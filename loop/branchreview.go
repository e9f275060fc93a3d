package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ralph/assets"
	"ralph/gitops"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/planstore"
	"ralph/loop/secret"
	"ralph/loop/verify"
	"ralph/plan"
)

// commitsShown bounds how many of a branch's commits its reviewer is told of.
const commitsShown = 100

// ReviewBranch has the commits that HEAD has beyond a base reviewed as a whole, whoever wrote them. It changes nothing.
// With no base it takes the one that a run made the branch from, or else the repository's main branch.
// The plan is the options' if they name one, or else that run's. emit gets the reviewer's output.
func ReviewBranch(ctx context.Context, o Options, base string, emit func(event.Body)) (event.BranchVerdict, error) {
	run := runOfBranch(o.Repo)
	branch, err := findBranch(o.Repo, cmp.Or(base, run.state.Run.BaseBranch))
	if err != nil {
		return event.BranchVerdict{}, err
	}
	about, err := describePlan(o, run, &branch)
	if err != nil {
		return event.BranchVerdict{}, err
	}
	role, err := assets.ReviewerRole(o.Repo.Root)
	if err != nil {
		return event.BranchVerdict{}, err
	}
	connected, err := ConnectAgent(ctx, o)
	if err != nil {
		return event.BranchVerdict{}, err
	}
	if _, err := LoadAgentSetup(ctx, o, connected); err != nil {
		return event.BranchVerdict{}, err
	}
	spec := verify.ReviewerSpec(role, about, &o.Settings, o.Settings.DefaultModel, limitsOf(o))
	spec.Dir = o.Repo.Root
	if err := connected.Ready(ctx, agent.Needs{Models: []string{spec.Model}, Settings: &o.Settings}); err != nil {
		return event.BranchVerdict{}, err
	}
	secrets := Secrets(o.Repo, o.Credentials)
	masker := secret.Masker{Set: secrets}
	spec.Emit = func(body event.Body) { masker.Pass("", body, emit) }
	client := agent.NewClient(connected, func(wait event.Waiting) { emit(event.Scrub(wait, secrets.Clean)) })
	verdict, err := verify.BranchReviewer{Agent: client, Spec: spec, Secrets: secrets, MaxTokens: o.Settings.MaxTokens}.Review(ctx, branch)
	masked, _ := event.Scrub(event.BranchReviewed{BranchVerdict: verdict}, secrets.Clean).(event.BranchReviewed)
	return masked.BranchVerdict, err
}

// runOfBranch is the latest run on the branch that is checked out, or the zero run.
func runOfBranch(repo *gitops.Repo) storedRun {
	runs, _ := Runs(repo) // A review can do without.
	for _, stored := range runs {
		if stored.Branch != repo.CurrentBranch() {
			continue
		}
		if run, err := readStoredRun(stored); err == nil {
			return *run
		}
	}
	return storedRun{}
}

func findBranch(repo *gitops.Repo, base string) (verify.Branch, error) {
	head, err := repo.ReadCommit("HEAD")
	if err != nil {
		return verify.Branch{}, errors.New("there is no commit to review yet")
	}
	base = cmp.Or(base, mainBranch(repo))
	if base == "" {
		return verify.Branch{}, errors.New("this repository has no main branch: name what the branch was made from, as in `ralph review develop`")
	}
	from, err := repo.ReadCommit(event.Printable(strings.Join(strings.Fields(base), " ")))
	if err != nil {
		return verify.Branch{}, fmt.Errorf("%q is no branch, tag or commit: `git branch --all` lists the branches", base)
	}
	branch := verify.Branch{Repo: repo, From: repo.MergeBase(from.ID, head.ID), To: head.ID, IsPlanFile: planstore.IsLog}
	switch branch.From {
	case "":
		return branch, fmt.Errorf("this branch and %s have no commit in common: name the branch that it was made from", base)
	case head.ID:
		return branch, fmt.Errorf("there is nothing to review, since %s has every commit of this branch: commit your work, or name an earlier base, as in `ralph review HEAD~3`", base)
	}
	branch.Commits, err = gitops.Subjects(repo, branch.From, branch.To, commitsShown)
	return branch, err
}

// mainBranch is "" if the repository has none of the usual ones.
func mainBranch(repo *gitops.Repo) string {
	names, _ := repo.Protected() // Without the remotes' defaults it still has main and master.
	for _, name := range slices.Backward(names) {
		for _, candidate := range []string{name, "origin/" + name} {
			if _, err := repo.ReadCommit(candidate); err == nil {
				return candidate
			}
		}
	}
	return ""
}

// describePlan gives a branch the tasks that it was meant to do, and returns what their plan says of itself.
func describePlan(o Options, run storedRun, branch *verify.Branch) (about string, err error) {
	if len(o.Source.Paths) == 0 {
		for _, t := range run.state.Tasks {
			branch.Tasks = append(branch.Tasks, strings.TrimSpace(t.Title+"\n\n"+t.Body))
		}
		// The run's own record of its tasks serves even if the plan is gone, or is in a tracker.
		if current, err := LoadPlan(o, run.stored.Source); err == nil && !run.stored.Source.IsTracked() {
			about = current.Context
		}
		return about, nil
	}
	named, err := LoadPlan(o, o.Source)
	if err != nil {
		return "", err
	}
	for _, t := range slices.DeleteFunc(slices.Clone(named.Tasks), func(t plan.Task) bool { return t.Dropped }) {
		branch.Tasks = append(branch.Tasks, strings.TrimSpace(t.Title+"\n\n"+t.Body))
	}
	return named.Context, nil
}
