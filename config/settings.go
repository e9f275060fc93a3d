// Package config owns Ralph's settings: one table, from which the flags, the
// environment variables, the settings files, `ralph config` and
// docs/settings.md all follow. It imports no Ralph package but its own textfile.
package config

import (
	"strings"
	"time"
)

// Settings is every value that a user can set. The table says what each means.
// A duration of 0 is no limit.
type Settings struct {
	PlanSource, LocalPlanFile, Format string

	MaxIterations, MaxRetriesPerTask int
	Unlimited                        bool
	MaxTokens, MaxRunTokens          int64
	MaxCredits                       float64

	Timeout, IterationTimeout, StallTimeout, CheckTimeout, AnswerTimeout time.Duration

	Agent, ReviewAgent string
	Agents             map[string]AgentCommand

	DefaultModel, PlanModel, ReviewModel, EscalationModel, FallbackModel, ReasoningEffort string

	Review, AutoCommit, SDD bool
	Checks, ExtraChecks     []Check
	SkipChecks, Context     []string

	Branch, BranchPrefix, CommitMessage, PromptTemplate, ProgressVerbosity string

	PauseBetweenTasks, RequireProof, FailFast, Sandbox, PR, Verbose, Notify bool

	InPlace, CommitProgress bool
	Shared                  []string

	LookAhead     bool
	CommandsAhead string

	Parallel    int
	Setup       string
	AllowDelete []string

	AutoPush                                                               bool
	PushStrategy, GithubRepo, GithubLabel, GithubMilestone, GithubAssignee string

	Theme  string
	Keymap Keymap

	MCPServers map[string]MCPServer
	Hooks      Hooks
	Tracker    Tracker

	origins map[string]Origin
}

// Check is a command that must pass before a task is done.
type Check struct {
	Name, Command string
	// Paths limits the check to changes that match one of these globs.
	Paths []string
	// AtEnd runs the check at the end of the run instead of at each claim.
	AtEnd bool
	// Timeout of 0 leaves the limit to Settings.CheckTimeout.
	Timeout time.Duration
	// Alone keeps a linter or a type check from running beside other checks.
	Alone bool
}

// MCPServer is a Model Context Protocol server that the agent may use.
type MCPServer struct {
	// Type is "stdio", which has a Command, or "http" or "sse", which have a URL.
	Type    string            `json:"type"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Tools   []string          `json:"tools,omitempty"`
}

// Tracker has the user's commands for a tracker that Ralph does not know.
type Tracker struct{ List, Tell string }

// Hooks are the user's commands for moments of a run.
type Hooks struct{ RunStart, TaskDone, TaskFailed, Waiting, RunEnd string }

// Defaults returns the settings that hold when nothing is set.
func Defaults() Settings {
	return Settings{
		PlanSource:        "local",
		Agent:             Copilot,
		MaxIterations:     10,
		MaxRetriesPerTask: 2,
		MaxTokens:         1_000_000,
		IterationTimeout:  30 * time.Minute,
		StallTimeout:      5 * time.Minute,
		CheckTimeout:      30 * time.Minute,
		AnswerTimeout:     2 * time.Minute,
		Review:            true,
		AutoCommit:        true,
		CommitProgress:    true,
		SDD:               true,
		Notify:            true,
		BranchPrefix:      "ralph/",
		CommitMessage:     "{subject}",
		ProgressVerbosity: "standard",
		Theme:             "auto",
		Parallel:          1,
		LookAhead:         true,
		CommandsAhead:     "wait",
		PushStrategy:      "per-task",
	}
}

// Origin is where a value came from. The zero Origin is the default.
type Origin struct {
	// Name is a flag, an environment variable or a file.
	Name string
	// InRepo says that Name is a file of the repository, which others may have written.
	InRepo bool
}

func (o Origin) String() string {
	if o.Name == "" {
		return "default"
	}
	return o.Name
}

// Origin says where a setting's value came from. For a group such as "hooks" it
// is the repository if that set any member.
func (s Settings) Origin(key string) Origin {
	origin := s.origins[key]
	for _, row := range table {
		member, isSet := s.origins[row.key]
		if isSet && !origin.InRepo && strings.HasPrefix(row.key, key+".") {
			origin = member
		}
	}
	return origin
}

// Entry is one setting as `ralph config list` shows it.
type Entry struct {
	Key, Value string
	Origin     Origin
	Help       string
}

// List returns every setting, with the secrets of MCP servers hidden.
func (s Settings) List() []Entry {
	entries := make([]Entry, len(table))
	for i, row := range table {
		entries[i] = Entry{Key: row.key, Value: row.field(&s).String(), Origin: s.origins[row.key], Help: row.help}
	}
	return entries
}

// Get returns one setting's value as List shows it.
func (s Settings) Get(key string) (string, error) {
	row, err := findSetting(key)
	if err != nil {
		return "", err
	}
	return row.field(&s).String(), nil
}
