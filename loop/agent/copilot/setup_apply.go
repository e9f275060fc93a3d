package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"

	"ralph/loop/agent"
	"ralph/loop/event"
)

// delegationTools hand work to a custom agent, and wait for one that works in the background.
var delegationTools = []string{"task", "read_agent"}

// apply gives a session what its role may have of the set-up. The files that this takes are written to files.
func (s *setup) apply(config *sdk.SessionConfig, spec agent.Spec, files *setupCopy) error {
	config.EnableConfigDiscovery = new(false)
	config.EnableFileHooks = new(false)
	config.PluginDirectories = mapped(s.found.plugins, func(p rpc.InstalledPluginInfo) string { return *p.RootPath })
	if spec.Role == event.Reviewer {
		// The work under review may have changed the instruction files, and must not steer its own review.
		config.SkipCustomInstructions = new(true)
		config.SystemMessage.Content += s.instructionsText()
	} else {
		config.EnableOnDemandInstructionDiscovery = new(true)
	}
	var agents []customAgent
	if spec.Role == event.Executor {
		agents = s.usableAgents()
		s.equipExecutor(config, spec)
	} else {
		config.DisabledMCPServers = s.allServerNames()
		config.EnableSkills = new(false)
	}
	if len(agents) == 0 {
		config.ExcludedTools = slices.Concat(config.ExcludedTools, delegationTools)
	}
	if err := s.copyFiles(config, agents, files); err != nil {
		return fmt.Errorf("copy the hooks and custom agents for a session: %w", err)
	}
	return nil
}

func (s *setup) equipExecutor(config *sdk.SessionConfig, spec agent.Spec) {
	config.SkillDirectories = s.skillFolders(spec.Dir)
	config.DisabledSkills = s.settings.DisabledSkills
	config.DisabledMCPServers = s.settings.DisabledServers
	// The user has signed in to their servers with Copilot's own program, which keeps the tokens.
	config.MCPOAuthTokenStorage = "persistent"
	config.MCPServers = map[string]sdk.MCPServerConfig{}
	if s.trusted {
		for name, server := range s.servers {
			config.MCPServers[name] = server.in(spec.Dir)
		}
	}
	for name, server := range spec.Settings.MCPServers {
		config.MCPServers[name] = ownServer(server, spec.Dir)
	}
	if spec.Settings.Sandbox || s.settings.Sandbox.Enabled {
		config.SandboxConfig = sandboxConfig(s.settings.Sandbox)
	}
}

func (s *setup) copyFiles(config *sdk.SessionConfig, agents []customAgent, files *setupCopy) error {
	hasHooks := s.trusted && len(s.hooks.definitions) > 0
	if !hasHooks && len(agents) == 0 {
		return nil
	}
	if err := files.create(); err != nil {
		return err
	}
	var copies []copiedFile
	if hasHooks {
		copies = s.hooks.filesFor(files.dir)
		config.HookDirectories = []string{filepath.Join(files.dir, hooksFolder)}
	}
	for _, custom := range agents {
		if custom.file.content != nil {
			copies = append(copies, custom.file)
			config.AgentDirectories = []string{filepath.Join(files.dir, agentsFolder)}
		}
	}
	return files.write(copies, config.WorkingDirectory)
}

// usableAgents leaves out those that bring commands which the user has not trusted.
func (s *setup) usableAgents() []customAgent {
	return slices.DeleteFunc(slices.Clone(s.agents), func(custom customAgent) bool { return len(custom.commands) > 0 && !s.trusted })
}

// allServerNames are those of every server that Copilot would start by itself.
func (s *setup) allServerNames() []string {
	names := mapped(s.found.servers, func(server rpc.DiscoveredMCPServer) string { return server.Name })
	return append(names, builtInServer)
}

// skills leaves out the one that `ralph init` writes, which is for making plans and would add a tool to every request.
func (s *setup) skills() []rpc.ServerSkill {
	return slices.DeleteFunc(slices.Clone(s.found.skills), func(skill rpc.ServerSkill) bool {
		return skill.Path == nil || slices.Contains(s.settings.DisabledSkills, skill.Name) || isWrittenByInit(*skill.Path)
	})
}

// skillFolders names the repository's skills as the workspace has them, since their scripts are to work on its files.
func (s *setup) skillFolders(workspace string) []string {
	var folders []string
	for _, skill := range s.skills() {
		if skill.Source == rpc.SkillSourcePlugin {
			continue
		}
		folder := filepath.Dir(*skill.Path)
		if relative, isInside := s.inCheckout(folder); isInside && exists(filepath.Join(workspace, relative)) {
			folder = filepath.Join(workspace, relative)
		}
		folders = append(folders, folder)
	}
	slices.Sort(folders)
	return folders
}

// instructionsText is the instruction files as they were loaded. One that is for some paths only says so at its top.
func (s *setup) instructionsText() string {
	var text strings.Builder
	for _, source := range s.found.instructions {
		fmt.Fprintf(&text, "\n\n<custom_instruction file=%q>\n%s\n</custom_instruction>", source.SourcePath, strings.TrimSpace(source.Content))
	}
	return text.String()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
