package config

// agentSettings choose the agent, its models and its tools.
var agentSettings = []setting{
	{"agent", flag{name: "agent", arg: "NAME"}, "the coding agent that works on tasks",
		func(s *Settings) field { return agentField{textField{&s.Agent}} }},
	{"reviewAgent", flag{name: "agent-review", arg: "NAME"}, "the agent that reviews, instead of the one that works",
		func(s *Settings) field { return textField{&s.ReviewAgent} }},
	{"agents", flag{}, "further agents: commands that speak the Agent Client Protocol",
		func(s *Settings) field { return agentsField{&s.Agents} }},
	{"defaultModel", flag{name: "model", short: "m", alias: "model-run", arg: "MODEL"}, "the model that works on tasks, instead of the agent's choice",
		func(s *Settings) field { return textField{&s.DefaultModel} }},
	{"planModel", flag{name: "model-plan", alias: "sdd-model", arg: "MODEL"}, "the model that writes plans and specs",
		func(s *Settings) field { return textField{&s.PlanModel} }},
	{"reviewModel", flag{name: "model-review", arg: "MODEL"}, "the model that reviews",
		func(s *Settings) field { return textField{&s.ReviewModel} }},
	{"escalationModel", flag{name: "model-escalation", arg: "MODEL"}, "the model that takes over a task on which the first is stuck; AGENT:MODEL names another agent's",
		func(s *Settings) field { return textField{&s.EscalationModel} }},
	{"fallbackModel", flag{name: "model-fallback", arg: "MODEL"}, "the model that takes over while another is rate-limited; AGENT:MODEL names another agent's",
		func(s *Settings) field { return textField{&s.FallbackModel} }},
	{"reasoningEffort", flag{name: "reasoning-effort", arg: "LEVEL"}, "how hard a model that supports it thinks",
		func(s *Settings) field {
			return choiceField{&s.ReasoningEffort, []string{"", "low", "medium", "high", "xhigh", "max"}}
		}},
	{"mcpServers", flag{}, "MCP servers for the agent",
		func(s *Settings) field { return serversField{&s.MCPServers} }},
}
