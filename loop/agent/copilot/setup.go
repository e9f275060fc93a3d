package copilot

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"

	"ralph/loop/agent"
)

// setup is the user's Copilot configuration for a checkout, as it was at one moment.
//
// Left to itself, Copilot takes hooks, servers, custom agents and settings from the folder that a session works in.
// That is a workspace, which the agent edits and which the user has never trusted. So a session discovers none of those
// by itself, and is handed the ones that were read from the checkout.
type setup struct {
	root     string
	settings settings
	found    discovery

	// These come from the repository.
	hooks   repositoryHooks
	servers repositoryServers

	agents   []customAgent
	warnings []string
	// trusted says that the repository's commands may run.
	trusted bool
}

// discovery is what Copilot itself finds for a folder. It leaves out a repository's hooks and servers unless it trusts the folder.
type discovery struct {
	instructions []rpc.InstructionSource
	skills       []rpc.ServerSkill
	agents       []rpc.AgentInfo
	servers      []rpc.DiscoveredMCPServer
	hooks        []rpc.DiscoveredHook
	plugins      []rpc.InstalledPluginInfo
	userSettings map[string]rpc.UserSettingMetadata
	organisation organisation
	// faults are about files that Copilot could not load.
	faults []string
}

// Load implements agent.Agent.
func (r *Runtime) Load(ctx context.Context, root string) (agent.Setup, error) {
	client, err := r.liveClient(ctx)
	if err != nil {
		return agent.Setup{}, err
	}
	loaded, err := loadSetup(ctx, client, root)
	if err != nil {
		return agent.Setup{}, fmt.Errorf("read your Copilot set-up: %w", err)
	}
	if r.provider != nil {
		// These name one of GitHub's models, which a provider of the user's own does not have.
		loaded.settings.Model = ""
		loaded.settings.Effort = ""
	}
	r.setup.Store(loaded)
	r.DropPrepared()
	return loaded.describe(), nil
}

// Trust implements agent.Agent.
func (r *Runtime) Trust() {
	trusted := *r.setup.Load()
	trusted.trusted = true
	r.setup.Store(&trusted)
}

func loadSetup(ctx context.Context, client *sdk.Client, root string) (*setup, error) {
	found, err := discover(ctx, client.RPC, root)
	if err != nil {
		return nil, err
	}
	s := &setup{root: root, found: found, warnings: found.faults}
	// A file that cannot be read may hold a denial, so nothing goes on without it.
	files, err := readSettingsFiles(root)
	if err != nil {
		return nil, err
	}
	s.settings, err = mergeSettings(found.userSettings, files)
	if err != nil {
		return nil, err
	}
	if !s.settings.DisableAllHooks {
		s.hooks, err = readRepositoryHooks(root, files)
		if err != nil {
			return nil, err
		}
	}
	s.servers, err = readRepositoryServers(root, s.settings.DisabledServers)
	if err != nil {
		s.warnings = append(s.warnings, "The repository's MCP servers are not loaded: "+err.Error())
	}
	s.agents, err = readCustomAgents(found.agents, s.settings.Subagents.Disabled)
	return s, err
}

// discover asks its questions side by side, since some go to GitHub. None of them starts a command of the repository's.
func discover(ctx context.Context, server *rpc.ServerRPC, root string) (discovery, error) {
	var questions survey
	projects := []string{root}
	instructions := ask(ctx, &questions, server.Instructions.Discover, &rpc.InstructionsDiscoverRequest{ProjectPaths: projects})
	skills := ask(ctx, &questions, server.Skills.Discover, &rpc.SkillsDiscoverRequest{ProjectPaths: projects})
	agents := ask(ctx, &questions, server.Agents.Discover, &rpc.AgentsDiscoverRequest{ProjectPaths: projects})
	servers := ask(ctx, &questions, server.MCP.Discover, &rpc.MCPDiscoverRequest{WorkingDirectory: &root})
	hooks := ask(ctx, &questions, server.Hooks.Discover, &rpc.HooksDiscoverRequest{})
	managed := ask(ctx, &questions, server.ManagedSettings.Resolve, &rpc.ManagedSettingsResolveRequest{ClientName: new(clientName), WorkingDirectory: &root})
	plugins, pluginsErr := server.Plugins.List(ctx)
	user, userErr := server.User.Settings().Get(ctx)
	if err := errors.Join(questions.wait(), pluginsErr, userErr); err != nil {
		return discovery{}, err
	}
	organisation, err := readOrganisation(managed)
	return discovery{
		instructions: slices.DeleteFunc(instructions.Sources, func(s rpc.InstructionSource) bool { return value(s.DefaultDisabled) }),
		skills:       slices.DeleteFunc(skills.Skills, func(s rpc.ServerSkill) bool { return !s.Enabled || s.Source == rpc.SkillSourceBuiltin }),
		agents:       agents.Agents,
		servers:      servers.Servers,
		hooks:        slices.DeleteFunc(hooks.Hooks, func(h rpc.DiscoveredHook) bool { return !h.Enabled }),
		plugins:      slices.DeleteFunc(plugins.Plugins, func(p rpc.InstalledPluginInfo) bool { return !p.Enabled || p.RootPath == nil }),
		userSettings: user.Settings,
		organisation: organisation,
		faults:       slices.Concat(hooks.Errors, skills.Errors),
	}, err
}

// survey is a set of questions to the runtime that are open at the same time.
type survey struct {
	open sync.WaitGroup
	mu   sync.Mutex
	err  error
}

// ask returns where the answer will be once the survey's wait has returned.
func ask[Question, Answer any](ctx context.Context, s *survey, call func(context.Context, Question) (*Answer, error), question Question) *Answer {
	answer := new(Answer)
	s.open.Go(func() {
		got, err := call(ctx, question)
		*answer = value(got)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = errors.Join(s.err, err)
	})
	return answer
}

func (s *survey) wait() error {
	s.open.Wait()
	return s.err
}

// inCheckout returns a path from the checkout's root, and false if it lies elsewhere.
func (s *setup) inCheckout(path string) (string, bool) {
	relative, err := filepath.Rel(s.root, path)
	return relative, err == nil && filepath.IsLocal(relative)
}
