package cli

import (
	"context"
	"slices"
	"strings"
	"sync"

	"ralph/config"
	"ralph/gitops"
	"ralph/loop/agent/acp"
	"ralph/loop/agent/copilot"
	"ralph/loop/proc"
)

// credentialsOf names the variables that hold secrets of Ralph's, and of the agents in use.
// Those of other agents are left alone, since a project's own tests may need them.
func credentialsOf(settings *config.Settings) []string {
	credentials := slices.Clone(copilot.Credentials)
	for _, name := range settings.AgentsInUse() {
		kind, _ := acp.Find(name, settings.Agents) // Copilot is no such agent, and a wrong name is reported at its start.
		for _, variable := range kind.Credentials {
			credentials = append(credentials, strings.ToUpper(variable))
		}
	}
	return credentials
}

// otherAgents are the agents beside Copilot that a command has started, each once.
type otherAgents struct {
	mu      sync.Mutex
	started map[string]*acp.Agent
}

// connect starts an agent, unless it has been. Of all the credentials it gets only its own.
func (o *otherAgents) connect(ctx context.Context, name string, settings *config.Settings, processTag string) (*acp.Agent, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if started := o.started[name]; started != nil {
		return started, nil
	}
	kind, err := acp.Find(name, settings.Agents)
	if err != nil {
		return nil, err
	}
	hidden := slices.DeleteFunc(credentialsOf(settings), func(variable string) bool {
		return slices.ContainsFunc(kind.Credentials, func(own string) bool { return strings.EqualFold(own, variable) })
	})
	started, err := acp.Start(ctx, kind, append(proc.Environ(hidden), processTag, gitops.AgentEnv))
	if err != nil {
		return nil, err
	}
	if o.started == nil {
		o.started = map[string]*acp.Agent{}
	}
	o.started[name] = started
	return started, nil
}

func (o *otherAgents) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, started := range o.started {
		started.Close()
	}
}
