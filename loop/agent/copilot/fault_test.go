package copilot

import (
	"strings"
	"testing"
	"time"

	"ralph/loop/agent"

	sdk "github.com/github/copilot-sdk/go"
)

func TestEachErrorGetsItsOwnAnswer(t *testing.T) {
	for _, c := range []struct {
		kind, code, message string
		status              int32
		want                agent.FaultKind
		wait                time.Duration
	}{
		{kind: "rate_limit", message: "Slow down.", want: agent.RateLimited},
		{kind: "rate_limit", message: "Please try again in 2 hours 30 minutes.", want: agent.RateLimited, wait: 150 * time.Minute},
		{kind: "query", status: 429, message: "Try again in 1m7.5s. See the docs.", want: agent.RateLimited, wait: 67500 * time.Millisecond},
		{kind: "query", status: 429, message: "Retry after 20 seconds", want: agent.RateLimited, wait: 20 * time.Second},
		{kind: "query", status: 429, message: "Try again in 250ms", want: agent.RateLimited, wait: 250 * time.Millisecond},
		{kind: "query", status: 429, message: "Used in 3 sessions; too many tokens", want: agent.RateLimited},
		{kind: "query", status: 429, code: "insufficient_quota", want: agent.NoCredits},
		{kind: "query", status: 402, want: agent.NoCredits},
		{kind: "quota", want: agent.NoCredits},
		{kind: "authentication", want: agent.SignedOut},
		{kind: "query", status: 403, message: "Your token has expired", want: agent.SignedOut},
		{kind: "authorization", status: 403, message: "Blocked by your organization", want: agent.Forbidden},
		{kind: "policy", want: agent.Forbidden},
		{kind: "query", status: 400, code: "content_filter", want: agent.Refused},
		{kind: "query", status: 422, message: "off topic", want: agent.Refused},
		{kind: "query", status: 400, message: "The requested model is not supported", want: agent.Rejected},
		{kind: "query", status: 400, code: "context_length_exceeded", want: agent.ContextFull},
		{kind: "query", status: 400, message: "prompt is too long: 210000 tokens", want: agent.ContextFull},
		{kind: "query", status: 413, want: agent.ContextFull},
		{kind: "query", status: 404, message: "no such model", want: agent.Rejected},
		{kind: "query", status: 408, want: agent.ServerError},
		{kind: "query", status: 503, message: "the rate limit service is down", want: agent.ServerError},
		{kind: "query", message: "connection reset", want: agent.ServerError},
	} {
		got := new(Runtime).classify(&sdk.SessionErrorData{ErrorType: c.kind, ErrorCode: &c.code, Message: c.message, StatusCode: &c.status}, serverSaid{})
		if got.Kind != c.want || got.Wait != c.wait {
			t.Errorf("%+v: got %+v", c, *got)
		}
	}
}

func TestARefusedSignInNamesTheCredentialInUseAndNotItsValue(t *testing.T) {
	for _, name := range Credentials {
		t.Setenv(name, "")
	}
	// Each variable overrides those before it.
	for _, c := range []struct {
		set, want string
		provider  *sdk.ProviderConfig
	}{
		{want: "stored sign-in: run `copilot login`"},
		{set: "GITHUB_TOKEN", want: "uses GITHUB_TOKEN"},
		{set: "GH_TOKEN", want: "uses GH_TOKEN"},
		{set: "COPILOT_GITHUB_TOKEN", want: "uses COPILOT_GITHUB_TOKEN"},
		{provider: &sdk.ProviderConfig{}, want: "set COPILOT_PROVIDER_API_KEY"},
		{provider: &sdk.ProviderConfig{}, set: "COPILOT_PROVIDER_API_KEY", want: "uses COPILOT_PROVIDER_API_KEY"},
	} {
		if c.set != "" {
			t.Setenv(c.set, "hunter2")
		}
		got := (&Runtime{provider: c.provider}).classify(&sdk.SessionErrorData{ErrorType: "authentication", Message: "expired"}, serverSaid{}).Message
		if !strings.Contains(got, c.want) || !strings.Contains(got, "(expired)") || strings.Contains(got, "hunter2") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
