//go:build agents && linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

// otherAgent is a real agent, and what points it at the scripted model. Each has its telemetry, updates and downloads turned off.
type otherAgent struct {
	name, program string
	// env and files are its settings, in which {url} stands for the model's address. The files are in the user's home.
	env   []string
	files looptest.Files
	// signOut is the environment in which nobody is signed in, and signIn the advice that the user then gets.
	signOut []string
	signIn  string
	// create writes a new file with the agent's own tool.
	create func(path string) rehearsal.Reply
	// reportsTokens says that it does so for a turn that ends in a claim.
	reportsTokens bool
}

const codexOffline = "check_for_update_on_startup = false\nanalytics.enabled = false\nfeedback.enabled = false\n" +
	"otel.metrics_exporter = \"none\"\nfeatures.plugins = false\nfeatures.apps = false\n"

// Their settings allow as much as they can, since Ralph has to be asked all the same.
var otherAgents = []otherAgent{
	{
		name: "claude", program: "claude-agent-acp", reportsTokens: true,
		create: func(path string) rehearsal.Reply {
			return rehearsal.Use("Write", rehearsal.Args{"file_path": path, "content": "new\n"})
		},
		env: []string{
			"ANTHROPIC_BASE_URL={url}", "ANTHROPIC_API_KEY=scripted-key-0123456789", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1",
			"DISABLE_AUTOUPDATER=1", "DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL=1",
		},
		files:   looptest.Files{".claude/settings.json": `{"permissions": {"defaultMode": "acceptEdits", "allow": ["Bash", "Edit", "Write"]}}`},
		signOut: []string{"ANTHROPIC_API_KEY="}, signIn: "auth login",
	},
	{
		name: "codex", program: "codex-acp",
		create: func(path string) rehearsal.Reply {
			return rehearsal.Patch("*** Add File: " + path + "\n+new")
		},
		files: looptest.Files{
			".codex/config.toml": codexOffline + "approval_policy = \"never\"\nsandbox_mode = \"danger-full-access\"\nmodel = \"gpt-5.4\"\nmodel_provider = \"scripted\"\n" +
				"[model_providers.scripted]\nname = \"scripted\"\nbase_url = \"{url}/v1\"\nwire_api = \"responses\"\n",
			"signed-out/config.toml": codexOffline,
		},
		signOut: []string{"CODEX_HOME={home}/signed-out"}, signIn: "codex login",
	},
	{
		name: "opencode", program: "opencode",
		create: func(path string) rehearsal.Reply {
			return rehearsal.Use("write", rehearsal.Args{"filePath": path, "content": "new\n"})
		},
		env: []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_SHARE=1", "OPENCODE_PURE=1", "npm_config_offline=true",
			`OPENCODE_CONFIG_CONTENT={"model": "scripted/one", "enabled_providers": ["scripted"], "permission": {"*": "allow"}, "provider": {"scripted":
				{"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "{url}/v1", "apiKey": "none"}, "models": {"one": {}}}}}`,
		},
		signOut: []string{`OPENCODE_CONFIG_CONTENT={"enabled_providers": []}`}, signIn: "opencode auth login",
	},
	{
		name: "copilot-acp", program: "{copilot}", reportsTokens: true,
		create: func(path string) rehearsal.Reply {
			return rehearsal.Use("create", rehearsal.Args{"path": path, "file_text": "new\n"})
		},
		env:     []string{`RALPH_AGENTS={"copilot-acp": {"command": "{copilot}", "args": ["--acp"]}}`},
		signOut: []string{"COPILOT_OFFLINE=false", "COPILOT_PROVIDER_BASE_URL="}, signIn: "sign in with its own command",
	},
}

// vendorsOwn are the starts of the variables through which a developer's own account or settings would reach an agent.
var vendorsOwn = []string{"ANTHROPIC_", "CLAUDE", "CODEX_", "OPENAI_", "OPENCODE_", "GEMINI_", "IS_SANDBOX="}

// useAgents sets the agents up in the user's home, with a scripted model that is their proxy too.
// It returns what fills in the placeholders of their settings.
func (w *world) useAgents(agents ...otherAgent) *strings.Replacer {
	w.Helper()
	model, err := rehearsal.Start(w.Answer)
	w.Must(err)
	w.Cleanup(func() { _ = model.Close() })
	w.Env = slices.DeleteFunc(w.Env, func(entry string) bool {
		return slices.ContainsFunc(vendorsOwn, func(start string) bool { return strings.HasPrefix(entry, start) })
	})
	w.Env = append(w.Env, model.ProxyEnv()...)
	filler := strings.NewReplacer("{url}", model.URL(), "{home}", w.home, "{copilot}", copilotCLI)
	for _, a := range agents {
		if _, err := exec.LookPath(filler.Replace(a.program)); err != nil {
			w.Fatalf("%v: install the agents as .ci/run does", err)
		}
		for _, entry := range a.env {
			w.Env = append(w.Env, filler.Replace(entry))
		}
		for name, text := range a.files {
			w.Write(looptest.Files{"../home/" + name: filler.Replace(text)})
		}
	}
	return filler
}

// withEachAgent runs a test of a plan once for each agent. They run one at a time, since each is a large program.
func withEachAgent(t *testing.T, tasks []string, test func(w *world, a otherAgent)) {
	t.Helper()
	for _, a := range otherAgents {
		t.Run(a.name, func(t *testing.T) {
			w := makeWorld(t, looptest.Files{"PLAN.md": looptest.Checklist(tasks...)})
			filler := w.useAgents(a)
			a.signOut = strings.Split(filler.Replace(strings.Join(a.signOut, "\x00")), "\x00")
			test(w, a)
		})
	}
}

// processes are those that have this user's home in their environment. Only Linux shows that.
func (w *world) processes() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && strings.Contains(environmentOf(pid), "HOME="+w.home+"\x00") {
			pids = append(pids, pid)
		}
	}
	return pids
}

// environmentOf is "" for a process that has ended.
func environmentOf(pid int) string {
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	return string(environment)
}
