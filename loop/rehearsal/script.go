package rehearsal

import (
	"encoding/json"
	"net/http"
	"regexp"
	"runtime"
	"slices"
	"time"

	"ralph/loop/event"
)

// Request is one call to the model.
type Request struct {
	Raw    []byte
	Header http.Header
	// Path names the wire format.
	Path   string
	Model  string
	Tools  []string
	System string
	// Prompt is what the session started with.
	Prompt string
	// Last is the latest message: the prompt, a tool's result or a note.
	Last string
	// Turn is how often the model has replied in this session.
	Turn int
	// Images is how many pictures the conversation holds.
	Images int
}

// Role tells Ralph's sessions apart by the tool that ends them.
func (r Request) Role() event.Role {
	switch {
	case slices.Contains(r.Tools, "review_verdict"):
		return event.Reviewer
	case slices.Contains(r.Tools, "submit_plan"):
		return event.Planner
	}
	return event.Executor
}

var taskHeading = regexp.MustCompile(`(?m)^# Task: (.*)$`)

// Task is the title of the task that the session is about.
func (r Request) Task() string {
	if m := taskHeading.FindStringSubmatch(r.Prompt); m != nil {
		return m[1]
	}
	return ""
}

// Play gives the reply for this turn; past the last, the model has nothing more to say.
func (r Request) Play(turns ...Reply) Reply {
	if r.Turn < len(turns) {
		return turns[r.Turn]
	}
	return Reply{Text: "I have nothing more to do."}
}

// Reply is what the model does with one request.
type Reply struct {
	Reasoning string
	Text      string
	Calls     []Call
	// Usage is estimated from the bytes if it is nil.
	Usage *Usage
	// Delay comes before the first byte, and Pace between words.
	Delay, Pace time.Duration
	// Fault, if set, is sent after the Delay in place of everything else.
	Fault *Fault
}

// Call is a tool call, with its arguments as JSON.
type Call struct{ Name, Arguments string }

// Usage is what the provider reports for a call.
type Usage struct {
	Input, Cached, Output int
	// Credits are what an Account bills. Zero leaves that to its prices.
	Credits float64
}

// Fault is an error from the provider.
type Fault struct {
	Status        int
	Code, Message string
	// RetryAfter is in seconds.
	RetryAfter int
}

// Saying adds words to a reply.
func (r Reply) Saying(text string) Reply {
	r.Text = text
	return r
}

// And adds another reply's calls to this one's.
func (r Reply) And(other Reply) Reply {
	r.Calls = slices.Concat(r.Calls, other.Calls)
	return r
}

// Args are a tool's arguments, where all are text.
type Args map[string]string

// Use calls a tool.
func Use[T any](tool string, arguments T) Reply {
	data, err := json.Marshal(arguments)
	if err != nil {
		// A script is part of Ralph or of a test, so this is a fault in the code.
		panic(err)
	}
	return Reply{Calls: []Call{{tool, string(data)}}}
}

// Shell runs a command.
func Shell(command string) Reply {
	tool := "bash"
	if runtime.GOOS == "windows" {
		tool = "powershell"
	}
	return Use(tool, Args{"command": command, "description": "Run a command"})
}

const patchTool = "apply_patch"

// Patch edits files as a codex model does. The text goes between the patch's first and last line.
func Patch(text string) Reply {
	return Reply{Calls: []Call{{Name: patchTool, Arguments: "*** Begin Patch\n" + text + "\n*** End Patch\n"}}}
}

// Finish claims that the task is done.
func Finish(summary string, learnings ...string) Reply {
	return Use("finish_task", struct {
		Summary   string   `json:"summary"`
		Learnings []string `json:"learnings,omitempty"`
	}{summary, learnings})
}

// Judge gives the reviewer's verdict.
func Judge(pass bool, notes string, criteria ...event.Judgement) Reply {
	return Use("review_verdict", struct {
		Pass     bool              `json:"pass"`
		Notes    string            `json:"notes"`
		Criteria []event.Judgement `json:"criteria,omitempty"`
	}{pass, notes, criteria})
}
