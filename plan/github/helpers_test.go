package github

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ralph/plan"
	gh "ralph/plan/github/githubtest"
)

// fixture is a client that notes its waits and does not sit them out.
type fixture struct {
	*Client
	t     *testing.T
	hub   *gh.Server
	waits []time.Duration
}

func newFixture(t *testing.T, quirks ...gh.Quirk) *fixture {
	t.Helper()
	hub := gh.New(t, quirks...)
	hub.Setenv()
	f := &fixture{Client: connect(t, gh.Repo), t: t, hub: hub}
	f.sleep = func(_ context.Context, d time.Duration) error {
		f.waits = append(f.waits, d.Round(100*time.Millisecond))
		return nil
	}
	return f
}

func connect(t *testing.T, repo string) *Client {
	t.Helper()
	c, err := Connect(repo)
	succeed(t, err)
	return c
}

// checkPlan returns the plan, which must have just these tasks in this order.
func (f *fixture) checkPlan(filter Filter, ids ...string) *plan.Plan {
	f.t.Helper()
	p, err := f.Plan(f.t.Context(), filter)
	succeed(f.t, err)
	var got []string
	for _, task := range p.Tasks {
		got = append(got, task.ID)
	}
	equal(f.t, got, ids)
	return p
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %q", part, text)
		}
	}
}

func fails(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	contains(t, err.Error(), parts...)
}

func hasNotice(t *testing.T, p *plan.Plan, parts ...string) {
	t.Helper()
	contains(t, strings.Join(p.Notices, "\n"), parts...)
}
