package copilot

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// Tools' names vary with the model and the system, so these are lists of what to leave out.
var (
	unusedTools = []string{
		"sql", "run_dynamic_workflow", "dynamic_workflows_manage", "list_agents", "write_agent", "list_bash", "list_powershell",
		"report_intent", "update_todo", "store_memory", "fetch_copilot_cli_documentation",
	}
	changingTools = []string{
		"bash", "read_bash", "write_bash", "stop_bash", "powershell", "read_powershell", "write_powershell", "stop_powershell",
		"create", "edit", "apply_patch", "str_replace_editor", "web_fetch", "web_search", "skill",
	}
)

const clientName = "ralph"

// config is how the runtime is asked for a session.
func (s *session) config(ctx context.Context, spec agent.Spec) (*sdk.SessionConfig, error) {
	model := s.runtime.model(spec.Model)
	config := &sdk.SessionConfig{
		ClientName:            clientName,
		WorkingDirectory:      spec.Dir,
		Streaming:             new(true),
		Model:                 model,
		Provider:              s.runtime.provider,
		ReasoningEffort:       cmp.Or(spec.Settings.ReasoningEffort, s.runtime.defaultEffort(ctx, model)),
		SystemMessage:         &sdk.SystemMessageConfig{Mode: "customize", Sections: sections(spec), Content: spec.Instructions},
		ExcludedTools:         slices.Concat(unusedTools, changingTools),
		IncludedBuiltinSkills: []string{},
		IncludedBuiltInAgents: []string{},
		OnEvent:               s.onEvent,
		OnPermissionRequest:   s.onPermissionRequest,

		ManagedSettings:             askAboutEverything(),
		EnableManagedSettings:       new(true),
		EnforceManagedModelDefaults: new(true),

		// Each of these would add to every request, or make its start differ from the last one's.
		InfiniteSessions:       &sdk.InfiniteSessionConfig{Enabled: new(false)},
		SkipEmbeddingRetrieval: new(true),
		EnableSessionStore:     new(false),
		CoauthorEnabled:        new(false),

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
	}
	return config, s.runtime.setup.Load().apply(config, spec, &s.files)
}

// restrict applies the denials that the runtime takes only once it has made the session.
func (s *session) restrict(ctx context.Context) error {
	loaded := s.runtime.setup.Load()
	if len(loaded.settings.DeniedURLs) == 0 && len(loaded.found.organisation.keys) == 0 {
		return nil
	}
	if err := findURLsInCommands(ctx, s.remote); err != nil {
		return err
	}
	return denyURLs(ctx, s.remote, loaded.settings.DeniedURLs)
}
