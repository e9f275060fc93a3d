package github

import (
	"net/http"
	"testing"

	gh "ralph/plan/github/githubtest"
)

func (f *fixture) threads() []Thread {
	f.t.Helper()
	pull, err := f.FindPull(f.t.Context(), gh.Owner+":work")
	succeed(f.t, err)
	threads, _, err := f.Threads(f.t.Context(), pull)
	succeed(f.t, err)
	return threads
}

func TestThreadsAreReadPastTheFirstPage(t *testing.T) {
	f := newFixture(t)
	pull := f.hub.Add(gh.Issue{Head: "work", Base: gh.DefaultBranch})
	for range 101 {
		f.hub.Review(pull, gh.Owner, "a.go", "Rename it.")
	}
	f.hub.Change(pull, func(is *gh.Issue) { is.Threads[0].Resolved = true })
	equal(t, len(f.threads()), 100)
}

func TestAnAnswerWhoseReplyIsLostIsPostedOnceAndAStrangerCannotForgeOne(t *testing.T) {
	f := newFixture(t)
	pull := f.hub.Add(gh.Issue{Head: "work", Base: gh.DefaultBranch})
	f.hub.Review(pull, gh.Owner, "a.go", "Rename it.")
	thread := f.threads()[0]
	f.hub.Reply(pull, 0, gh.Stranger, answerMark(thread.Latest, AnswerDone))
	equal(t, f.threads()[0], thread)

	f.hub.Fail(gh.Fault{Request: "POST /replies", Status: http.StatusBadGateway, Times: 1, Late: true})
	succeed(t, f.Answer(t.Context(), Answer{Pull: pull, Root: thread.Root, Latest: thread.Latest, Outcome: AnswerDone, Text: "Done."}))
	equal(t, len(f.hub.Issue(pull).Threads[0].Comments), 3)
	equal(t, f.threads()[0].Answered, true)
}

func TestAReplyThatComesWhileRalphWorksIsNotTakenForAnswered(t *testing.T) {
	f := newFixture(t)
	pull := f.hub.Add(gh.Issue{Head: "work", Base: gh.DefaultBranch})
	f.hub.Review(pull, gh.Owner, "a.go", "Rename it.")
	thread := f.threads()[0]
	f.hub.Reply(pull, 0, gh.Owner, "And move it.")
	succeed(t, f.Answer(t.Context(), Answer{Pull: pull, Root: thread.Root, Latest: thread.Latest, Outcome: AnswerDone}))
	equal(t, f.threads()[0].Answered, false)
}
