package copilot

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/github/copilot-sdk/go"

	"ralph/config"
)

// repositoryServers are the MCP servers that a repository declares, by name.
type repositoryServers map[string]declaredServer

// declaredServer is a server with every member that it was declared with, so that Copilot can read those that Ralph does not know.
type declaredServer map[string]json.RawMessage

// serverPaths are in rising order of rank.
var serverPaths = []string{".github/mcp.json", ".mcp.json"}

// builtInServer is GitHub's own, which Copilot connects to for anyone who is signed in.
const builtInServer = "github-mcp-server"

func readRepositoryServers(root string, disabled []string) (repositoryServers, error) {
	servers := repositoryServers{}
	for _, path := range serverPaths {
		file, err := readJSON[map[string]json.RawMessage](root, path)
		if err != nil {
			return nil, err
		}
		// The servers may also stand at the top of the file.
		declared, isWrapped := file["mcpServers"]
		if !isWrapped {
			declared = encode(file)
		}
		var inFile repositoryServers
		if err := json.Unmarshal(declared, &inFile); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		maps.Copy(servers, inFile)
	}
	maps.DeleteFunc(servers, func(name string, server declaredServer) bool {
		return slices.Contains(disabled, name) || server.target() == ""
	})
	return servers, nil
}

func (servers repositoryServers) commands() []string {
	var commands []string
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		server := servers[name]
		commands = append(commands, withDigest("MCP server "+name+": "+server.target(), encode(server)))
	}
	return commands
}

// target is the server's command line or its address.
func (server declaredServer) target() string {
	var known struct {
		URL, Command string
		Args         []string
	}
	_ = json.Unmarshal(encode(server), &known) // Copilot reports a member of the wrong type when it starts the server.
	return strings.TrimSpace(known.URL + " " + known.Command + " " + strings.Join(known.Args, " "))
}

// in returns the server as it is started for a session in a folder.
func (server declaredServer) in(dir string) sdk.MCPServerConfig {
	members := maps.Clone(server)
	if members["tools"] == nil {
		members["tools"] = encode(allTools)
	}
	var cwd string
	_ = json.Unmarshal(members["cwd"], &cwd) // Most servers name no folder.
	if members["command"] != nil && !filepath.IsAbs(cwd) && !strings.HasPrefix(cwd, "$") {
		members["cwd"] = encode(filepath.Join(dir, cwd))
	}
	return verbatimServer{members: members}
}

// verbatimServer reaches the runtime as it was declared. The embedded type only makes it one of the SDK's servers.
type verbatimServer struct {
	sdk.MCPStdioServerConfig
	members declaredServer
}

func (v verbatimServer) MarshalJSON() ([]byte, error) { return json.Marshal(v.members) }

var allTools = []string{"*"}

// ownServer converts a server of Ralph's own settings.
func ownServer(server config.MCPServer, dir string) sdk.MCPServerConfig {
	tools := server.Tools
	if tools == nil {
		tools = allTools
	}
	if server.URL != "" {
		return sdk.MCPHTTPServerConfig{URL: server.URL, Headers: server.Headers, Tools: tools}
	}
	return sdk.MCPStdioServerConfig{Command: server.Command, Args: server.Args, Env: server.Env, Tools: tools, WorkingDirectory: dir}
}
