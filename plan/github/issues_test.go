package github

import (
	"strconv"
	"strings"
	"testing"

	gh "ralph/plan/github/githubtest"
)

func TestAllPagesAreReadOldestFirstWithoutPullRequests(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "A pull request", Head: "topic", Base: gh.DefaultBranch})
	f.hub.Add(gh.Issue{Title: "Closed", Closed: true})
	var ids []string
	for range 1050 {
		ids = append(ids, strconv.Itoa(f.hub.Add(gh.Issue{Title: "Work", Author: gh.Writer})))
	}
	f.checkPlan(Filter{}, ids...)
	const pages, authors = 11, 1
	equal(t, len(f.hub.Requests()), pages+authors)
}

func TestATaskHoldsItsIssuesTextAndCriteria(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Add a route", Body: "For probes.\r\n\r\n## Acceptance criteria\r\n- [ ] It answers 200\r\n- [ ] It logs nothing\r\n"})
	f.hub.Add(gh.Issue{Title: "No body"})
	task := f.checkPlan(Filter{}, "1", "2").Tasks[0]
	equal(t, task.Title, "Add a route")
	equal(t, task.Criteria, []string{"It answers 200", "It logs nothing"})
	contains(t, task.Body, "Issue #1: Add a route", "For probes.")
	equal(t, f.hub.Writes(), nil)
}

func TestFiltersSelect(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "One", Labels: []string{"good first/issue"}, Milestone: "2"})
	f.hub.Add(gh.Issue{Title: "Two", Labels: []string{"good first/issue", "bug"}, Milestone: "Beta"})
	f.hub.Add(gh.Issue{Title: "Three", Assignee: gh.Writer})
	f.checkPlan(Filter{Label: "Good First/Issue"}, "1", "2")
	f.checkPlan(Filter{Label: "bug, good first/issue"}, "2")
	f.checkPlan(Filter{Milestone: "beta"}, "2")
	f.checkPlan(Filter{Milestone: "1"}, "1")
	f.checkPlan(Filter{Milestone: "2"}, "1") // a title wins over a number
	f.checkPlan(Filter{Milestone: "none"}, "3")
	f.checkPlan(Filter{Assignee: gh.Writer}, "3")
	f.checkPlan(Filter{Issues: []int{3, 1, 3}, Label: "bug"}, "1", "3")
	hasNotice(t, f.checkPlan(Filter{Label: "bug", Assignee: gh.Writer}), "no open issue that matches")
}

func TestAnUnknownNameIsAnErrorAndNotAnEmptyPlan(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "A pull request", Head: "topic", Base: gh.DefaultBranch})
	f.hub.Add(gh.Issue{Title: "Deleted", Deleted: true})
	for want, filter := range map[string]Filter{
		`no label "bgu"`:       {Label: "bgu"},
		`no milestone "9"`:     {Milestone: "9"},
		"no issue #9":          {Issues: []int{9}},
		"#1 is a pull request": {Issues: []int{1}},
		"issue was deleted":    {Issues: []int{2}},
	} {
		_, err := f.Plan(t.Context(), filter)
		fails(t, err, want)
	}
	_, err := connect(t, "owner/other").Plan(t.Context(), Filter{Label: "bug"})
	fails(t, err, "404", "token can see owner/other")
}

func TestBlockedByLinksAreDependencies(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Second", BlockedBy: []int{2, 3}})
	f.hub.Add(gh.Issue{Title: "First"})
	f.hub.Add(gh.Issue{Title: "Long done", Closed: true})
	equal(t, f.checkPlan(Filter{}, "2", "1").Tasks[1].DependsOn, []string{"2"})
}

func TestAnIssueWaitsForWorkThatTheRunDoesNotHave(t *testing.T) {
	f := newFixture(t)
	ralph := []string{"ralph"}
	f.hub.Add(gh.Issue{Title: "Third", Labels: ralph, BlockedBy: []int{2}})
	f.hub.Add(gh.Issue{Title: "Second", Labels: ralph, BlockedBy: []int{3}})
	f.hub.Add(gh.Issue{Title: "First"})
	hasNotice(t, f.checkPlan(Filter{Label: "ralph"}), "#2: left out while blocked by #3", "#1: left out while blocked by #2")
	f.checkPlan(Filter{Finished: map[int]Work{3: {Where: "elsewhere"}}}, "3")
	p := f.checkPlan(Filter{Finished: map[int]Work{3: {Where: "on a branch", Here: true}}}, "3", "2", "1")
	equal(t, p.Tasks[0].Done, true)
	hasNotice(t, p, "#3: finished, and waiting on a branch")
}

func TestAServerWithoutDependenciesIsAskedForThemOnce(t *testing.T) {
	f := newFixture(t, gh.NoDependencies)
	f.hub.Add(gh.Issue{Title: "One"})
	f.hub.Add(gh.Issue{Title: "Two"})
	f.checkPlan(Filter{}, "1", "2")
	equal(t, f.hub.Requests(), []string{"GET /issues", "GET /issues/1/dependencies/blocked_by"})
}

func TestANamedIssueThatIsClosedIsDone(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Closed", Closed: true})
	equal(t, f.checkPlan(Filter{Issues: []int{1}}, "1").Tasks[0].Done, true)
}

func TestALongDiscussionKeepsItsNewestComments(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Debated"})
	for i := range 150 {
		f.hub.Comment(1, gh.Writer, "remark "+strconv.Itoa(i)+strings.Repeat(".", 1000))
	}
	p := f.checkPlan(Filter{}, "1")
	contains(t, p.Tasks[0].Body, "remark 149.")
	equal(t, len(p.Tasks[0].Body) < commentsBudget+100, true)
	hasNotice(t, p, "only the newest comments")
}
