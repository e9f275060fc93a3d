package copilot

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"

	"ralph/assets"
)

// customAgent is an agent of the user's or the repository's that the executor may hand work to.
type customAgent struct {
	name string
	// file has no content for the agent of a plugin, which comes with its plugin.
	file copiedFile
	// commands are the servers and hooks that it brings with it, if it is the repository's.
	commands []string
}

// agentsFolder is where a session's copy of the set-up has the agents.
const agentsFolder = "agents"

func readCustomAgents(found []rpc.AgentInfo, disabled []string) ([]customAgent, error) {
	var agents []customAgent
	for _, info := range found {
		if info.Path == nil || value(info.DisableModelInvocation) || slices.Contains(disabled, info.ID) {
			continue
		}
		if value(info.Source) == rpc.AgentInfoSourcePlugin {
			agents = append(agents, customAgent{name: info.ID})
			continue
		}
		if isWrittenByInit(*info.Path) {
			continue
		}
		content, err := os.ReadFile(*info.Path)
		if err != nil {
			return nil, err
		}
		custom := customAgent{name: info.ID, file: copiedFile{path: path.Join(agentsFolder, filepath.Base(*info.Path)), content: content}}
		if value(info.Source) != rpc.AgentInfoSourceUser {
			custom.commands = commandsOfAgent(info)
		}
		agents = append(agents, custom)
	}
	return agents, nil
}

// isWrittenByInit reports whether a file is one of those that `ralph init` writes. Ralph plays those roles itself.
func isWrittenByInit(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	return slices.ContainsFunc(assets.Agents(), func(own assets.File) bool { return strings.HasSuffix(file, "/"+strings.ToLower(own.Path)) })
}

func commandsOfAgent(info rpc.AgentInfo) []string {
	var commands []string
	for _, name := range slices.Sorted(maps.Keys(info.MCPServers)) {
		declared := encode(info.MCPServers[name])
		var server declaredServer
		_ = json.Unmarshal(declared, &server) // The digest covers a declaration of any shape.
		commands = append(commands, withDigest("MCP server "+name+" of the agent "+info.ID+": "+server.target(), declared))
	}
	if len(info.Hooks) > 0 {
		commands = append(commands, hookDefinition{source: "the agent " + info.ID, hooks: encode(info.Hooks)}.commands()...)
	}
	return commands
}

// countsForDelegator reports whether an event of a custom agent's counts as one of the session that has handed it the work.
// Its start, its end, its tokens and its calls do. Its words and its turns do not, since its answer comes back as the result of a tool.
func countsForDelegator(data sdk.SessionEventData) bool {
	switch data.(type) {
	case *sdk.AssistantUsageData, *sdk.AssistantStreamingDeltaData, *sdk.ToolExecutionStartData, *outputSoFar, *sdk.ToolExecutionCompleteData,
		*sdk.SubagentStartedData, *sdk.SubagentCompletedData, *sdk.SubagentFailedData:
		return true
	}
	return false
}

// trackDelegation keeps count of the custom agents at work.
func (t *turn) trackDelegation(data sdk.SessionEventData) {
	switch d := data.(type) {
	case *sdk.SubagentStartedData:
		t.delegated[d.ToolCallID] = true
	case *sdk.SubagentCompletedData:
		delete(t.delegated, d.ToolCallID)
	case *sdk.SubagentFailedData:
		delete(t.delegated, d.ToolCallID)
	}
}
