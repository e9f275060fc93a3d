package config

import "time"

// limitSettings bound what a task and a run may use.
var limitSettings = []setting{
	{"maxIterations", flag{name: "iterations", short: "n", arg: "N"}, "iterations a task may take",
		func(s *Settings) field { return countField[int]{&s.MaxIterations, 1, unbounded} }},
	{"unlimited", flag{name: "unlimited"}, "allow more than 50 iterations",
		func(s *Settings) field { return toggleField{&s.Unlimited} }},
	{"maxRetriesPerTask", flag{}, "attempts at a task in all, each from a fresh start",
		func(s *Settings) field { return countField[int]{&s.MaxRetriesPerTask, 1, unbounded} }},
	{"maxTokens", flag{name: "max-tokens", arg: "N"}, "tokens a task may use: uncached input plus output",
		func(s *Settings) field { return countField[int64]{&s.MaxTokens, 1, unbounded} }},
	{"maxRunTokens", flag{name: "max-run-tokens", arg: "N"}, "tokens the whole run may use; 0 is no limit",
		func(s *Settings) field { return countField[int64]{&s.MaxRunTokens, 0, unbounded} }},
	{"maxCredits", flag{name: "max-credits", arg: "N"}, "credits the whole run may use, or premium requests on a plan that bills those; 0 is no limit",
		func(s *Settings) field { return amountField{&s.MaxCredits} }},
	{"timeout", flag{name: "timeout", arg: "TIME"}, "time limit of the whole run; a bare number is minutes",
		func(s *Settings) field { return durationField{&s.Timeout, time.Minute} }},
	{"iterationTimeout", flag{name: "iteration-timeout", arg: "TIME"}, "time limit of an iteration; a bare number is seconds",
		func(s *Settings) field { return durationField{&s.IterationTimeout, time.Second} }},
	{"stallTimeout", flag{name: "stall-timeout", arg: "TIME"}, "how long the model may stay silent; a bare number is seconds",
		func(s *Settings) field { return durationField{&s.StallTimeout, time.Second} }},
	{"checkTimeout", flag{name: "check-timeout", arg: "TIME"}, "time limit of a check; a bare number is seconds",
		func(s *Settings) field { return durationField{&s.CheckTimeout, time.Second} }},
	{"answerTimeout", flag{name: "answer-timeout", arg: "TIME"}, "how long the agent's question waits for you; a bare number is seconds",
		func(s *Settings) field { return durationField{&s.AnswerTimeout, time.Second} }},
}
