package publish

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"ralph/plan"
	"ralph/plan/github"
)

var closesLine = regexp.MustCompile(`(?m)^Closes #(\d+)\r?$`)

// Issues reads the plan from GitHub. An open issue is done if its work waits for a
// push, or in a pull request that Ralph opened from any machine. It writes nothing.
func Issues(ctx context.Context, o Options) (*plan.Plan, error) {
	o.announceWaits()
	m, err := recall(o.Memory)
	if err != nil {
		return nil, err
	}
	pulls, err := o.GitHub.Pulls(ctx)
	// A token for issues alone sees no pull requests, and a missing repository is better told by Plan.
	if err != nil && !github.Refused(err) {
		return nil, err
	}
	status, err := o.Repo.Status()
	if err != nil {
		return nil, err
	}
	has := func(tip, commit string) bool { return tip != "" && commit != "" && o.Repo.IsAncestor(commit, tip) }
	f, known := o.Filter(), m.Issues[o.GitHub.Name()]
	f.Finished = map[int]github.Work{}
	for _, pull := range pulls {
		for _, n := range closedBy(pull.Body) {
			// After a rollback the pull request may lag behind.
			if is := known[n]; is == nil || is.Outcome == finished || m.Runs[is.Run].Name != pull.Head.Ref {
				f.Finished[n] = github.Work{Where: fmt.Sprintf("in pull request #%d", pull.Number), Here: has(status.Head, pull.Head.SHA)}
			}
		}
	}
	for n, is := range known {
		// One that Ralph closed and that is open again was reopened by a person, who wants more.
		if is.Outcome != finished || is.Closed == yes {
			continue
		}
		b := m.Runs[is.Run]
		tip, here := o.Repo.Tip(b.Name), has(status.Head, is.Commit)
		if here || has(tip, is.Commit) || is.Commit == "" && tip != "" {
			work, proposed := f.Finished[n]
			if !proposed {
				work = github.Work{Where: "on the branch " + b.Name, Delivered: is.Pushed && b.Pull.Head == b.Pushed && !b.Fork}
			}
			// The same plan goes on on its own branch, wherever HEAD is now.
			work.Here = here || is.Plan == o.GitHub.Key(f)
			f.Finished[n] = work
		}
	}
	return o.GitHub.Plan(ctx, f)
}

// closedBy lists the issues that the receipt in a pull request's body has as finished.
func closedBy(body string) (numbers []int) {
	_, text, _ := strings.Cut(body, receiptStart)
	text, _, _ = strings.Cut(text, receiptEnd)
	for _, match := range closesLine.FindAllStringSubmatch(text, -1) {
		if n, err := strconv.Atoi(match[1]); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
