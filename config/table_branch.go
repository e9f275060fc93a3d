package config

// branchSettings say where finished work goes.
var branchSettings = []setting{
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
}
