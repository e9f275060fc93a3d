package acp

import (
	"maps"
	"os"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"ralph/config"
)

// serversOf gives the MCP servers of Ralph's settings the protocol's form.
func serversOf(declared map[string]config.MCPServer) []sdk.McpServer {
	var servers []sdk.McpServer
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		servers = append(servers, serverOf(name, declared[name]))
	}
	return servers
}

func serverOf(name string, server config.MCPServer) sdk.McpServer {
	headers := []sdk.HttpHeader{}
	for header, value := range server.Headers {
		headers = append(headers, sdk.HttpHeader{Name: header, Value: os.ExpandEnv(value)})
	}
	switch server.Type {
	case "http":
		return sdk.McpServer{Http: &sdk.McpServerHttpInline{Type: server.Type, Name: name, Url: server.URL, Headers: headers}}
	case "sse":
		return sdk.McpServer{Sse: &sdk.McpServerSseInline{Type: server.Type, Name: name, Url: server.URL, Headers: headers}}
	}
	env := []sdk.EnvVariable{}
	for variable, value := range server.Env {
		env = append(env, sdk.EnvVariable{Name: variable, Value: os.ExpandEnv(value)})
	}
	return sdk.McpServer{Stdio: &sdk.McpServerStdio{Name: name, Command: server.Command, Args: append([]string{}, server.Args...), Env: env}}
}
