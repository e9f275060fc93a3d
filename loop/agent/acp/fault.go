package acp

import (
	"errors"
	"fmt"
	"regexp"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/loop/agent"
	"ralph/loop/phrase"
)

const (
	longestError = 600
	// authRequired is the protocol's code for an agent that is not signed in.
	authRequired = -32000
)

// The protocol has no other codes for what goes wrong with a model, so the kind of a fault is read from the error's words.
var faultPatterns = []struct {
	kind  agent.FaultKind
	words *regexp.Regexp
}{
	{agent.NoCredits, regexp.MustCompile(`(?i)\b402\b|insufficient.(quota|credit|balance)|credit balance|quota.exceeded`)},
	{agent.RateLimited, regexp.MustCompile(`(?i)\b429\b|rate.?limit|too many requests|usage.?limit`)},
	{agent.SignedOut, regexp.MustCompile(`(?i)\b401\b|unauthori[sz]ed|authenticat|(invalid|incorrect|missing).{0,12}key`)},
	{agent.Forbidden, regexp.MustCompile(`(?i)\b403\b|forbidden`)},
	{agent.ContextFull, agent.ContextOverflow},
	{agent.Died, regexp.MustCompile(`(?i)session not found|exited unexpectedly`)},
	{agent.Rejected, regexp.MustCompile(`(?i)\b(400|404|422)\b|bad request|invalid.request|model.{0,60}not.found`)},
}

// wordsOf is an error's message with its details, and without the protocol's wrapping.
func wordsOf(err error) string {
	if said, isRequestError := errors.AsType[*sdk.RequestError](err); isRequestError {
		return phrase.Line(said.Message+" "+string(said.Data), longestError)
	}
	return phrase.Line(err.Error(), longestError)
}

// faultOf turns the error of a request to the process into the fault that it stands for.
func (k Kind) faultOf(p *process, err error) *agent.Fault {
	if p.hasEnded() {
		return k.fault(agent.Died, k.Name+" stopped: "+phrase.Line(p.errors.String(), longestError))
	}
	words := wordsOf(err)
	kind := agent.ServerError
	for _, pattern := range faultPatterns {
		if pattern.words.MatchString(words) {
			kind = pattern.kind
			break
		}
	}
	said, _ := errors.AsType[*sdk.RequestError](err)
	if kind == agent.SignedOut || said != nil && said.Code == authRequired {
		return k.signedOut(words)
	}
	fault := k.fault(kind, k.Name+": "+words)
	if kind == agent.RateLimited {
		fault.Wait = agent.AdvisedWait(words)
	}
	return fault
}

// faultOfOpening is faultOf for a new session. No model is asked for one, so to try again would not help.
func (k Kind) faultOfOpening(p *process, err error) *agent.Fault {
	fault := k.faultOf(p, err)
	if fault.Kind == agent.ServerError {
		return k.fault(agent.Rejected, fmt.Sprintf("%s would not open a session (%s): see to its own settings", k.Name, phrase.Line(wordsOf(err)+" "+p.errors.String(), longestError)))
	}
	return fault
}

// faultOfStop is nil for a reason that is no fault.
func (k Kind) faultOfStop(reason sdk.StopReason) *agent.Fault {
	switch reason {
	case sdk.StopReasonMaxTokens:
		return k.fault(agent.ContextFull, "the model ran out of tokens")
	case sdk.StopReasonRefusal:
		return k.fault(agent.Refused, "the model refused to go on")
	default:
		return nil
	}
}

func (k Kind) signedOut(why string) *agent.Fault {
	return k.fault(agent.SignedOut, fmt.Sprintf("not signed in to %s (%s): %s", k.Name, why, k.signIn))
}

func (k Kind) fault(kind agent.FaultKind, message string) *agent.Fault {
	return &agent.Fault{Kind: kind, Message: message, Agent: k.Name}
}
