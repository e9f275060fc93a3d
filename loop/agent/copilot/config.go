package copilot

import (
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
		"run_dynamic_workflow", "dynamic_workflows_manage",
	}
	changingTools = []string{
		"bash", "read_bash", "write_bash", "stop_bash", "powershell", "read_powershell", "write_powershell", "stop_powershell",
		"create", "edit", "apply_patch", "str_replace_editor", "web_fetch", "web_search", "skill",
	}
)

// config is how the runtime is asked for a session.
func (s *session) config(spec agent.Spec) (*sdk.SessionConfig, error) {
	config := &sdk.SessionConfig{
		ClientName:            "ralph",
		WorkingDirectory:      spec.Dir,
		Streaming:             new(true),
		Model:                 s.runtime.model(spec.Model),
		Provider:              s.runtime.provider,
		ReasoningEffort:       spec.Settings.ReasoningEffort,
		SystemMessage:         &sdk.SystemMessageConfig{Mode: "customize", Sections: sections(spec), Content: spec.Instructions},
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
