package phrase

import (
	"slices"
	"strings"

	"ralph/loop/event"
)

// rememberedRefusals is more than the calls that are ever refused before the first of them ends.
const rememberedRefusals = 32

// Refusals keeps a refusal from being said twice: once by the guard, and again as the output of the refused call.
// The zero value is ready for use.
type Refusals struct{ latest []string }

// Observe notes an event if it is a refusal.
func (r *Refusals) Observe(body event.Body) {
	if found, ok := body.(event.Found); ok && found.Kind == event.Refused {
		r.latest = append(r.latest, found.Text)
		r.latest = r.latest[max(len(r.latest)-rememberedRefusals, 0):]
	}
}

// Explain reports whether a call's output only repeats a refusal. In a stored run it may follow the agent's own words for one.
func (r *Refusals) Explain(call event.ToolFinished) bool {
	return !call.OK && slices.ContainsFunc(r.latest, func(refusal string) bool { return strings.HasSuffix(call.Output, refusal) })
}
