//go:build unix

package cli_test

import (
	"regexp"
	"strings"
	"testing"

	"ralph/loop/looptest"
)

// settingsList is `config list`, with single spaces between the columns.
func (w *world) settingsList() string {
	w.Helper()
	return regexp.MustCompile(` +`).ReplaceAllString(w.Ralph(0, "config", "list"), " ")
}

func TestEachSettingComesFromTheNearestPlaceAndListSaysWhich(t *testing.T) {
	w := newLoneWorld(t, looptest.Files{
		"../home/.config/ghcralph/config.json": `{"maxIterations": 1, "maxTokens": 1}`,
		".ghcralph/config.json":                `{"maxIterations": 3, "branchPrefix": "ghcralph/", "autoCommit": true, "progressVerbosity": "standard"}`,
	})
	limits := func(flags ...string) string {
		return w.Ralph(0, append([]string{"run", "--task", "One", "--dry-run"}, flags...)...)
	}
	w.Ralph(0, "config", "set", "--global", "maxTokens", "2k")
	w.Has(limits(), "3 iterations and 2k tokens", "ghcralph/one")
	w.Ralph(0, "config", "set", "maxIterations", "4")
	looptest.Equal(t, w.Ralph(0, "config", "get", "maxIterations")+w.Ralph(0, "config", "path"), "4\n"+w.Path(".ralph/config.json")+"\n")
	w.Has(w.settingsList(), "maxIterations .ralph/config.json 4\n", "branchPrefix .ghcralph/config.json ghcralph/\n", "/.config/ralph/config.json 2000\n", "review default true\n")
	w.Ralph(0, "config", "reset", "maxIterations")
	w.Has(limits(), "3 iterations")

	theirs := map[string]string{
		"MAX_ITERATIONS": "20", "MAX_TOKENS": "50000", "DEFAULT_MODEL": "gpt-4.1", "AUTO_COMMIT": "false", "BRANCH_PREFIX": "mine/",
		"MAX_RETRIES_PER_TASK": "3", "AUTO_PUSH": "true", "PUSH_STRATEGY": "per-run", "PROGRESS_VERBOSITY": "full", "PLAN_SOURCE": "local",
		"GITHUB_REPO": "owner/repo", "GITHUB_LABEL": "ralph-ready", "GITHUB_MILESTONE": "v1.0", "GITHUB_ASSIGNEE": "octocat",
	}
	for name, value := range theirs {
		w.setenv("GHCRALPH_" + name + "=" + value)
	}
	list := w.settingsList()
	for name, value := range theirs {
		w.Has(list, "GHCRALPH_"+name+" "+value+"\n")
	}
	w.setenv("RALPH_MAX_ITERATIONS=21")
	w.Has(limits(), "21 iterations")
	w.Has(limits("--iterations", "15"), "15 iterations")
	w.Has(w.Ralph(2, "--iterations", "51"), "--unlimited")

	w.Has(w.Ralph(2, "config", "set", "maxIteration", "4"), "maxIterations")
	w.Write(looptest.Files{".ralph/config.json": "{\n  \"maxTokns\": 1\n}"})
	w.Has(w.Ralph(2, "run", "--task", "One"), ".ralph/config.json:2:3", "maxTokens")
	w.Ralph(0, "config", "reset", "maxTokns")
	w.Ralph(0, "config")
	w.Dir = w.Path("../home")
	w.Has(w.Ralph(2, "config", "set", "review", "false"), "--global")
}

func TestInitFindsTheChecksAndOverwritesNothingUnasked(t *testing.T) {
	w := newWorld(t, looptest.Files{"Makefile": "test:\n\ttrue\n"})
	source := func() string { return w.Ralph(0, "config", "get", "planSource") }
	w.Has(w.Ralph(0, "init"), "Wrote .ralph/config.json", "Check: make test")
	w.Write(looptest.Files{".ralph/config.json": "{broken"})
	w.Has(w.Ralph(2, "init", "--github"), "Kept .ralph/config.json", "config.json:1:")
	looptest.Equal(t, w.Read(".ralph/config.json"), "{broken")
	w.Ralph(0, "init", "--github", "--force")
	looptest.Equal(t, source(), "github\n")
	w.Has(w.Ralph(0, "init", "--local"), "Kept")
	w.Ralph(0, "init", "--force")
	looptest.Equal(t, source(), "local\n")
	looptest.Equal(t, w.Git("status", "--porcelain", "--untracked-files"), "?? .ralph/config.json")

	w.Write(looptest.Files{".github/workflows/ralph.yml": "mine"})
	w.Has(w.Ralph(0, "init", "--actions"), "Kept")
	looptest.Equal(t, w.Read(".github/workflows/ralph.yml"), "mine")
	w.Has(w.Ralph(2, "init", "--global"), "--agents")
}

func TestTheOtherToolsFlagsAndSettingsMeanWhatTheyDid(t *testing.T) {
	w := newWorld(t, looptest.Files{"tasks/add-validation.md": "Validate the form", ".ralph/refactor-task.md": "Refactor it", "tasks.md": "Do much", "PLAN.md": looptest.Checklist("One")})
	for line, want := range map[string]string{
		"run --file tasks/add-validation.md":       "Validate the form",
		"run --file PLAN.md --pause-between-tasks": "checklist",
		"--file .ralph/refactor-task.md --verbose": "Refactor it",
		"--sdd-model gpt-5 --file tasks.md":        "split into specs",
		"--model gpt-4.1 --iterations 20":          "20 iterations and",
		"--allow-delete 20":                        "20 iterations in all",
	} {
		w.Has(w.Ralph(0, append(strings.Fields(line), "--dry-run")...), want)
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
	w.Write(looptest.Files{".ghcralph/config.json": "{" + strings.Join(members, ",") + "}"})
	list := w.settingsList()
	for key, value := range theirs {
		w.Has(list, key+" .ghcralph/config.json "+strings.Trim(value, `"`)+"\n")
	}
}

func TestDoctorAndModelsAskTheAgent(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Has(w.Ralph(0, "doctor"), "✓ git", "✓ Copilot  version 1.2.3", "✓ sign-in", "1 of 1 tasks open", "only the reviewer verifies")
	looptest.Equal(t, w.Ralph(0, "models"), "gpt-4.1\ngpt-4o\n")
}
