package config

import "time"

// setting is a row of the table.
type setting struct {
	key  string
	flag flag
	help string
	// field binds the row to its place in a Settings.
	field func(*Settings) field
}

// flag is a setting's form on the command line. A name that starts with "no-"
// turns its setting off.
type flag struct{ name, short, alias, arg string }

// table has every setting. To add one, add a field to Settings and a row here, and run `go test ./config -update`.
var table = []setting{
	{"planSource", flag{}, "where tasks come from",
		func(s *Settings) field { return choiceField{&s.PlanSource, []string{"local", "github"}} }},
	{"localPlanFile", flag{}, "the plan to run when none is named",
		func(s *Settings) field { return textField{&s.LocalPlanFile} }},
	{"format", flag{name: "format", arg: "FORMAT"}, "the plan's format, instead of detecting it",
		func(s *Settings) field {
			return choiceField{&s.Format, []string{"", "prd", "checklist", "headings", "specs", "prose", "github"}}
		}},
	{"sdd", flag{name: "no-sdd"}, "split a prose file into specs before running it",
		func(s *Settings) field { return toggleField{&s.SDD} }},
	{"context", flag{name: "context", short: "c", arg: "GLOB"}, "files to point the agent at",
		func(s *Settings) field { return listField{&s.Context} }},
	{"promptTemplate", flag{}, "more instructions for the agent: a file, or the text itself",
		func(s *Settings) field { return textField{&s.PromptTemplate} }},
	{"progressVerbosity", flag{}, "how much the log in PROGRESS.md says",
		func(s *Settings) field {
			return choiceField{&s.ProgressVerbosity, []string{"minimal", "standard", "full"}}
		}},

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

	{"checks", flag{name: "check", arg: "CMD"}, "commands that must pass, instead of those detected",
		func(s *Settings) field { return checksField{&s.Checks} }},
	{"extraChecks", flag{}, "commands that must pass, beside those detected",
		func(s *Settings) field { return checksField{&s.ExtraChecks} }},
	{"skipChecks", flag{name: "skip-check", arg: "NAME"}, "checks to leave out",
		func(s *Settings) field { return listField{&s.SkipChecks} }},
	{"review", flag{name: "no-review"}, "have each task reviewed",
		func(s *Settings) field { return toggleField{&s.Review} }},
	{"requireProof", flag{name: "require-proof"}, "take a change to the code only with a test that fails without it",
		func(s *Settings) field { return toggleField{&s.RequireProof} }},
	{"pauseBetweenTasks", flag{name: "pause-between-tasks"}, "wait for your approval after each task",
		func(s *Settings) field { return toggleField{&s.PauseBetweenTasks} }},
	{"failFast", flag{name: "fail-fast"}, "stop at the first task that fails",
		func(s *Settings) field { return toggleField{&s.FailFast} }},
	{"allowDelete", flag{name: "allow-delete", arg: "GLOB"}, "files from before the run that the agent may delete",
		func(s *Settings) field { return globsField{listField{&s.AllowDelete}} }},
	{"sandbox", flag{name: "sandbox"}, "run the agent's commands in Copilot's sandbox",
		func(s *Settings) field { return toggleField{&s.Sandbox} }},
	{"parallel", flag{name: "parallel", arg: "N"}, "tasks to work on at once",
		func(s *Settings) field { return countField[int]{&s.Parallel, 1, 16} }},
	{"setup", flag{name: "setup", arg: "CMD"}, "a command that prepares a workspace, beyond the copies of your untracked files",
		func(s *Settings) field { return textField{&s.Setup} }},
	{"shared", flag{name: "share", arg: "PATH"}, "untracked paths, such as large data, that a workspace links to instead of copying",
		func(s *Settings) field { return listField{&s.Shared} }},
	{"inPlace", flag{name: "in-place"}, "have the agent work in your own checkout, and not in a workspace",
		func(s *Settings) field { return toggleField{&s.InPlace} }},

	{"branch", flag{name: "branch", short: "b", arg: "NAME"}, "the branch to work on",
		func(s *Settings) field { return textField{&s.Branch} }},
	{"branchPrefix", flag{}, "what the names of new branches start with",
		func(s *Settings) field { return textField{&s.BranchPrefix} }},
	{"autoCommit", flag{name: "no-commit"}, "commit each finished task on the branch",
		func(s *Settings) field { return toggleField{&s.AutoCommit} }},
	{"commitProgress", flag{}, "commit PROGRESS.md with each task; otherwise it stays off the branch",
		func(s *Settings) field { return toggleField{&s.CommitProgress} }},
	{"commitMessage", flag{}, "the message of a finished task's commit",
		func(s *Settings) field { return templateField{textField{&s.CommitMessage}} }},
	{"autoPush", flag{}, "push the branch",
		func(s *Settings) field { return toggleField{&s.AutoPush} }},
	{"pushStrategy", flag{}, "when autoPush pushes",
		func(s *Settings) field {
			return choiceField{&s.PushStrategy, []string{"per-task", "per-run", "manual"}}
		}},
	{"pr", flag{name: "pr"}, "push the branch and open a pull request",
		func(s *Settings) field { return toggleField{&s.PR} }},
	{"githubRepo", flag{name: "repo", arg: "OWNER/REPO"}, "the repository whose issues are the plan",
		func(s *Settings) field { return textField{&s.GithubRepo} }},
	{"githubLabel", flag{name: "label", arg: "LABEL"}, "only issues with this label",
		func(s *Settings) field { return textField{&s.GithubLabel} }},
	{"githubMilestone", flag{name: "milestone", arg: "NAME"}, "only issues of this milestone",
		func(s *Settings) field { return textField{&s.GithubMilestone} }},
	{"githubAssignee", flag{name: "assignee", arg: "LOGIN"}, "only issues assigned to this user",
		func(s *Settings) field { return textField{&s.GithubAssignee} }},

	{"verbose", flag{name: "verbose", short: "v"}, "also show prompts, tool output and git commands",
		func(s *Settings) field { return toggleField{&s.Verbose} }},
	{"notify", flag{name: "no-notify"}, "send a notification when Ralph needs you or ends",
		func(s *Settings) field { return toggleField{&s.Notify} }},
	{"hooks.runStart", flag{}, "a command to run when a run starts",
		func(s *Settings) field { return textField{&s.Hooks.RunStart} }},
	{"hooks.taskDone", flag{}, "a command to run when a task is done",
		func(s *Settings) field { return textField{&s.Hooks.TaskDone} }},
	{"hooks.taskFailed", flag{}, "a command to run when a task fails",
		func(s *Settings) field { return textField{&s.Hooks.TaskFailed} }},
	{"hooks.waiting", flag{}, "a command to run when Ralph waits for you",
		func(s *Settings) field { return textField{&s.Hooks.Waiting} }},
	{"hooks.runEnd", flag{}, "a command to run when a run ends",
		func(s *Settings) field { return textField{&s.Hooks.RunEnd} }},
}
