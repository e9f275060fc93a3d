package github

import (
	"strings"
	"testing"

	gh "ralph/plan/github/githubtest"
)

func TestOnlyPeopleWithWriteAccessAreHeard(t *testing.T) {
	f := newFixture(t)
	for _, who := range []string{gh.Owner, gh.Writer, gh.Reader, gh.Stranger} {
		f.hub.Add(gh.Issue{Title: "Work", Author: who})
		f.hub.Comment(1, who, "said "+who)
	}
	_, err := f.Report(t.Context(), 1, 0, "said Ralph")
	succeed(t, err)
	p := f.checkPlan(Filter{}, "1", "2")
	contains(t, p.Tasks[0].Body, "said owner", "said writer")
	equal(t, strings.Count(p.Tasks[0].Body, "said"), 2)
	hasNotice(t, p, "#3, #4: left out, because the author has no write access", "#1: comments by people without write access are left out")
}

func TestAStrangersIssueIsTakenOnlyAsAWriterChoseIt(t *testing.T) {
	byLabel, named := Filter{Label: "ralph"}, Filter{Issues: []int{1}}
	label := func(h *gh.Server) { h.Label(1, gh.Writer, "ralph") }
	edit := func(h *gh.Server) { h.Edit(1, gh.Stranger, "Something else") }
	type steps = []func(*gh.Server)
	for name, c := range map[string]struct {
		steps  steps
		filter Filter
		why    string
	}{
		"labelled by its template":     {nil, byLabel, notChosen},
		"labelled by a reader":         {steps{func(h *gh.Server) { h.Label(1, gh.Reader, "ralph") }}, byLabel, notChosen},
		"given another label":          {steps{func(h *gh.Server) { h.Label(1, gh.Writer, "spam") }}, byLabel, notChosen},
		"labelled, without the filter": {steps{label}, Filter{}, notChosen},
		"labelled":                     {steps{label}, byLabel, ""},
		"assigned":                     {steps{func(h *gh.Server) { h.Assign(1, gh.Writer, gh.Reader) }}, Filter{Assignee: gh.Reader}, ""},
		"assigned by a reader":         {steps{func(h *gh.Server) { h.Assign(1, gh.Reader, gh.Writer) }}, Filter{Assignee: gh.Writer}, notChosen},
		"commented on since":           {steps{label, func(h *gh.Server) { h.Comment(1, gh.Stranger, "Thanks") }}, byLabel, ""},
		"rewritten since":              {steps{label, edit}, byLabel, editedSince},
		"renamed since":                {steps{label, func(h *gh.Server) { h.Rename(1, gh.Stranger, "Other") }}, byLabel, editedSince},
		"rewritten by a writer":        {steps{label, func(h *gh.Server) { h.Edit(1, gh.Writer, "Clearer") }}, byLabel, ""},
		"rewritten and labelled again": {steps{label, edit, label}, byLabel, ""},
		"named":                        {steps{label, edit}, named, ""},
		"named, with a label set":      {nil, Filter{Issues: []int{1}, Label: "ralph"}, ""},
		"named by a job that queued":   {steps{label, edit}, Filter{Issues: []int{1}, Label: "ralph"}, editedSince},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.hub.Add(gh.Issue{Title: "Work", Author: gh.Stranger, Labels: []string{"ralph"}})
			for _, step := range c.steps {
				step(f.hub)
			}
			if c.why == "" {
				f.checkPlan(c.filter, "1")
			} else {
				hasNotice(t, f.checkPlan(c.filter), c.why)
			}
			equal(t, f.hub.Writes(), nil)
		})
	}
}

func TestWhatAStrangersPageHidesIsDropped(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Work", Author: gh.Stranger, Body: "Seen<!-- not\nseen -->\U000E0041 too<!-- open"})
	equal(t, strings.TrimSpace(f.checkPlan(Filter{Issues: []int{1}}, "1").Tasks[0].Body), "Issue #1: Work\n\nSeen too")
}

func TestATokenThatMayNotAskTrustsOnlyTheOwner(t *testing.T) {
	f := newFixture(t, gh.HiddenPermissions)
	f.hub.Add(gh.Issue{Title: "One", Author: gh.Writer})
	f.hub.Add(gh.Issue{Title: "Two"})
	hasNotice(t, f.checkPlan(Filter{}, "2"), "may not ask who has write access")
}
