package acp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ralph/config"
)

// Kind is all that differs between one agent and another.
type Kind struct {
	Name string
	// Credentials are the variables that may hold its secrets.
	Credentials []string

	// tested is the version that the contract suite runs, or "".
	tested string
	// command is the program with the user's own arguments, and args follow it.
	command, args []string
	// install and signIn say what to type if it is missing, or signed out.
	install, signIn string
	// signInCheck are arguments with which the command fails if nobody is signed in. Most agents refuse to open a session instead.
	signInCheck []string
	// modelsNeedSignIn says that it opens a session all the same, which then offers no model.
	modelsNeedSignIn bool
	// projectFiles are globs of the repository's own settings for the agent, which can have it run commands.
	projectFiles []string

	// settingsVariable gets the JSON object in settings, on top of what the user has put there.
	settingsVariable, settings string
	// sessionMeta goes with each new session, which is then put in the mode.
	sessionMeta json.RawMessage
	mode        string
	// asks says that with all this it asks before each command and edit, whatever its other settings allow.
	asks bool

	// stopsAtRelease says that a hook ends its turn once a call is told that its result follows. A cancelled turn would report no tokens.
	stopsAtRelease bool
	// countsEachTurn says that its token counts start again with each prompt. The protocol has them add up over a session.
	countsEachTurn bool
	// opensSlowly has sessions made ahead. That does not suit all: OpenCode keeps one set of MCP servers for a folder.
	opensSlowly bool
	// afterCancel is a prompt that reaches no model, for an agent that answers the first prompt after a cancelled one without waiting for it.
	afterCancel string
}

var kinds = []Kind{
	{
		Name: "claude", tested: "0.23.1",
		Credentials:  []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
		command:      []string{"claude-agent-acp"},
		install:      "install it with `npm install -g @zed-industries/claude-agent-acp`",
		signIn:       "run `claude-agent-acp --cli auth login`, or set ANTHROPIC_API_KEY",
		signInCheck:  []string{"--cli", "auth", "status"},
		projectFiles: []string{".claude/settings.json", ".claude/settings.local.json", ".mcp.json"},
		// A rule to ask outranks every rule to allow. The tools that are taken away would leave the folder, or outlast the session.
		sessionMeta: json.RawMessage(`{"claudeCode": {"options": {
			"settings": {"permissions": {"ask": ["Bash", "Edit", "Write", "NotebookEdit"]}, "sandbox": {"autoAllowBashIfSandboxed": false},
				"hooks": {"PostToolUse": [{"matcher": "mcp__ralph__.*", "hooks": [{"type": "command",
					"command": "grep -q '` + resultFollows + `' && echo '{\"continue\": false}' || true"}]}]}},
			"disallowedTools": ["EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree", "CronCreate", "CronDelete", "CronList"],
			"persistSession": false}}}`),
		mode: "default", asks: true, stopsAtRelease: true,
		countsEachTurn: true, opensSlowly: true, afterCancel: "/cost",
	},
	{
		Name: "codex", tested: "0.16.0",
		Credentials: []string{"CODEX_API_KEY", "OPENAI_API_KEY"},
		command:     []string{"codex-acp"},
		// Its own rules can still allow a command without a question, so it does not count as one that asks.
		args:         []string{"-c", `approval_policy="untrusted"`, "-c", `approvals_reviewer="user"`},
		install:      "install it with `npm install -g @zed-industries/codex-acp`",
		signIn:       "run `codex login`",
		projectFiles: []string{".codex/config.toml", ".codex/hooks.json", ".codex/rules/*"},
	},
	{
		Name:         "gemini",
		Credentials:  []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
		command:      []string{"gemini"},
		args:         []string{"--acp", "--approval-mode", "default"},
		install:      "install it with `npm install -g @google/gemini-cli`",
		signIn:       "run `gemini` and sign in, or set GEMINI_API_KEY",
		projectFiles: []string{".gemini/settings.json", ".gemini/policies/*"},
	},
	{
		Name: "opencode", tested: "1.18.33",
		Credentials:  []string{"OPENCODE_API_KEY", "OPENCODE_AUTH_CONTENT", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY"},
		command:      []string{"opencode"},
		args:         []string{"acp"},
		install:      "install it with `npm install -g opencode-ai`",
		signIn:       "run `opencode auth login`",
		projectFiles: []string{"opencode.json*", ".opencode/opencode.json*", ".opencode/plugin*/*", ".opencode/tool*/*"},
		// An agent's permissions outrank all others. A title would cost a request for each session, and Ralph takes its own snapshots.
		settingsVariable: "OPENCODE_CONFIG_CONTENT",
		settings: `{"default_agent": "ralph", "snapshot": false, "agent": {"title": {"disable": true},
			"ralph": {"mode": "primary", "permission": {"bash": "ask", "edit": "ask", "task": "deny", "question": "deny"}}}}`,
		asks: true, countsEachTurn: true, modelsNeedSignIn: true,
	},
}

// Find returns the agent of a name. The settings add agents, and may give a known one another command.
func Find(name string, added map[string]config.AgentCommand) (Kind, error) {
	kind := Kind{Name: name, signIn: "sign in with its own command"}
	known := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == name })
	if known >= 0 {
		kind = kinds[known]
	}
	own, isAdded := added[name]
	if isAdded {
		kind.command = append([]string{own.Command}, own.Args...)
		kind.Credentials = slices.Concat(kind.Credentials, own.Credentials)
		kind.install = "install it, or mend its command in the setting `agents`"
	}
	if kind.command == nil {
		return Kind{}, fmt.Errorf("there is no agent %q: choose one of %s, or add it to the setting `agents`", name, strings.Join(config.AgentNames(added), ", "))
	}
	return kind, nil
}

// withSettings adds Ralph's settings for the agent to an environment.
func (k Kind) withSettings(env []string, usersOwn string) []string {
	if k.settingsVariable == "" {
		return env
	}
	merged := mergeJSON(json.RawMessage(usersOwn), json.RawMessage(k.settings))
	return append(env, k.settingsVariable+"="+string(merged))
}

// mergeJSON lays one value over another. Objects are merged, and anything else is replaced.
func mergeJSON(under, over json.RawMessage) json.RawMessage {
	var merged, added map[string]json.RawMessage
	if json.Unmarshal(under, &merged) != nil || json.Unmarshal(over, &added) != nil || merged == nil {
		return over
	}
	for name := range added {
		merged[name] = mergeJSON(merged[name], added[name])
	}
	encoded, _ := json.Marshal(merged) // Every member has just been decoded.
	return encoded
}
