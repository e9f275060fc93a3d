package event

import "time"

// Role is who a session works as.
type Role string

// The roles.
const (
	Executor Role = "executor"
	Reviewer Role = "reviewer"
	Planner  Role = "planner"
)

// Text is the next piece of what the model says, in Markdown.
type Text struct {
	Role  Role   `json:"role"`
	Delta string `json:"delta"`
}

// Reasoning is the next piece of the model's thinking.
type Reasoning struct {
	Role  Role   `json:"role"`
	Delta string `json:"delta"`
}

// ToolStarted is a tool call; Summary is its command, path or pattern on one line.
type ToolStarted struct {
	Role    Role   `json:"role"`
	Call    string `json:"call"`
	Tool    string `json:"tool"`
	Summary string `json:"summary"`
}

// ToolOutput is the end of a running tool's output so far. It replaces the one before.
type ToolOutput struct {
	Call   string `json:"call"`
	Output string `json:"output"`
}

// ToolFinished ends a tool call. For an edit, Output is a unified diff and Diff is set.
type ToolFinished struct {
	Call    string        `json:"call"`
	OK      bool          `json:"ok"`
	Output  string        `json:"output,omitempty"`
	Diff    bool          `json:"diff,omitempty"`
	Added   int           `json:"added,omitempty"`
	Removed int           `json:"removed,omitempty"`
	Took    time.Duration `json:"tookNs"`
}

// CheckStarted says that Ralph is running a check. CheckFinished follows.
type CheckStarted struct {
	Name    string `json:"name"`
	Command string `json:"command"`
}

// CheckOutput is the end of a running check's output so far. It replaces the one before.
type CheckOutput struct {
	Name   string `json:"name"`
	Output string `json:"output"`
}

// CheckStopped ends a check's run that gives no result. The check may run again.
type CheckStopped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Notice is something that Ralph tells the user.
type Notice struct {
	Warning bool   `json:"warning,omitempty"`
	Text    string `json:"text"`
}

// Trace is detail that only --verbose asks for: a prompt or a git command.
type Trace struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// Type implements Body.
func (Text) Type() string { return "text" }

// Type implements Body.
func (Reasoning) Type() string { return "reasoning" }

// Type implements Body.
func (ToolStarted) Type() string { return "tool_started" }

// Type implements Body.
func (ToolOutput) Type() string { return "tool_output" }

// Type implements Body.
func (ToolFinished) Type() string { return "tool_finished" }

// Type implements Body.
func (CheckStarted) Type() string { return "check_started" }

// Type implements Body.
func (CheckOutput) Type() string { return "check_output" }

// Type implements Body.
func (CheckStopped) Type() string { return "check_stopped" }

// Type implements Body.
func (Notice) Type() string { return "notice" }

// Type implements Body.
func (Trace) Type() string { return "trace" }
