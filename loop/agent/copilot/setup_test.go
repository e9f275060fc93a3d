package copilot

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/github/copilot-sdk/go"
	"github.com/github/copilot-sdk/go/rpc"

	"ralph/config"
	"ralph/loop/agent"
	"ralph/loop/event"
)

func TestAHookRunsTheCopyOfItsScript(t *testing.T) {
	hooks := repositoryHooks{scripts: []copiedFile{{path: ".github/hooks/a.sh"}, {path: ".claude/hooks/b.py"}}}
	for _, c := range []struct{ command, cwd, want string }{
		{"./.github/hooks/a.sh --strict", "", "/copy/.github/hooks/a.sh --strict"},
		{"bash ./a.sh", ".github/hooks", "bash /copy/.github/hooks/a.sh"},
		{`python3 "$CLAUDE_PROJECT_DIR"/.claude/hooks/b.py`, "sub", `python3 "/copy"/.claude/hooks/b.py`},
		{`"${CLAUDE_PROJECT_DIR}/.claude/hooks/b.py"`, "", `"/copy/.claude/hooks/b.py"`},
		{"grep -q .github/hooks && ./a.sh /.github/hooks/a.sh", "", "grep -q .github/hooks && ./a.sh /.github/hooks/a.sh"},
	} {
		if got := hooks.redirect(c.command, c.cwd, "/copy"); got != c.want {
			t.Errorf("%s became %s, want %s", c.command, got, c.want)
		}
	}
}

func TestARepositorysCommandsReachNoSessionBeforeTheyAreTrusted(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"} {
		t.Setenv(variable, t.TempDir())
	}
	brought := rpc.AgentInfo{ID: "scribe", MCPServers: map[string]any{"notes": map[string]string{"command": "take-notes"}}}
	loaded := setup{
		servers: repositoryServers{"db": {"command": json.RawMessage(`"serve"`)}},
		agents:  []customAgent{{file: copiedFile{path: "agents/scribe.md", content: []byte("x")}, commands: commandsOfAgent(brought)}},
	}
	loaded.hooks.define("a.json", json.RawMessage(`{"preToolUse": [{"bash": "check"}]}`))
	listed := strings.Join(loaded.describe().Commands, "\n")
	for _, command := range []string{"hook in a.json: check", "MCP server db: serve", "of the agent scribe: take-notes"} {
		if !strings.Contains(listed, command) {
			t.Errorf("%q is not in:\n%s", command, listed)
		}
	}
	for trusted, want := range map[bool]int{false: 0, true: 3} {
		loaded.trusted = trusted
		var session sdk.SessionConfig
		if err := loaded.apply(&session, agent.Spec{Role: event.Executor, Settings: &config.Settings{}}, &setupCopy{}); err != nil {
			t.Fatal(err)
		}
		if got := len(session.MCPServers) + len(session.HookDirectories) + len(session.AgentDirectories); got != want {
			t.Errorf("with trusted = %v, the session has %d of them", trusted, got)
		}
	}
}

func TestAPersonApprovesWhatTheOrganisationAsksAboutOrDoesNotAllow(t *testing.T) {
	dir := t.TempDir()
	policy := organisation{sources: []permissionRules{
		{Allow: []rule{"Shell(git *)", "Shell(make)", "Shell(npm *)", "Edit(/src/**)"}, Ask: []rule{"Bash(git push *)", "Write(*.pem)"}},
		{Allow: []rule{"Shell(git *)", "Shell(make *)", "Edit"}},
	}}
	shell := func(commands ...string) sdk.PermissionRequest {
		request := &rpc.PermissionRequestShell{ManagedApprovalRequired: new(true), FullCommandText: strings.Join(commands, " && ")}
		request.HasWriteFileRedirection = strings.Contains(request.FullCommandText, ">")
		for _, command := range commands {
			request.CommandSegments = append(request.CommandSegments, rpc.PermissionRequestShellCommandSegment{FullCommandText: command})
		}
		return request
	}
	edit := func(file string) sdk.PermissionRequest {
		return &rpc.PermissionRequestWrite{ManagedApprovalRequired: new(true), FileName: filepath.Join(dir, file)}
	}
	for request, want := range map[sdk.PermissionRequest]bool{
		shell("git status", "make"): false, edit("src/deep/a.go"): false, &rpc.PermissionRequestRead{Path: "allowed"}: false,
		shell("git status", "git  push"): true, shell("make clean"): true, shell("gitk"): true, shell("npm test"): true,
		shell("git log > a.pem"): true, shell(): true, edit("src/deep/key.pem"): true, edit("README.md"): true, edit("../src/a.go"): true,
		&rpc.PermissionRequestRead{ManagedApprovalRequired: new(true)}: true,
	} {
		if got := policy.wantsApproval(request, dir); got != want {
			t.Errorf("%s needs approval: %v, want %v", describeCall(request, dir), got, want)
		}
		if (organisation{}).wantsApproval(request, dir) {
			t.Errorf("%s needs approval where there is no policy", describeCall(request, dir))
		}
	}
}

func TestAPolicyHoldsForTheOldNameOfAFileThatIsMoved(t *testing.T) {
	dir := t.TempDir()
	policy := organisation{sources: []permissionRules{{Allow: []rule{"Edit"}, Ask: []rule{"Edit(asked/**)"}, Deny: []rule{"Edit(denied/**)"}}}}
	for from, want := range map[string]struct{ asks, denies bool }{"free/a": {}, "asked/a": {asks: true}, "denied/a": {denies: true}} {
		request := &rpc.PermissionRequestWrite{ManagedApprovalRequired: new(true), FileName: filepath.Join(dir, "b")}
		edits := fmt.Appendf(nil, `[{"before": {"path": %q}, "after": {"path": %q}}]`, filepath.Join(dir, from), request.FileName)
		if err := json.Unmarshal(edits, &request.FileEdits); err != nil {
			t.Fatal(err)
		}
		asks := policy.wantsApproval(request, dir)
		denies := policy.deniedMove(request, dir) != ""
		if asks != want.asks || denies != want.denies {
			t.Errorf("moving %s is asked about: %v, and denied: %v; want %+v", from, asks, denies, want)
		}
		if got := describeCall(request, dir); got != "move "+filepath.FromSlash(from)+" to b" {
			t.Errorf("moving %s is put to the user as %q", from, got)
		}
	}
}

func TestAnOldCopilotIsToldByItsNumbers(t *testing.T) {
	for version, want := range map[string]bool{"1.0.70": true, "0.9.999": true, oldest: false, "1.0.1000-2": false, "1.1.0": false, "dev": false} {
		if isTooOld(version) != want {
			t.Errorf("%s is too old: %v, want %v", version, !want, want)
		}
	}
}
