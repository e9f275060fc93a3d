package copilot

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/config"
	"ralph/loop/event"
)

// Spec describes a session. Only the executor may change anything.
type Spec struct {
	Role         event.Role
	Dir          string
	Model        string
	Instructions string // the same for every session of the role, so that a provider's cache holds it
	Tools        []Tool
	Settings     *config.Settings

	// Emit gets the session's output and usage, in order.
	Emit func(event.Body)
	// Permit returns why an action is refused, or "".
	Permit func(context.Context, Action) string
	// Timeout and Stall end the session; neither counts time spent in Tools or Permit. Zero is none.
	Timeout, Stall time.Duration
}

// Action is a shell command that the agent wants to run, or a file that it wants to write or delete.
type Action struct {
	Command string
	Path    string
	Delete  bool
}

// shape is the part of a Spec that is fixed once the runtime has made the session.
type shape struct {
	role                            event.Role
	dir, model, instructions, tools string
}

func (s Spec) shape() shape {
	var tools strings.Builder
	for _, t := range s.Tools {
		tools.WriteString(t.declaration.Name + " ")
	}
	return shape{s.Role, s.Dir, s.Model, s.Instructions, tools.String()}
}

// Tools' names vary with the model and the system, so these are lists of what to leave out.
var (
	unusedTools = []string{
		"sql", "task", "read_agent", "list_agents", "write_agent", "list_bash", "list_powershell",
		"report_intent", "update_todo", "store_memory", "fetch_copilot_cli_documentation",
	}
	changingTools = []string{
		"bash", "read_bash", "write_bash", "stop_bash", "powershell", "read_powershell", "write_powershell", "stop_powershell",
		"create", "edit", "apply_patch", "str_replace_editor", "web_fetch", "web_search", "skill",
	}
	// Worked examples that repeat the sentence above them, and the advice on processes
	// that outlive the session, which Ralph never lets happen.
	needlessAdvice = regexp.MustCompile("(?s)<example>.*?</example>\n|\\* Use with `mode=\"async\", detach: true` when:\n(?:  [^\n]*\n)*")
)

// sections trims the vendor's prompt to what the role can use. Its safety rules
// and the project's instruction files always stay.
func sections(role event.Role) map[string]sdk.SectionOverride {
	remove := sdk.SectionOverride{Action: sdk.SectionActionRemove}
	// Tone is about chatting with a user; the last instructions are about when to stop, which the role's own say.
	trimmed := map[string]sdk.SectionOverride{sdk.SectionTone: remove, sdk.SectionLastInstructions: remove}
	if role == event.Executor {
		trimmed[sdk.SectionToolInstructions] = sdk.SectionOverride{Transform: func(text string) (string, error) {
			return needlessAdvice.ReplaceAllString(text, ""), nil
		}}
	} else {
		trimmed[sdk.SectionCodeChangeRules], trimmed[sdk.SectionGuidelines] = remove, remove
	}
	return trimmed
}

func (s *session) config(spec Spec) *sdk.SessionConfig {
	off := new(false)
	c := &sdk.SessionConfig{
		ClientName: "ralph", WorkingDirectory: spec.Dir, Streaming: new(true),
		Model: s.runtime.model(spec.Model), Provider: s.runtime.provider, ReasoningEffort: spec.Settings.ReasoningEffort,
		SystemMessage: &sdk.SystemMessageConfig{Mode: "customize", Sections: sections(spec.Role), Content: spec.Instructions},
		ExcludedTools: slices.Concat(unusedTools, changingTools), IncludedBuiltinSkills: []string{},
		// Each of these would add to every request, or make its start differ from the last one's.
		InfiniteSessions: &sdk.InfiniteSessionConfig{Enabled: off}, SkipEmbeddingRetrieval: new(true),
		EnableSessionStore: off, EnableHostGitOperations: off, CoauthorEnabled: off,
		// An earlier task may have changed AGENTS.md.
		RefreshCustomInstructions: new(true),
		OnEvent:                   s.observe, OnPermissionRequest: s.permit,
	}
	for _, t := range spec.Tools {
		t.declaration.Handler = s.call
		c.Tools = append(c.Tools, t.declaration)
	}
	if spec.Role != event.Executor {
		return c
	}
	c.ExcludedTools = unusedTools
	if spec.Settings.Sandbox {
		c.SandboxConfig = sandbox()
	}
	c.MCPServers = map[string]sdk.MCPServerConfig{}
	for name, m := range spec.Settings.MCPServers {
		if m.Tools == nil {
			m.Tools = []string{"*"}
		}
		if m.URL != "" {
			c.MCPServers[name] = sdk.MCPHTTPServerConfig{URL: m.URL, Headers: m.Headers, Tools: m.Tools}
		} else {
			c.MCPServers[name] = sdk.MCPStdioServerConfig{Command: m.Command, Args: m.Args, Env: m.Env, Tools: m.Tools, WorkingDirectory: spec.Dir}
		}
	}
	return c
}
