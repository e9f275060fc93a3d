//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func TestScriptRunsOneCheckInAnyLanguageAndAnyFolder(t *testing.T) {
	w := newWorld(t, files{
		".ralph/scripts/Build": "#!/bin/sh\necho built in $(basename $PWD)", ".ralph/scripts/My lint.sh": "echo linted $(basename $PWD); exit 4",
		".ralph/scripts/js.js": "console.log('from node')", ".ralph/scripts/go.go": "package main\n\nfunc main() { println(\"from Go\") }",
		"my-project/.ralph/scripts/Test.sh": "echo tested $(basename $PWD)", "package.json": `{"scripts": {"test": "echo made"}}`,
	})
	built, err := exec.Command("go", "env", "GOCACHE").Output()
	w.must(err)
	w.env = append(w.env, "GOCACHE="+strings.TrimSpace(string(built)))
	w.has(w.ralph(0, "script", "Build"), "built in project", "Build passed")
	w.has(w.ralph(0, "script", "js")+w.ralph(0, "script", "go")+w.ralph(0, "script", "npm test"), "from node", "from Go", "made")
	w.has(w.ralph(0, "script", "Test", "--working-dir", "./my-project"), "tested my-project")
	w.has(w.ralph(0, "script", "build", "-w", "my-project"), "built in my-project")
	w.has(w.ralph(1, "script", "My lint", "-w", "my-project"), "linted my-project", "exit status 4")
	w.has(w.ralph(2, "script", "Biuld"), `"Build"`)
	w.has(w.ralph(2, "script", "Build", "-w", "nowhere"), "--working-dir", "nowhere")
}

func TestACriterionsScriptGatesItsOwnTaskAlone(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": "- [ ] One\n- [ ] Two\n  - [ ] ralph_verify(Two) passes\n", ".ralph/scripts/Two.sh": "test -e right || { echo right is missing; exit 1; }"})
	w.agentAt("Two", shell("touch wrong"), finish("Done."), shell("touch right"), rehearsal.Use("ralph_verify", rehearsal.Args{"name": "Two"}), finish("Done."))
	w.ralph(0, runPlan("--check", "true")...)
	equal(t, w.sessions(), "One,Two")
	w.has(w.told(event.Executor), "right is missing", "Two passed")
}

func TestStatusCompletionAndCleanKnowTheRun(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), ".ralph/scripts/Build.sh": "true"})
	w.has(w.ralph(0, "status")+w.ralph(0, "clean"), "no run", "no old run")
	w.ralph(0, runPlan()...)
	w.has(w.ralph(0, "status"), "2 of 2 tasks done on ralph/plan", "2 Two (done)")
	w.has(w.ralph(0, "status", "--files"), "one.txt +1 -0", "two.txt +1 -0")
	w.has(w.ralph(0, "status", "--history"), "task 1/2 complete - One", "Runs")
	w.has(w.ralph(0, "rollback", "--list"), "task 2/2 complete - Two")

	w.has(w.ralph(0, "__complete", "run", "--file", "P"), "PLAN.md\n")
	w.has(w.ralph(0, "__complete", "script", ""), "Build\n")
	w.has(w.ralph(0, "__complete", "config", "get", ""), "maxTokens\n")
	w.has(w.ralph(0, "__complete", "rollback", "--to", ""), w.git("rev-parse", "--short=7", "HEAD")+"\tralph: task 2/2")
	w.has(w.ralph(0, "__complete", "plan", "--model-plan", ""), "gpt-4.1\n")
	w.write(files{"../completion": w.ralph(0, "completion", "bash")})
	w.has(w.exec("bash", "-c", "source ../completion && complete -p ralph"), "__start_ralph")

	w.has(w.ralph(0, "clean", "--yes"), "no old run")
	w.git("branch", "--force", "main", "HEAD")
	w.has(w.ralph(0, "clean", "--dry-run"), "ralph/plan")
	w.has(w.ralph(2, "clean"), "--yes")
	w.ralph(0, "rollback", "--iterations", "1")
	equal(t, w.statuses(), "done pending")
	w.ralph(0, "rollback")
	equal(t, w.statuses(), "pending pending")
	w.has(w.ralph(0, "clean", "--yes"), "no old run")
	w.open("clean", "--all").shows("rolled back", "[y/N]").press("y" + enter).closes(0)
	equal(t, w.git("for-each-ref", "--format=%(refname)"), "refs/heads/main\nrefs/heads/ralph/plan")
	w.has(w.ralph(0, "status"), "no run")
}

func TestDoctorNamesEachFaultWithItsFix(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": "- [x] One\n- [ ] Two\n- [ ] Three\n", "package.json": `{"scripts": {"test": "true"}}`})
	w.has(w.ralph(0, "doctor"), "✓ git", "✓ settings", "✓ Copilot", "✓ sign-in", "PLAN.md (checklist), 2 of 3 tasks open", "npm test")
	equal(t, w.ralph(0, "models"), "gpt-4.1\n")
	w.write(files{"../home/.gitconfig": "", "prd.json": "{,}", ".ralph/config.json": `{"checks": ["no-such-program"]}`})
	w.env = append(w.env, "COPILOT_PROVIDER_BASE_URL=")
	w.has(w.ralph(1, "doctor"), "git config --global user.name", "set COPILOT_PROVIDER_BASE_URL", "prd.json:1:", "no-such-program, which was not found")
	w.dir = w.home
	w.env = append(w.env, "RALPH_MAX_TOKENS=many", "COPILOT_OFFLINE=", "COPILOT_CLI_PATH="+w.path("nowhere"))
	w.has(w.ralph(1, "doctor"), "git init", "RALPH_MAX_TOKENS", "COPILOT_CLI_PATH")
}

func TestEveryCommandHasAnExampleAndAManualPage(t *testing.T) {
	w := newWorld(t, nil)
	w.ralph(0, "man", "man")
	_, list, _ := strings.Cut(w.ralph(0, "help"), "Available Commands:")
	list, _, _ = strings.Cut(list, "\n\n")
	commands := regexp.MustCompile(`(?m)^  (\S+)`).FindAllStringSubmatch(list, -1)
	equal(t, len(commands) > 10, true)
	for _, command := range commands {
		w.has(w.ralph(0, command[1], "--help"), "Examples:")
		if _, err := os.Stat(w.path("man/ralph-" + command[1] + ".1")); command[1] != "help" {
			w.must(err)
		}
	}
}

func TestHelpShowsTheFlagsOfARunByTopic(t *testing.T) {
	w := newWorld(t, nil)
	help := w.ralph(0, "run", "--help")
	w.has(help, "What to run:\n  -f, --file PLAN", "Limits:\n  -n, --iterations N", "Other flags:", "--plain")
	equal(t, strings.Count(help, "--dry-run"), 1)
	w.has(w.ralph(0, "plan", "--help"), "Flags:", "the format to write")
}

func TestAWrongCommandLineSaysWhatToType(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	for line, want := range map[string]string{
		"run PLAN.md":           "`ralph run --file PLAN.md`",
		"resume":                "did you mean `ralph run`?",
		"version":               "`ralph --version`",
		"help statsu":           "did you mean `ralph status`?",
		"config lst":            "did you mean `ralph config list`?",
		"config get":            "takes KEY, as in `ralph config get maxTokens`",
		"rollback 2":            "takes only flags, not \"2\": see `ralph rollback --help`",
		"run --issue x":         `--issue takes a number, not "x"`,
		"run --task a --file b": "--task and --file do not go together",
		"rollback --all --undo": "--all and --undo do not go together",
	} {
		w.has(w.ralph(2, strings.Fields(line)...), want)
	}
}

func TestARunThatEndsOnARedCheckSaysHowToSeeAndMendIt(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One"), ".ralph/config.json": `{"checks": ["cat ../mended"]}`})
	w.has(w.ralph(1, runPlan()...), "from main, with gpt-4.1", "`ralph script 'cat ../mended'` shows why")
	w.has(w.ralph(1, "script", "cat ../mended"), "No such file")
	w.write(files{"../mended": ""})
	w.ralph(0)
	w.ralph(0, "rollback")
	w.has(w.ralph(0, "rollback", "--undo"), "The rollback is undone: 1 of 1 tasks done")
}
