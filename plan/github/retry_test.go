package github

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"testing"
	"time"

	gh "ralph/plan/github/githubtest"
)

// exhausted is a primary limit, by a clock that is years from ours.
func exhausted(wait time.Duration) http.Header {
	now := time.Unix(1e9, 0).UTC()
	return http.Header{
		"Date": {now.Format(http.TimeFormat)}, "X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {strconv.FormatInt(now.Add(wait).Unix(), 10)},
	}
}

func TestOutagesAndShortLimitsAreWaitedOut(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		fault gh.Fault
		waits []time.Duration
	}{
		"5xx":                {gh.Fault{Status: 502, Times: 3}, []time.Duration{200 * ms, 400 * ms, 800 * ms}},
		"dropped connection": {gh.Fault{Times: 1}, []time.Duration{200 * ms}},
		"primary limit":      {gh.Fault{Status: 403, Header: exhausted(30 * time.Second), Times: 1}, []time.Duration{31 * time.Second}},
		"retry-after":        {gh.Fault{Status: 429, Header: http.Header{"Retry-After": {"7"}}, Times: 1}, []time.Duration{7 * time.Second}},
		"secondary limit":    {gh.Fault{Status: 403, Message: "You have exceeded a secondary rate limit", Times: 2}, []time.Duration{time.Minute, 2 * time.Minute}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.hub.Add(gh.Issue{Title: "Work"})
			c.fault.Request = "GET /issues"
			f.hub.Fail(c.fault)
			f.checkPlan(Filter{}, "1")
			equal(t, len(f.waits), len(c.waits))
			for i, wait := range f.waits {
				// A limit ends at a moment, and time passes before the wait begins.
				if wait > c.waits[i] || wait < c.waits[i]*3/4 {
					t.Errorf("waited %v, want %v", f.waits, c.waits)
				}
			}
		})
	}
}

func TestALongLimitIsReportedAndNothingIsSentIntoIt(t *testing.T) {
	f := newFixture(t)
	f.hub.Fail(gh.Fault{Request: "GET /issues", Status: 403, Header: exhausted(time.Hour)})
	_, err := f.Plan(t.Context(), Filter{})
	fails(t, err, "rate limit", "try again after")
	equal(t, Refused(err), false)
	fails(t, f.SetClosed(t.Context(), 1, true), "rate limit")
	equal(t, f.hub.Requests(), []string{"GET /issues"})
}

func TestAWaitIsAnnouncedAndCanBeInterrupted(t *testing.T) {
	f := newFixture(t)
	f.hub.Fail(gh.Fault{Request: "GET /issues", Status: 429})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.sleep = sleep
	f.Waiting = func(time.Duration) { cancel() }
	_, err := f.Plan(ctx, Filter{})
	equal(t, errors.Is(err, context.Canceled), true)
}

func TestEachFailureNamesItsNextStep(t *testing.T) {
	for status, c := range map[int]struct {
		advice   string
		requests int
	}{
		0: {"check the network", maxTries}, 401: {"gh auth login", 1}, 403: {"write access", 1},
		404: {"check the name", 1}, 422: {"(the reason)", 1}, 503: {"try again later", maxTries},
	} {
		f := newFixture(t)
		f.hub.Fail(gh.Fault{Request: "GET /issues", Status: status, Message: "the reason"})
		_, err := f.Plan(t.Context(), Filter{})
		fails(t, err, c.advice)
		equal(t, len(f.hub.Requests()), c.requests)
	}
}

func TestALostReplyPostsNothingTwice(t *testing.T) {
	for _, status := range []int{0, 502} {
		f := newFixture(t, gh.HiddenPermissions)
		f.hub.Add(gh.Issue{Title: "Work"})
		f.hub.Fail(gh.Fault{Request: "POST /comments", Status: status, Times: 1, Late: true})
		f.hub.Fail(gh.Fault{Request: "POST /pulls", Status: status, Times: 1, Late: true})
		id, err := f.Report(t.Context(), 1, 0, "Done")
		succeed(t, err)
		equal(t, f.hub.Issue(1).Comments, []gh.Comment{{ID: id, Author: gh.Writer, Body: reportMark + "\nDone"}})
		pull, err := f.OpenPull(t.Context(), Proposal{Head: "owner:topic", Title: "Work"})
		succeed(t, err)
		equal(t, []int{pull.Number, len(f.hub.Pulls())}, []int{2, 1})
	}
}
