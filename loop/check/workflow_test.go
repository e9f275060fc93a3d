package check

import (
	"strings"
	"testing"

	"ralph/config"
)

func workflowSteps(t *testing.T, project files) string {
	t.Helper()
	var steps []string
	for _, step := range (Search{Root: folder(t, project), Settings: &config.Settings{}}).FromWorkflows() {
		steps = append(steps, step.Dir+": "+step.Command)
	}
	return strings.Join(steps, "; ")
}

func TestOnlyASafeTestStepOfAPullRequestIsTaken(t *testing.T) {
	job := func(members string) string { return "on: [push, pull_request]\njobs:\n  a: {" + members + "}" }
	step := func(members string) string { return job("steps: [{" + members + "}]") }
	const test = "steps: [{run: zig build test}]"
	for workflow, want := range map[string]string{
		job("steps: [{uses: a/b}, {run: zig fmt .}, {run: echo test}, {run: bats t}, {run: bats t}]"): ".: bats t",
		"on:\n  pull_request:\njobs:\n  a: {" + test + "}":                                            ".: zig build test",
		job("defaults: {run: {working-directory: ./lib}}, " + test):                                   "lib: zig build test",
		step(`working-directory: app, run: "# first\nzig build\nzig build test"`):                     "app: zig build && zig build test",
		step("env: {MODE: fast}, run: bats t"):                                                        ".: " + setVariable("MODE", "fast") + " && bats t",

		"on: push\njobs:\n  a: {" + test + "}":                "",
		"on: pull_request_target\njobs:\n  a: {" + test + "}": "",
		"on: pull_request\njobs:\n  deploy: {" + test + "}":   "",
		"env: {KEY: '${{ secrets.KEY }}'}\n" + job(test):      "",
		job("environment: staging, " + test):                  "",
		job("services: {db: {image: postgres}}, " + test):     "",
		job(`if: "github.ref == 'refs/heads/main'", ` + test): "",
		step("env: {KEY: '${{ secrets.KEY }}'}, run: bats t"): "",
		step("run: 'bats ${{ matrix.suite }}'"):               "",
		step("run: sudo bats t"):                              "",
		step("run: bats t && ./publish-docs"):                 "",
		step("name: Test the release, run: bats t"):           "",
		step("run: luarocks install busted"):                  "",
		step("working-directory: ../elsewhere, run: bats t"):  "",
		step("continue-on-error: true, run: bats t"):          "",
		step("shell: python, run: import test"):               "",
	} {
		if got := workflowSteps(t, files{".github/workflows/ci.yml": workflow}); got != want {
			t.Errorf("%s:\ngot %q, want %q", workflow, got, want)
		}
	}
}

func TestAWorkflowCountsOnlyWhereFilesNameNoTests(t *testing.T) {
	const workflow = "on: pull_request\njobs:\n  a: {steps: [{run: bats t}]}"
	for makefile, want := range map[string]string{"lint:\n\ta": ".: bats t", "test:\n\ta": ""} {
		if got := workflowSteps(t, files{".github/workflows/ci.yaml": workflow, "Makefile": makefile}); got != want {
			t.Errorf("%q: got %q, want %q", makefile, got, want)
		}
	}
}
