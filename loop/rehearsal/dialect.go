package rehearsal

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// ralphPrefix matches what agents put before the name of a tool that they get from Ralph's MCP server.
var ralphPrefix = regexp.MustCompile(`^(mcp_+)?ralph[-_.]+`)

// shells are the other agents' tools for a command, each with the argument that holds it.
var shells = map[string]string{"Bash": "command", "exec_command": "cmd"}

// dialect is the names under which an agent offers its tools. A script uses Copilot's names with every agent.
type dialect []string

// plain lists the tools as a script knows them.
func (d dialect) plain() []string {
	var names []string
	for _, offered := range d {
		names = append(names, plainName(offered))
	}
	return names
}

func plainName(offered string) string {
	// This tool's own name starts like a prefix.
	if offered == "ralph_verify" {
		return offered
	}
	return ralphPrefix.ReplaceAllString(offered, "")
}

// translate gives a reply's calls the names and arguments that the agent expects.
func (d dialect) translate(reply Reply) Reply {
	reply.Calls = slices.Clone(reply.Calls)
	for i, call := range reply.Calls {
		reply.Calls[i] = d.translateCall(call)
	}
	return reply
}

func (d dialect) translateCall(call Call) Call {
	for _, offered := range d {
		if plainName(offered) == call.Name {
			return Call{Name: offered, Arguments: call.Arguments}
		}
		if argument, isShell := shells[offered]; isShell && call.Name == "bash" {
			var arguments Args
			_ = json.Unmarshal([]byte(call.Arguments), &arguments) // The agent answers a call without a command.
			return Call{Name: offered, Arguments: encode(Args{argument: arguments["command"]})}
		}
	}
	return call
}

// splitNamespace takes apart the name of a tool that the responses format offers within a namespace.
func splitNamespace(offered string) (namespace, name string) {
	namespace, name, hasOne := strings.Cut(offered, ".")
	if !hasOne {
		return "", offered
	}
	return namespace, name
}
