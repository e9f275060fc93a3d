// Package agent says what Ralph needs of a coding agent, and adds what every agent needs around it:
// retries, time limits, and the executor's way of making a claim.
//
// A subpackage connects one agent by implementing Agent and Session. Everything else in Ralph
// talks to a Client. This package imports config and loop/event.
package agent

import (
	"context"
	"time"

	"ralph/config"
	"ralph/loop/event"
)

// Agent is a coding agent that serves a whole run. It is safe for concurrent use.
type Agent interface {
	// Load reads the user's own configuration of the agent for a checkout, and starts none of its commands. It comes before
	// any session, and the sessions keep to what it has read, whatever happens to those files meanwhile.
	Load(ctx context.Context, root string) (Setup, error)
	// Trust lets the sessions run the Commands of the Setup that was loaded last.
	Trust()
	// Ready finds out, before a token is spent, whether the agent is signed in and has what is needed.
	Ready(ctx context.Context, needs Needs) error
	// Models lists the models that a Spec may name.
	Models(ctx context.Context) ([]event.Model, error)
	// Quota is the account's. It is the zero Quota if the agent knows of none.
	Quota(ctx context.Context) (event.Quota, error)
	// Open begins a session with a fresh context. If that fails, its first Send says so.
	Open(spec Spec) Session
	// Prepare says that a session like this will be opened soon, unless that has been said already. The agent may read the project's
	// instruction files now, so it is called only while nothing edits them.
	Prepare(spec Spec)
	// DropPrepared says that the instruction files may have changed since Prepare.
	DropPrepared()
	// Close ends every session and process. A later Open starts the agent again.
	Close()
}

// Needs is what a run will ask of its agent.
type Needs struct {
	// Models starts with the one that does the work. An empty name leaves the choice to the agent.
	Models  []string
	Sandbox bool
	// InPlace says that the models would work in the user's checkout.
	InPlace bool
	// Settings have the user's limits, which an agent refuses if it cannot be held to them. They may be nil.
	Settings *config.Settings
}

// Session is one context of the model. Steer may be called at any time, and the other methods by one goroutine.
type Session interface {
	// Send gives the model a message, and returns when it has stopped or has called one of the Spec's Tools.
	// After a call, the next message is that call's result. The error is a *Fault, or the context's cause.
	Send(ctx context.Context, message Message) (Reply, error)
	// Steer puts a note before the model at its next request.
	Steer(ctx context.Context, note string) error
	// SwitchModel has another model go on with the conversation.
	SwitchModel(ctx context.Context, model string) error
	// Close ends the session and the commands that it left running. A call that is
	// still open ends without another request to the model.
	Close()
}

// Message is a prompt, or the result of a call.
type Message struct {
	Text string
	// Images go with a prompt. A Session tells the Spec's Images of those that its model does not take.
	Images []Image
	// Excerpts go with a prompt too.
	Excerpts []Excerpt
	// Failed marks a result as the call's failure.
	Failed bool
	// isMistake says that the call could not be carried out as it was written.
	isMistake bool
}

// Failure is a result that sends the model back to work.
func Failure(text string) Message { return Message{Text: text, Failed: true} }

// Mistake is a Failure for a call that could not be read. A model that makes nothing else is stopped.
func Mistake(text string) Message { return Message{Text: text, Failed: true, isMistake: true} }

// Reply is how the model's turn ended.
type Reply struct {
	// Said is the last thing that the model wrote.
	Said string
	// Call is nil if the model stopped without calling one of Ralph's tools.
	Call *Call
	// CommandRuns says that the model has stopped, and a command of its was waited for in vain.
	CommandRuns bool
}

// Spec describes a session. Its functions are called only from within Send, and one at a time.
type Spec struct {
	// Role is who the session works as. Only the executor may change anything.
	Role  event.Role
	Dir   string
	Model string
	// Instructions are the same for every session of the role, so that a provider's cache holds them.
	Instructions string
	Tools        []Tool
	Settings     *config.Settings
	// Images may be nil.
	Images Images
	// Excerpts follow the first prompt.
	Excerpts []Excerpt

	// Emit gets the session's output and usage, in order.
	Emit func(event.Body)
	// Permit returns why an action of the executor is refused, or "" if it is allowed.
	Permit func(context.Context, Action) string
	// Alive is for a Session to call when the model shows a sign of life that is no event. Client sets it.
	Alive func()
	// Acted is for a Session to call when one of the agent's own tools has been carried out, even if as a command that failed.
	// Calls that are the same have the same text. Client sets it.
	Acted func(call string)
	// Waits is for a Session to call when the model has stopped with these words while a command of its runs on,
	// whose end will wake it. If the context then ends with a Stalled fault, Send returns a Reply. Client sets it.
	Waits func(said string)

	// Timeout limits the session's time, and Stall the model's silence. Zero is no limit.
	// Time spent in Ralph's tools, or waiting for the user, counts for neither.
	Timeout, Stall time.Duration
}

// Action is a shell command that the agent wants to run, or a file that it wants to write, rename or delete.
type Action struct {
	Command string
	Path    string
	Delete  bool
	// MovedFrom is where the file at Path was before, if the action renames it.
	MovedFrom string
	// Approval, if it is set, stands alone: the action is a call that only a person may allow.
	Approval *Approval
}
