package loop

import (
	"context"
	"strings"

	"ralph/loop/agent"
)

// agentCommands are the commands of the agents in use that come from the repository's settings.
// They are trusted apart from the others, since they also run for a plan, a review or a listing.
func agentCommands(o Options) trustedCommands {
	var commands []string
	for _, name := range o.Settings.AgentsInUse() {
		added := o.Settings.Agents[name]
		line := strings.Join(append([]string{added.Command}, added.Args...), " ")
		if len(added.Credentials) > 0 {
			line += " (with " + strings.Join(added.Credentials, ", ") + ")"
		}
		commands = append(commands, ifFromRepository(&o.Settings, "agents", "agent "+name, line)...)
	}
	return trustedCommands{commands: commands, file: "trusted-agents", question: "Start the agent that this repository's settings name?"}
}

// ConnectAgent returns the agent for work outside a run. It starts no command of the repository's that the user has not agreed to.
func ConnectAgent(ctx context.Context, o Options) (agent.Agent, error) {
	if o.Confirm != nil {
		if err := agentCommands(o).confirm(ctx, o, o.Confirm); err != nil {
			return nil, err
		}
	}
	return connectUnasked(ctx, o)
}

// connectUnasked is ConnectAgent where no question can be put.
func connectUnasked(ctx context.Context, o Options) (agent.Agent, error) {
	if err := agentCommands(o).require(o); err != nil {
		return nil, err
	}
	return o.Agent(ctx, &o.Settings)
}

// canWorkInPlace says why one of the agents that may work on a task cannot be let into the user's checkout.
func canWorkInPlace(ctx context.Context, o Options, model string) error {
	connected, err := o.Agent(ctx, &o.Settings)
	if err != nil {
		return err
	}
	return connected.Ready(ctx, agent.Needs{Models: []string{model, o.Settings.EscalationModel, o.Settings.FallbackModel}, InPlace: true})
}
