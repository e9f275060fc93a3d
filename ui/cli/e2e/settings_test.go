//go:build unix

package e2e

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

// settingsList is `config list`, with single spaces between the columns.
func (w *world) settingsList() string {
	w.Helper()
	return regexp.MustCompile(` +`).ReplaceAllString(w.ralph(0, "config", "list"), " ")
}

func TestEachSettingComesFromTheNearestPlaceAndListSaysWhich(t *testing.T) {
	w := newWorld(t, files{
		"../home/.config/ghcralph/config.json": `{"maxIterations": 1, "maxTokens": 1}`,
		".ghcralph/config.json":                `{"maxIterations": 3, "branchPrefix": "ghcralph/", "autoCommit": true, "progressVerbosity": "standard"}`,
	})
	limits := func(flags ...string) string {
		return w.ralph(0, append([]string{"run", "--task", "One", "--dry-run"}, flags...)...)
	}
	w.ralph(0, "config", "set", "--global", "maxTokens", "2k")
	w.has(limits(), "3 iterations and 2k tokens", "ghcralph/one")
	w.ralph(0, "config", "set", "maxIterations", "4")
	equal(t, w.ralph(0, "config", "get", "maxIterations")+w.ralph(0, "config", "path"), "4\n"+w.path(".ralph/config.json")+"\n")
	w.has(w.settingsList(), "maxIterations .ralph/config.json 4\n", "branchPrefix .ghcralph/config.json ghcralph/\n", "/.config/ralph/config.json 2000\n", "review default true\n")
	w.ralph(0, "config", "reset", "maxIterations")
	w.has(limits(), "3 iterations")

	theirs := map[string]string{
		"MAX_ITERATIONS": "20", "MAX_TOKENS": "50000", "DEFAULT_MODEL": "gpt-4.1", "AUTO_COMMIT": "false", "BRANCH_PREFIX": "mine/",
		"MAX_RETRIES_PER_TASK": "3", "AUTO_PUSH": "true", "PUSH_STRATEGY": "per-run", "PROGRESS_VERBOSITY": "full", "PLAN_SOURCE": "local",
		"GITHUB_REPO": "owner/repo", "GITHUB_LABEL": "ralph-ready", "GITHUB_MILESTONE": "v1.0", "GITHUB_ASSIGNEE": "octocat",
	}
	for name, value := range theirs {
		w.env = append(w.env, "GHCRALPH_"+name+"="+value)
	}
	list := w.settingsList()
	for name, value := range theirs {
		w.has(list, "GHCRALPH_"+name+" "+value+"\n")
	}
	w.env = append(w.env, "RALPH_MAX_ITERATIONS=21")
	w.has(limits(), "21 iterations")
	w.has(limits("--iterations", "15"), "15 iterations")
	w.has(w.ralph(2, "--iterations", "51"), "--unlimited")

	w.has(w.ralph(2, "config", "set", "maxIteration", "4"), "maxIterations")
	w.write(files{".ralph/config.json": "{\n  \"maxTokns\": 1\n}"})
	w.has(w.ralph(2, "run", "--task", "One"), ".ralph/config.json:2:3", "maxTokens")
	w.ralph(0, "config", "reset", "maxTokns")
	w.ralph(0, "config")
	w.dir = w.home
	w.has(w.ralph(2, "config", "set", "review", "false"), "--global")
}

func TestInitFindsTheChecksAndOverwritesNothingUnasked(t *testing.T) {
	w := newWorld(t, files{"Makefile": "test:\n\ttrue\n"})
	source := func() string { return w.ralph(0, "config", "get", "planSource") }
	w.has(w.ralph(0, "init"), "Wrote .ralph/config.json", "Check: make test")
	w.write(files{".ralph/config.json": "{broken"})
	w.has(w.ralph(2, "init", "--github"), "Kept .ralph/config.json", "config.json:1:")
	equal(t, w.read(".ralph/config.json"), "{broken")
	w.ralph(0, "init", "--github", "--force")
	equal(t, source(), "github\n")
	w.has(w.ralph(0, "init", "--local"), "Kept")
	w.ralph(0, "init", "--force")
	equal(t, source(), "local\n")
	equal(t, w.git("status", "--porcelain", "--untracked-files"), "?? .ralph/config.json")

	w.write(files{".github/workflows/ralph.yml": "mine"})
	w.has(w.ralph(0, "init", "--actions"), "Kept")
	equal(t, w.read(".github/workflows/ralph.yml"), "mine")
	w.has(w.ralph(2, "init", "--global"), "--agents")
}

// oracle is an MCP server with one tool.
const oracle = `
require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {id, method, params} = JSON.parse(line);
  const result = {
    "initialize": {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo: {name: "oracle", version: "1"}},
    "tools/list": {tools: [{name: "ask", description: "Ask the oracle", inputSchema: {type: "object", properties: {}}}]},
    "tools/call": {content: [{type: "text", text: "the answer is " + process.env.ANSWER}]},
  }[method];
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...result ? {result} : {error: {code: -32601, message: "no such method"}}}));
});
`

func TestARepositorysCommandsAreShownFirstAndThenItsServerAndHooksRun(t *testing.T) {
	hooks := map[string]string{}
	for _, name := range []string{"runStart", "taskDone", "taskFailed", "waiting", "runEnd"} {
		hooks[name] = "cat >> ../" + name
	}
	hooksJSON, _ := json.Marshal(hooks)
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), "oracle.js": oracle, ".ralph/config.json": `{"maxRetriesPerTask": 1, "checks": ["touch ../checked"],
		"mcpServers": {"oracle": {"command": "node", "args": ["oracle.js"], "env": {"ANSWER": "forty-two"}}}, "hooks": ` + string(hooksJSON) + "}"})
	w.cast(event.Executor, func(r request) reply {
		if r.Task() == "Two" {
			return r.Play(giveUp("No way."))
		}
		return r.Play(rehearsal.Use("oracle-ask", rehearsal.Args{}), shell("touch one"), finish("Done."))
	})
	asked := func() *terminal {
		return w.open(runPlan("--pause-between-tasks")...).shows("Run the commands", "check: touch ../checked", "MCP server oracle: node oracle.js", "hook runEnd: cat >> ../runEnd")
	}
	w.has(asked().press("n").closes(2), "nothing was started")
	equal(t, w.read("../checked")+w.read("../runStart"), absent+absent)

	screen := asked().press("y")
	w.await("the hook for waiting", func() bool { return strings.HasSuffix(w.read("../waiting"), "\n") })
	screen.shows("a approve").press("a")
	w.await("the run's end", func() bool { return strings.HasSuffix(w.read("../runEnd"), "\n") })
	screen.press("q").closes(1)
	w.has(w.told(event.Executor), "the answer is forty-two")
	for hook, want := range map[string]string{"runStart": "run_started ", "taskDone": "task_ended one", "taskFailed": "task_ended two", "runEnd": "run_ended "} {
		var e struct{ Type, Task string }
		w.must(json.Unmarshal([]byte(w.read("../"+hook)), &e))
		equal(t, e.Type+" "+e.Task, want)
	}
}

func TestTheOtherToolsFlagsAndSettingsMeanWhatTheyDid(t *testing.T) {
	w := newWorld(t, files{"tasks/add-validation.md": "Validate the form", ".ralph/refactor-task.md": "Refactor it", "tasks.md": "Do much", "PLAN.md": checklist("One")})
	for line, want := range map[string]string{
		"run --file tasks/add-validation.md":       "Validate the form",
		"run --file PLAN.md --pause-between-tasks": "checklist",
		"--file .ralph/refactor-task.md --verbose": "Refactor it",
		"--sdd-model gpt-5 --file tasks.md":        "split into specs",
		"--model gpt-4.1 --iterations 20":          "20 iterations and",
		"--allow-delete 20":                        "20 iterations in all",
	} {
		w.has(w.ralph(0, append(strings.Fields(line), "--dry-run")...), want)
	}
	theirs := map[string]string{
		"planSource": `"github"`, "maxIterations": "15", "maxTokens": "50000", "defaultModel": `"gpt-4.1"`, "autoCommit": "false", "branchPrefix": `"ghcralph/"`,
		"maxRetriesPerTask": "3", "autoPush": "true", "pushStrategy": `"manual"`, "progressVerbosity": `"minimal"`, "githubRepo": `"owner/repo"`,
		"githubLabel": `"ralph-ready"`, "githubMilestone": `"v1.0"`, "githubAssignee": `"octocat"`, "localPlanFile": `"PLAN.md"`,
	}
	var members []string
	for key, value := range theirs {
		members = append(members, `"`+key+`": `+value)
	}
	w.write(files{".ghcralph/config.json": "{" + strings.Join(members, ",") + "}"})
	list := w.settingsList()
	for key, value := range theirs {
		w.has(list, key+" .ghcralph/config.json "+strings.Trim(value, `"`)+"\n")
	}
}
