package copilot

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/github/copilot-sdk/go/rpc"

	"ralph/loop/agent"
)

// describe lists the set-up for people.
func (s *setup) describe() agent.Setup {
	described := agent.Setup{Commands: slices.Concat(s.hooks.commands(), s.servers.commands()), Warnings: s.warnings}
	for _, custom := range s.agents {
		described.Commands = append(described.Commands, custom.commands...)
	}
	add := func(kind string, names ...string) {
		names = slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return name == "" })
		if len(names) > 0 {
			described.Parts = append(described.Parts, agent.SetupPart{Kind: kind, Names: slices.Compact(names)})
		}
	}
	add("model", s.settings.Model)
	add("effort", s.settings.Effort)
	add("instructions", mapped(s.found.instructions, func(i rpc.InstructionSource) string { return i.SourcePath })...)
	add("skills", mapped(s.skills(), func(skill rpc.ServerSkill) string { return skill.Name })...)
	add("agents", mapped(s.agents, func(custom customAgent) string { return custom.name })...)
	add("MCP servers", s.serverNames()...)
	add("hooks", s.hookNames()...)
	add("plugins", mapped(s.found.plugins, func(p rpc.InstalledPluginInfo) string { return p.Name })...)
	add("denied URLs", s.settings.DeniedURLs...)
	add("your organisation manages", s.found.organisation.keys...)
	return described
}

func (s *setup) serverNames() []string {
	names := slices.Collect(maps.Keys(s.servers))
	for _, server := range s.found.servers {
		if server.Enabled && server.Source != rpc.MCPServerSourceWorkspace && !slices.Contains(s.settings.DisabledServers, server.Name) {
			names = append(names, server.Name)
		}
	}
	return names
}

func (s *setup) hookNames() []string {
	names := mapped(s.hooks.definitions, func(d hookDefinition) string { return d.source })
	for _, hook := range s.found.hooks {
		names = append(names, value(hook.Source))
	}
	return names
}

// withDigest makes a line for people change with all that lies behind it, such as variables, whose values may be secrets.
func withDigest(line string, content []byte) string {
	return fmt.Sprintf("%s (digest %.8x)", line, sha256.Sum256(content))
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
