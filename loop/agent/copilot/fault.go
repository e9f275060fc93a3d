package copilot

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
	"ralph/loop/phrase"
)

var (
	aboutSignIn = regexp.MustCompile(`(?i)bad credentials|expired|(invalid|incorrect|missing).{0,12}(token|key|credential)|unauthenticated`)
	aboutTheRun = regexp.MustCompile(`(?i)model.{0,60}(not.(supported|found|available|exist)|unknown)|(unknown|unsupported|invalid|no such).(model|parameter|api)|reasoning.effort`)
)

// serverSaid is the error in a failed call's own body. The runtime's error for the session often has its own words instead.
type serverSaid struct{ Code, Message string }

func readServerSaid(failure *sdk.ModelCallFailureData) serverSaid {
	body := value(failure.ErrorMessage)
	var said serverSaid
	if err := json.Unmarshal([]byte(body), &said); err != nil || said.Message == "" {
		// The runtime quotes a body that is no JSON.
		said.Message = strings.Trim(body, `"`)
	}
	said.Code = cmp.Or(said.Code, value(failure.ErrorCode))
	return said
}

// classify turns an error of the runtime's into the fault that it stands for. said is from the call that failed last.
func (r *Runtime) classify(e *sdk.SessionErrorData, said serverSaid) *agent.Fault {
	const longest = 600
	status := int(value(e.StatusCode))
	ownWords := phrase.Line(cmp.Or(said.Message, e.Message), longest)
	message := phrase.Line(e.Message, longest)
	if !strings.Contains(message, ownWords) {
		message = ownWords + " (" + message + ")"
	}
	all := strings.Join([]string{value(e.ErrorCode), value(e.ProviderErrorCode), said.Code, message}, " ")
	switch {
	case e.ErrorType == "quota" || status == http.StatusPaymentRequired || strings.Contains(all, "insufficient_quota"):
		return &agent.Fault{Kind: agent.NoCredits, Message: "out of credits: " + message + " (add credits, or use another account; " + r.credential() + ")"}
	case e.ErrorType == "rate_limit" || status == http.StatusTooManyRequests:
		return &agent.Fault{Kind: agent.RateLimited, Message: message, Wait: agent.AdvisedWait(message)}
	case e.ErrorType == "policy" || status == http.StatusForbidden && !aboutSignIn.MatchString(ownWords):
		const advice = "; ask whoever manages the account, or choose another model with --model"
		return &agent.Fault{Kind: agent.Forbidden, Message: "the account is not allowed this: " + phrase.Clause(ownWords) + advice}
	case e.ErrorType == "authentication" || e.ErrorType == "authorization" || status == http.StatusUnauthorized || status == http.StatusForbidden:
		return &agent.Fault{Kind: agent.SignedOut, Message: "Copilot's sign-in was refused (" + ownWords + "); " + r.credential()}
	}
	return &agent.Fault{Kind: kindOfFailedRequest(e.ErrorType, status, all), Message: message}
}

func kindOfFailedRequest(errorType string, status int, words string) agent.FaultKind {
	switch {
	case errorType == "context_limit" || status == http.StatusRequestEntityTooLarge || agent.ContextOverflow.MatchString(words):
		return agent.ContextFull
	case status < http.StatusBadRequest || status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		return agent.ServerError
	case status != http.StatusBadRequest && status != http.StatusUnprocessableEntity || aboutTheRun.MatchString(words):
		return agent.Rejected
	}
	return agent.Refused
}

// value reads one of the SDK's optional fields.
func value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
