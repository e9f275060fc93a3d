package github

import (
	"strings"
	"testing"

	gh "ralph/plan/github/githubtest"
)

func TestAnEpicsSubIssuesAreItsTasksEachOnce(t *testing.T) {
	f := newFixture(t)
	ready := []string{"ready"}
	f.hub.Add(gh.Issue{Title: "Labelled too", Labels: ready})
	f.hub.Add(gh.Issue{Title: "Epic", Body: "The whole shop.", Labels: ready, SubIssues: []int{5, 3, 1, 4}, BlockedBy: []int{8}})
	f.hub.Add(gh.Issue{Title: "Inner epic", SubIssues: []int{6}})
	f.hub.Add(gh.Issue{Title: "Closed", Closed: true})
	f.hub.Add(gh.Issue{Title: "Not labelled"})
	f.hub.Add(gh.Issue{Title: "Deep"})
	f.hub.Add(gh.Issue{Title: "After the epic", Labels: ready, BlockedBy: []int{2}})
	f.hub.Add(gh.Issue{Title: "Before the epic", Labels: ready})

	p := f.checkPlan(Filter{Label: "ready"}, "8", "1", "5", "6", "7")
	deep := p.Tasks[3]
	equal(t, deep.PartOf, []string{"3", "2"})
	equal(t, deep.DependsOn, []string{"8"})
	equal(t, strings.Contains(deep.Body, "The whole shop."), true)
	equal(t, p.Tasks[4].DependsOn, []string{"1", "5", "6"})
	f.checkPlan(Filter{Issues: []int{2, 8}}, "8", "5", "6", "1")
}

func TestToNameAnEpicIsNotToChooseAStrangersSubIssue(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Epic", SubIssues: []int{2, 3}})
	f.hub.Add(gh.Issue{Title: "Ours"})
	f.hub.Add(gh.Issue{Title: "Theirs", Author: gh.Stranger})
	f.hub.Add(gh.Issue{Title: "After the epic", BlockedBy: []int{1}})
	notices := strings.Join(f.checkPlan(Filter{Issues: []int{1, 4}}, "2").Notices, "\n")
	for _, want := range []string{"#3: left out, because the author has no write access", "#4: left out while blocked by #3"} {
		if !strings.Contains(notices, want) {
			t.Errorf("%q is missing from %s", want, notices)
		}
	}
}

func TestAnEpicWhoseSubIssuesAreClosedIsNotWorkedOn(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Epic", SubIssues: []int{2}})
	f.hub.Add(gh.Issue{Title: "Closed", Closed: true})
	equal(t, f.checkPlan(Filter{}).Notices, []string{"#1: all its sub-issues are closed, so close it or give it another."})
}
