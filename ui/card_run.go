package ui

import (
	"fmt"
	"strings"

	"ralph/loop/event"
	"ralph/loop/phrase"
	"ralph/ui/look"
	"ralph/ui/pager"
)

// runCard is the run as a whole, and at its end the summary.
func runCard(theme *look.Theme, run *runState) []*pager.Block {
	p := &page{theme: theme}
	addRunTitle(p, run)
	p.facts(theme.Dim, run.tally(), look.Span(run.Worked), look.Tokens(run.Tokens)+" tokens", uncountedSpend(run.Tokens))
	p.facts(theme.Dim, textIf(run.Quota.Unit != "", "Quota: "+phrase.Quota(run.Quota)))
	addNextTask(p, run)
	addTasksWaiting(p, run.Tasks)
	addTasksNotDone(p, run.Tasks)
	addDoubts(p, run.Tasks)
	addBranchReview(p, run.BranchReview())
	p.heading("Checks")
	p.checks(run.Checks)

	p.heading("The work")
	if started := run.Run; started.Branch != "" {
		branches := look.Join(", from ", started.Branch, started.BaseBranch)
		p.line("  ", "", "On "+branches+textIf(started.NoCommit, ", not committed"))
	}
	// The reason of a run that has ended over it says so already.
	if obstacle := run.Checkout.Obstacle; obstacle != "" && (run.End == nil || !strings.Contains(run.End.Reason, obstacle)) {
		p.line(theme.Warn.On("  ! "), theme.Warn, phrase.Sentence("The branch is behind the run, since "+obstacle))
	}
	p.line("  ", theme.Info, run.Published.PullRequest)
	if run.End != nil {
		retries := textIf(run.Count(event.Failed) > 0, run.key("retry")+" retries one task")
		p.line("  ", theme.Dim, look.Join(", ", run.key("runDiff")+" shows all of it", run.key("rollBack")+" rolls back", retries, whatApproveDoes(run))+".")
	}
	return p.blocks
}

func whatApproveDoes(run *runState) string {
	if run.endedForYes() {
		return run.key("approve") + " approves, " + run.key("reject") + " rejects"
	}
	return textIf(run.canGoOn(), run.key("approve")+" goes on")
}

func addTasksWaiting(p *page, tasks []event.Task) {
	p.heading("Waiting for your yes")
	for i := range tasks {
		if waitsForYes(&tasks[i]) {
			addTaskWithReason(p, &tasks[i], capitalize(tasks[i].Ending.Reason))
		}
	}
}

func addTaskWithReason(p *page, task *event.Task, reason string) {
	mark, ink := p.theme.Status(task.Status)
	p.line("  "+ink.On(mark)+" ", "", taskName(task))
	p.line("    ", p.theme.Dim, reason)
}

func addRunTitle(p *page, run *runState) {
	var reason string
	if run.End != nil {
		reason = run.End.Reason
	} else if run.Hold != nil {
		reason = run.Hold.Reason
	}
	s := standingOf(p.theme, run)
	if strings.EqualFold(reason, s.word) {
		reason = ""
	}
	p.line(s.ink.On(s.mark)+" ", s.ink+p.theme.Bold, look.Join(": ", capitalize(s.word), reason))
}

func addTasksNotDone(p *page, tasks []event.Task) {
	p.heading("Not done")
	for i := range tasks {
		task := &tasks[i]
		if task.Status == event.Failed || task.Status == event.Blocked || task.Status == event.Skipped {
			addTaskWithReason(p, task, look.Join(": ", string(task.Status), task.Ending.Reason))
		}
	}
}

// addDoubts lists what the user should know before they take the run's word that a task is done.
func addDoubts(p *page, tasks []event.Task) {
	p.heading("Unverified")
	for i := range tasks {
		if isUnverified(&tasks[i]) {
			p.line(p.theme.Warn.On("  ! "), "", taskName(&tasks[i]))
		}
	}
	addDoubtsOfDone(p, "For you to judge", tasks, (*event.Task).ForPerson)
	addDoubtsOfDone(p, "Not judged", tasks, (*event.Task).Unjudged)
	addDoubtsOfDone(p, "Unproven: the tests pass without the change too", tasks, func(task *event.Task) []string {
		if task.Proof.Result != event.Unproven {
			return nil
		}
		return []string{phrase.List(task.Proof.Tests)}
	})
}

func addDoubtsOfDone(p *page, heading string, tasks []event.Task, doubts func(*event.Task) []string) {
	p.heading(heading)
	for i := range tasks {
		if tasks[i].Status != event.Done {
			continue
		}
		for _, doubt := range doubts(&tasks[i]) {
			p.line(p.theme.Warn.On("  ? "), "", fmt.Sprintf("Task %d: %s", tasks[i].Number, doubt))
		}
	}
}

func addBranchReview(p *page, review *event.BranchReviewed) {
	if review == nil {
		return
	}
	p.heading("Review of the whole branch")
	if review.Pass {
		p.line(p.theme.Good.On("  ✓ "), "", look.Join(": ", "Passed", review.Notes))
	}
	for _, task := range review.FollowUps {
		p.line(p.theme.Accent.On("  ↳ "), "", "Follow-up: "+task.Title)
	}
	for _, gap := range review.Gaps {
		p.line(p.theme.Warn.On("  ? "), "", gap.Title)
		p.line("    ", p.theme.Dim, gap.Detail)
	}
}
