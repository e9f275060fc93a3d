package agent

import "slices"

// A model in a rut repeats a call, or goes round a few, or keeps sending calls that cannot be carried out.
// It is told so after this many requests in a row that got nowhere, and stopped after twice as many.
const requestsBeforeWarning = 4

// callsRemembered is how many different calls a rut may be made of.
const callsRemembered = 8

const rutWarning = "Your last calls only repeat themselves, or could not be carried out as they were written. " +
	"Read their results, and do something else. If this goes on, the conversation is ended."

// rut notices a model that gets nowhere. Only the goroutine that is in Send uses it.
type rut struct {
	recent []string // the last different calls
	idle   int      // requests since one of them was new
	warned bool
}

// acted takes in a call that was carried out.
func (r *rut) acted(call string) {
	if !slices.Contains(r.recent, call) {
		r.recent = append(r.recent, call)
		r.recent = r.recent[max(len(r.recent)-callsRemembered, 0):]
		r.idle = 0
		r.warned = false
	}
}

// takeWarning is true once for each rut.
func (r *rut) takeWarning() bool {
	isDue := r.idle >= requestsBeforeWarning && !r.warned
	r.warned = r.warned || isDue
	return isDue
}

// requested counts a request to the model, and returns why it is the last, or nil.
func (r *rut) requested() *Fault {
	r.idle++
	if r.idle < 2*requestsBeforeWarning {
		return nil
	}
	return &Fault{Kind: Stuck, Message: "the model kept repeating a call, or sending calls that could not be carried out"}
}
