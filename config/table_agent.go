package config

// agentSettings choose the agent's models and tools.
var agentSettings = []setting{
	{"defaultModel", flag{name: "model", short: "m", alias: "model-run", arg: "MODEL"}, "the model that works on tasks, instead of Copilot's choice",
		func(s *Settings) field { return textField{&s.DefaultModel} }},
	{"planModel", flag{name: "model-plan", alias: "sdd-model", arg: "MODEL"}, "the model that writes plans and specs",
		func(s *Settings) field { return textField{&s.PlanModel} }},
	{"reviewModel", flag{name: "model-review", arg: "MODEL"}, "the model that reviews",
		func(s *Settings) field { return textField{&s.ReviewModel} }},
	{"escalationModel", flag{name: "model-escalation", arg: "MODEL"}, "the model that takes over a task on which the first is stuck",
		func(s *Settings) field { return textField{&s.EscalationModel} }},
	{"fallbackModel", flag{name: "model-fallback", arg: "MODEL"}, "the model that takes over while another is rate-limited",
		func(s *Settings) field { return textField{&s.FallbackModel} }},
	{"reasoningEffort", flag{name: "reasoning-effort", arg: "LEVEL"}, "how hard a model that supports it thinks",
		func(s *Settings) field {
			return choiceField{&s.ReasoningEffort, []string{"", "low", "medium", "high", "xhigh", "max"}}
		}},
	{"mcpServers", flag{}, "MCP servers for the agent",
		func(s *Settings) field { return serversField{&s.MCPServers} }},
}
