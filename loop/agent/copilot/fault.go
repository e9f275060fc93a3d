package copilot

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	sdk "github.com/github/copilot-sdk/go"
)

// FaultKind is a way for a session to fail that calls for its own answer.
type FaultKind int

// The kinds of fault.
const (
	ServerError FaultKind = iota // worth trying again after a while
	RateLimited
	Died // the next session starts a new runtime
	ContextFull
	Stalled
	TimedOut
	SignedOut
	NoCredits
	Rejected // the request itself is wrong, as with an unknown model
)

// Fault is a session's failure. It comes only from the runtime's own errors, never from words in the output.
type Fault struct {
	Kind    FaultKind
	Message string
	Wait    time.Duration // how long a rate limit said to wait, if it said
}

func (f *Fault) Error() string { return f.Message }

var (
	overflow = regexp.MustCompile(`(?i)context.(length|window|limit)|(prompt|input) is too long|too many tokens|max_prompt_tokens|token count.*exceeds`)
	tryAgain = regexp.MustCompile(`(?i)(?:in|after|wait) ((?:\d+(?:\.\d+)? ?(?:ms|s|m|h)(?:ec(?:ond)?s?|in(?:ute)?s?|ours?)? ?)+)\b`)
	unitRest = regexp.MustCompile(`ec(ond)?s?|in(ute)?s?|ours?| `)
)

func (r *Runtime) classify(e *sdk.SessionErrorData) *Fault {
	f := &Fault{Message: strings.Join(strings.Fields(e.Message), " ")}
	status := int(value(e.StatusCode))
	codes := value(e.ErrorCode) + " " + value(e.ProviderErrorCode)
	switch {
	case e.ErrorType == "quota" || status == http.StatusPaymentRequired || strings.Contains(codes, "insufficient_quota"):
		f.Kind, f.Message = NoCredits, "out of credits: "+f.Message+" (add credits, or use another account; "+r.credential()+")"
	case e.ErrorType == "rate_limit" || status == http.StatusTooManyRequests:
		f.Kind = RateLimited
		if m := tryAgain.FindStringSubmatch(e.Message); m != nil {
			f.Wait, _ = time.ParseDuration(unitRest.ReplaceAllString(strings.ToLower(m[1]), "")) // too large a number is no hint
		}
	case e.ErrorType == "authentication" || e.ErrorType == "authorization" || status == http.StatusUnauthorized || status == http.StatusForbidden:
		if status != 0 {
			f.Message = "HTTP " + strconv.Itoa(status)
		}
		f.Kind, f.Message = SignedOut, "Copilot's sign-in was refused ("+f.Message+"); "+r.credential()
	case e.ErrorType == "context_limit" || status == http.StatusRequestEntityTooLarge || overflow.MatchString(codes+" "+e.Message):
		f.Kind = ContextFull
	case status >= 400 && status < 500 && status != http.StatusRequestTimeout:
		f.Kind = Rejected
	}
	return f
}

// value reads one of the SDK's optional fields.
func value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
