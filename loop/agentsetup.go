package loop

import (
	"context"
	"os"
	"strings"

	"ralph/config"
	"ralph/loop/agent"
	"ralph/loop/event"
	"ralph/loop/phrase"
)

// LoadAgentSetup has the agent read the user's set-up, for work outside a run: a plan, a review or a listing. It asks nothing.
// The repository's commands are allowed only by --yes, or if the user has trusted them for a run.
func LoadAgentSetup(ctx context.Context, o Options, connected agent.Agent) (agent.Setup, error) {
	setup, err := connected.Load(ctx, o.Repo.Root)
	if err != nil {
		return agent.Setup{}, err
	}
	if o.Yes || isTrusted(agentTrustFile(o), setup.Commands) {
		connected.Trust()
	}
	return printable(o, setup), nil
}

// setUpAgent has the agent read the user's set-up for a run. The repository's commands in it need the same trust as those in Ralph's settings.
func setUpAgent(ctx context.Context, o Options, connected agent.Agent, confirm Confirm) (agent.Setup, error) {
	setup, err := connected.Load(ctx, o.Repo.Root)
	if err != nil {
		return agent.Setup{}, err
	}
	shown := printable(o, setup)
	if len(setup.Commands) > 0 && confirm != nil && !o.Yes && !isTrusted(agentTrustFile(o), setup.Commands) {
		question := "Run the hooks and MCP servers that this repository gives " + agentsInWords(&o.Settings) + "?"
		if err := require(ctx, confirm, question, strings.Join(shown.Commands, "\n")); err != nil {
			return agent.Setup{}, err
		}
		if err := os.WriteFile(agentTrustFile(o), []byte(digestOf(setup.Commands)), 0o600); err != nil {
			return agent.Setup{}, err
		}
	}
	connected.Trust()
	return shown, nil
}

func agentTrustFile(o Options) string { return Store(o.Repo).File("trusted-for-agent") }

// printable returns a copy that is fit to be shown: it has no secrets, and nothing that a terminal would obey.
func printable(o Options, setup agent.Setup) agent.Setup {
	secrets := Secrets(o.Repo, o.Credentials)
	clean := func(texts []string) []string {
		var cleaned []string
		for _, text := range texts {
			cleaned = append(cleaned, secrets.Clean(event.Printable(text)))
		}
		return cleaned
	}
	shown := agent.Setup{Commands: clean(setup.Commands), Warnings: clean(setup.Warnings)}
	for _, part := range setup.Parts {
		shown.Parts = append(shown.Parts, agent.SetupPart{Kind: part.Kind, Names: clean(part.Names)})
	}
	return shown
}

// agentsInWords names the agents in use.
func agentsInWords(settings *config.Settings) string {
	var names []string
	for _, name := range settings.AgentsInUse() {
		names = append(names, phrase.Agent(name))
	}
	return strings.Join(names, " or ")
}

// agentUnlessCopilot is the working agent as events and reports have it.
func agentUnlessCopilot(settings *config.Settings) string {
	if settings.Agent == config.Copilot {
		return ""
	}
	return settings.Agent
}
