package config

import (
	"maps"
	"slices"
	"strings"
)

// Copilot is the agent that works unless another is chosen.
const Copilot = "copilot"

// knownAgents need no command in the settings.
var knownAgents = []string{Copilot, "claude", "codex", "gemini", "opencode"}

// AgentCommand starts an agent that speaks the Agent Client Protocol.
type AgentCommand struct {
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	// Credentials name the variables that hold its secrets.
	Credentials []string `json:"credentials,omitempty"`
}

// AgentNames lists the known agents, and then those that the settings add.
func AgentNames(added map[string]AgentCommand) []string {
	isKnown := func(name string) bool { return slices.Contains(knownAgents, name) }
	return slices.Concat(knownAgents, slices.DeleteFunc(slices.Sorted(maps.Keys(added)), isKnown))
}

// SplitModel reads AGENT:MODEL. A model's own name may have a colon, so any other text is a model of the working agent.
func (s *Settings) SplitModel(named string) (agent, model string) {
	agent, model, hasColon := strings.Cut(named, ":")
	if hasColon && slices.Contains(AgentNames(s.Agents), agent) {
		return agent, model
	}
	return s.Agent, named
}

// Reviewing is the model that reviews the work of another.
func (s *Settings) Reviewing(working string) string {
	switch {
	case s.ReviewAgent != "" && s.ReviewAgent != s.Agent:
		return s.ReviewAgent + ":" + s.ReviewModel
	case s.ReviewModel != "":
		return s.ReviewModel
	}
	return working
}

// Models are the models that a run may ask for, with the one that does the work first. Some may be "".
func (s *Settings) Models(working string) []string {
	return []string{working, s.Reviewing(""), s.PlanModel, s.EscalationModel, s.FallbackModel}
}

// AgentsInUse are the agents that a run may ask for, with the one that does the work first.
func (s *Settings) AgentsInUse() []string {
	names := []string{s.Agent}
	// This one is listed even if it is no agent's name, so that the mistake is reported.
	if s.ReviewAgent != "" && s.ReviewAgent != s.Agent {
		names = append(names, s.ReviewAgent)
	}
	for _, model := range s.Models(s.DefaultModel) {
		if name, _ := s.SplitModel(model); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
