package config

// planSettings are about the plan, and what the agent is told beside it.
var planSettings = []setting{
	{"planSource", flag{}, "where tasks come from",
		func(s *Settings) field {
			return choiceField{&s.PlanSource, []string{"local", "github", "beads", "command"}}
		}},
	{"localPlanFile", flag{}, "the plan to run when none is named",
		func(s *Settings) field { return textField{&s.LocalPlanFile} }},
	{"format", flag{name: "format", arg: "FORMAT"}, "the plan's format, instead of detecting it",
		func(s *Settings) field {
			return choiceField{&s.Format, []string{"", "prd", "checklist", "headings", "specs", "prose", "table", "backlog", "bmad", "cursor", "gsd", "github", "beads", "command"}}
		}},
	{"tracker.list", flag{}, "a command that prints your tracker's tasks as JSON",
		func(s *Settings) field { return textField{&s.Tracker.List} }},
	{"tracker.tell", flag{}, "a command that is told when one of those tasks is done, failed or reopened",
		func(s *Settings) field { return textField{&s.Tracker.Tell} }},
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
}
