package github

import (
	"net/http"
	"testing"

	gh "ralph/plan/github/githubtest"
)

func TestTheReportIsFoundAgainAndAnImitationIsNot(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Work"})
	report := func(id int64, text string) int64 {
		id, err := f.Report(t.Context(), 1, id, text)
		succeed(t, err)
		return id
	}
	id := report(0, "First")
	f.hub.Comment(1, gh.Stranger, reportMark+"\nAn imitation")
	equal(t, report(0, "From another machine"), id)
	f.hub.Requests()
	equal(t, report(id, "Third"), id)
	equal(t, len(f.hub.Requests()), 1)
	comments := f.hub.Issue(1).Comments
	equal(t, []string{comments[0].Body, comments[1].Body}, []string{reportMark + "\nThird", reportMark + "\nAn imitation"})

	f.hub.Change(1, func(is *gh.Issue) { is.Comments = nil })
	report(id, "After it was deleted")
	equal(t, len(f.hub.Issue(1).Comments), 1)
}

func TestTheLabelComesAndGoesAndLeavesOthers(t *testing.T) {
	f := newFixture(t)
	f.hub.Add(gh.Issue{Title: "Work", Labels: []string{"bug"}})
	succeed(t, f.SetInProgress(t.Context(), 1, true))
	equal(t, f.hub.Issue(1).Labels, []string{"bug", InProgress})
	for range 2 {
		succeed(t, f.SetInProgress(t.Context(), 1, false))
		equal(t, f.hub.Issue(1).Labels, []string{"bug"})
	}
}

func TestAPullRequestOpensWithoutDraftsAndWithoutItsBase(t *testing.T) {
	f := newFixture(t, gh.NoDrafts)
	pull, err := f.OpenPull(t.Context(), Proposal{Head: "owner:topic", Base: "never-pushed", Title: "Work", Draft: true})
	succeed(t, err)
	equal(t, pull.Base.Ref, gh.DefaultBranch)
	equal(t, pull.Draft, false)
	equal(t, Refused(f.SetDraft(t.Context(), pull, true)), true)
}

func TestAPullRequestThatTheListMissedIsStillFound(t *testing.T) {
	asked := false
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body := "[]"
		if r.Method == http.MethodPost {
			asked = true
			body = `{"message": "Validation Failed", "errors": [{"code": "custom", "message": "A pull request already exists for o:topic."}]}`
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusUnprocessableEntity)
		} else if asked {
			body = `[{"number": 4, "head": {"ref": "topic"}}]`
		}
		_, _ = w.Write([]byte(body))
	})
	pull, err := c.OpenPull(t.Context(), Proposal{Head: "o:topic", Base: "main"})
	succeed(t, err)
	equal(t, pull.Number, 4)
}

func TestGraphQLsRateLimitIsNotTakenForARefusal(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}`))
	})
	err := c.SetDraft(t.Context(), &Pull{}, true)
	fails(t, err, "rate limit")
	equal(t, Refused(err), false)
}

func TestAForksBranchIsNamedByItsOwner(t *testing.T) {
	f := newFixture(t)
	equal(t, f.Head("https://github.com/writer/repo.git", "topic"), "writer:topic")
	equal(t, f.Head("mirrors/repo.git", "topic"), "owner:topic")
}
