package config

import (
	"regexp"
	"strings"

	"github.com/tailscale/hujson"
)

// agentField is an agent's name, which has no colon so that it can stand before a model's.
type agentField struct{ textField }

var agentName = regexp.MustCompile(`^[\w.-]+$`)

func (agentField) accepts() string {
	return "one of " + strings.Join(knownAgents, ", ") + ", or a name from `agents`"
}

func (f agentField) decode(v hujson.Value) error {
	if !agentName.MatchString(scalar(v)) {
		return mismatch(v, f)
	}
	return f.textField.decode(v)
}

// agentsField is the commands of agents, by name.
type agentsField struct{ to *map[string]AgentCommand }

func (agentsField) literal(typed string) string { return jsonOrString(typed) }
func (agentsField) accepts() string             { return "an object of agents by name" }

func (f agentsField) String() string {
	if len(*f.to) == 0 {
		return "{}"
	}
	return compactJSON(*f.to)
}

func (f agentsField) decode(v hujson.Value) error {
	*f.to = map[string]AgentCommand{}
	return eachMember(v, func(key, value hujson.Value) error {
		name := scalar(key)
		if name == Copilot || !agentName.MatchString(name) {
			return faultAt(key, "cannot have the name %q: use letters, digits and dashes, and any name but %s", name, Copilot)
		}
		var added AgentCommand
		members := map[string]decoder{"command": textField{&added.Command}, "args": listField{&added.Args}, "credentials": listField{&added.Credentials}}
		if err := decodeObject(value, members); err != nil {
			return err
		}
		if added.Command == "" {
			return faultAt(value, `needs a "command" for the agent %q`, name)
		}
		(*f.to)[name] = added
		return nil
	})
}
