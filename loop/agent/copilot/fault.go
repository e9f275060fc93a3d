package copilot

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"ralph/loop/agent"

	sdk "github.com/github/copilot-sdk/go"
)

var (
	overflow = regexp.MustCompile(`(?i)context.(length|window|limit)|(prompt|input) is too long|too many tokens|max_prompt_tokens|token count.*exceeds`)
	tryAgain = regexp.MustCompile(`(?i)(?:in|after|wait) ((?:\d+(?:\.\d+)? ?(?:ms|s|m|h)(?:ec(?:ond)?s?|in(?:ute)?s?|ours?)? ?)+)\b`)
	unitRest = regexp.MustCompile(`ec(ond)?s?|in(ute)?s?|ours?| `)
)

// classify turns an error of the runtime's into the fault that it stands for.
func (r *Runtime) classify(e *sdk.SessionErrorData) *agent.Fault {
	message := strings.Join(strings.Fields(e.Message), " ")
	status := int(value(e.StatusCode))
	codes := value(e.ErrorCode) + " " + value(e.ProviderErrorCode)
	switch {
	case e.ErrorType == "quota" || status == http.StatusPaymentRequired || strings.Contains(codes, "insufficient_quota"):
		return &agent.Fault{Kind: agent.NoCredits, Message: "out of credits: " + message + " (add credits, or use another account; " + r.credential() + ")"}
	case e.ErrorType == "rate_limit" || status == http.StatusTooManyRequests:
		return &agent.Fault{Kind: agent.RateLimited, Message: message, Wait: advisedWait(message)}
	case e.ErrorType == "authentication" || e.ErrorType == "authorization" || status == http.StatusUnauthorized || status == http.StatusForbidden:
		if status != 0 {
			message = "HTTP " + strconv.Itoa(status)
		}
		return &agent.Fault{Kind: agent.SignedOut, Message: "Copilot's sign-in was refused (" + message + "); " + r.credential()}
	case e.ErrorType == "context_limit" || status == http.StatusRequestEntityTooLarge || overflow.MatchString(codes+" "+message):
		return &agent.Fault{Kind: agent.ContextFull, Message: message}
	case status >= 400 && status < 500 && status != http.StatusRequestTimeout:
		return &agent.Fault{Kind: agent.Rejected, Message: message}
	}
	return &agent.Fault{Kind: agent.ServerError, Message: message}
}

// advisedWait reads a time such as "try again in 2 hours 30 minutes" from a rate limit's message. It is zero if there is none.
func advisedWait(message string) time.Duration {
	match := tryAgain.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	compact := unitRest.ReplaceAllString(strings.ToLower(match[1]), "")
	wait, _ := time.ParseDuration(compact) // too large a number is no advice
	return wait
}

// value reads one of the SDK's optional fields.
func value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
