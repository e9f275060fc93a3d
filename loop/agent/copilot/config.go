package copilot

import (
	"regexp"
	"slices"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
	"ralph/loop/event"
)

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
		trimmed[sdk.SectionCodeChangeRules] = remove
		trimmed[sdk.SectionGuidelines] = remove
	}
	return trimmed
}

// config is how the runtime is asked for a session.
func (s *session) config(spec agent.Spec) (*sdk.SessionConfig, error) {
	config := &sdk.SessionConfig{
		ClientName:            "ralph",
		WorkingDirectory:      spec.Dir,
		Streaming:             new(true),
		Model:                 s.runtime.model(spec.Model),
		Provider:              s.runtime.provider,
		ReasoningEffort:       spec.Settings.ReasoningEffort,
		SystemMessage:         &sdk.SystemMessageConfig{Mode: "customize", Sections: sections(spec.Role), Content: spec.Instructions},
		ExcludedTools:         slices.Concat(unusedTools, changingTools),
		IncludedBuiltinSkills: []string{},
		OnEvent:               s.onEvent,
		OnPermissionRequest:   s.onPermissionRequest,

		// Each of these would add to every request, or make its start differ from the last one's.
		InfiniteSessions:        &sdk.InfiniteSessionConfig{Enabled: new(false)},
		SkipEmbeddingRetrieval:  new(true),
		EnableSessionStore:      new(false),
		EnableHostGitOperations: new(false),
		CoauthorEnabled:         new(false),

		// An earlier task may have changed AGENTS.md.
		RefreshCustomInstructions: new(true),
	}
	for _, tool := range spec.Tools {
		declaration, err := s.declare(tool)
		if err != nil {
			return nil, err
		}
		config.Tools = append(config.Tools, declaration)
	}
	if spec.Role == event.Executor {
		config.ExcludedTools = unusedTools
		config.MCPServers = mcpServers(spec)
		if spec.Settings.Sandbox {
			config.SandboxConfig = sandboxConfig()
		}
	}
	return config, nil
}

func mcpServers(spec agent.Spec) map[string]sdk.MCPServerConfig {
	servers := map[string]sdk.MCPServerConfig{}
	for name, server := range spec.Settings.MCPServers {
		tools := server.Tools
		if tools == nil {
			tools = []string{"*"}
		}
		if server.URL != "" {
			servers[name] = sdk.MCPHTTPServerConfig{URL: server.URL, Headers: server.Headers, Tools: tools}
		} else {
			servers[name] = sdk.MCPStdioServerConfig{Command: server.Command, Args: server.Args, Env: server.Env, Tools: tools, WorkingDirectory: spec.Dir}
		}
	}
	return servers
}
