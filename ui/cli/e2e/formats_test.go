//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

const twoStories = `{
  "projectName": "Shop", "branchName": "ralph/shop",
  "userStories": [
    {"id": "US-1", "title": "Two", "priority": 1, "dependsOn": ["US-2"], "passes": false},
    {"id": "US-2", "title": "One", "priority": 2, "acceptanceCriteria": ["It is green"], "passes": false}
  ]
}
`

func TestEveryFormatIsFoundRunsToDoneAndIsMarked(t *testing.T) {
	t.Parallel()
	const sections = "# Shop\n\n### Task-001: One\n- [ ] It is green\n\n### Task-002: Two\n\n## Success Criteria\n- [ ] All of it\n"
	for name, c := range map[string]struct {
		plan   files
		args   []string
		format string
		marks  files // what each file holds afterwards
	}{
		"prd": {files{".ralph/prd.json": twoStories}, []string{"run"}, "prd",
			files{".ralph/prd.json": strings.ReplaceAll(twoStories, "false", "true")}},
		"YAML": {files{"tasks.yaml": "tasks:\n  - title: One # first\n    acceptance: [It is green]\n    status: todo\n  - {title: Two, status: todo}\n"}, nil, "prd",
			files{"tasks.yaml": "tasks:\n  - title: One # first\n    acceptance: [It is green]\n    status: done\n  - {title: Two, status: done}\n"}},
		"checklist": {files{"TODO.md": "\uFEFF- [ ] One\r\n  - [ ] It is green\r\n- [~] Never\r\n- [ ] Two\r\n"}, []string{"run", "--file", "TODO.md"}, "checklist",
			files{"TODO.md": "\uFEFF- [x] One\r\n  - [x] It is green\r\n- [~] Never\r\n- [x] Two\r\n"}},
		"headings": {files{"PRD.md": sections}, []string{"20"}, "headings",
			files{"PRD.md": sections, "PROGRESS.md": "- [x] Task-002: Two"}},
		"stages": {files{"stages.md": "## Stage 1\n- One\n  - It is green\n## Stage 2\n- Two\n"}, []string{"--file", "stages.md"}, "checklist",
			files{"stages.md": "## Stage 1\n- One\n  - It is green\n## Stage 2\n- Two\n", "PROGRESS.md": "- [x] Two"}},
		"specs": {files{"my/specs/2-a.md": "# One\n## Acceptance Criteria\n- [ ] It is green\n", "my/specs/10-b.md": "# Two\n"}, []string{"--specs", "my/specs/"}, "specs",
			files{"my/specs/2-a.done": "", "my/specs/10-b.done": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.plan)
			w.has(w.ralph(0, append(c.args, "--no-review")...), "("+c.format+")")
			equal(t, w.sessions(), "One,Two")
			w.has(w.requests(event.Executor)[0].Prompt, "It is green")
			for file, text := range c.marks {
				w.has(w.git("show", "HEAD:"+file)+"\n", text)
			}
			equal(t, w.git("status", "--porcelain"), "")
			w.lacks(w.ralph(0, append(c.args, "--dry-run", "--json")...), `"pending"`)
		})
	}
}

func TestATextIsDoneOnlyAsThatVeryTextAndForceRunsItAgain(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	w.agent(shell("echo $((6 * 7)) | tee -a log"), finish("Done."))
	w.stdin = "Fix all linting errors\n1. In src\n"
	w.has(w.ralph(0, "--verbose", "--iterations", "15"), "(prose)", "15 iterations", "+ git ", "prompt:", "# Task: Fix all linting errors", "      42\n")
	w.has(w.ralph(0), "Nothing to do")
	w.stdin = ""
	quiet := w.ralph(0, "run", "--task", "Fix all linting errors", "--branch", "feature/my-feature", "--unlimited", "--timeout", "60", "-m", "gpt-5")
	w.has(quiet, "on feature/my-feature", "1h in all")
	w.lacks(quiet, "+ git ", "prompt:", "      42\n")
	equal(t, w.requests(event.Executor)[2].Model, "gpt-5")
	w.ralph(0, "run", "--task", "Fix all linting errors", "--force")
	equal(t, strings.Count(w.sessions(), "Fix all"), 3)
}

func TestSeveralPlansAreListedOrPickedAndRedoRunsOneAgain(t *testing.T) {
	w := newWorld(t, files{"prd.json": twoStories, "todo.md": "- [x] Old\n- [ ] New\n", "PLAN.md": "- [x] Over\n"})
	listed := w.ralph(2, "run")
	w.has(listed, "--file", "prd.json  0 of 2 done", "todo.md  1 of 2 done")
	w.lacks(listed, "PLAN.md")
	screen := w.open().shows("Which plan?", "prd.json", "todo.md", "1/2", "Something new")
	screen.press("j").press(enter).shows("2/2 done").press("q").closes(0)
	equal(t, w.sessions(), "New")
	w.has(w.ralph(0, "run", "--file", "todo.md", "--force"), "Nothing to do")
	w.has(w.ralph(0, "run", "--file", "todo.md", "--redo"), "on ralph/todo-2")
	equal(t, w.sessions(), "New,Old,New")
	w.git("rm", "--quiet", "prd.json")
	w.has(w.open("run").closes(0), "Nothing to do")
}

func TestAPRDsMemoryAndInstructionsReachTheAgentAndAreArchived(t *testing.T) {
	w := newWorld(t, files{
		"scripts/ralph/prd.json": twoStories, "scripts/ralph/prompt.md": "Commit your work, and pick the next story.",
		"scripts/ralph/progress.txt": "## Codebase Patterns\n- Prices are in cents\n\n---\n## Monday\nOld news\n",
		".ralph/config.json":         `{"promptTemplate": "house.md"}`, "house.md": "Use tabs.", "src/deep/a.test.ts": "", "src/b.ts": "",
	})
	w.agentAt("One", shell("touch one"), rehearsal.Use("update_story", rehearsal.Args{"id": "US-1"}), rehearsal.Use("update_story", rehearsal.Args{"id": "US-2"}))
	w.has(w.ralph(2, "run", "--context", "*.nothing"), `"*.nothing" matches no file`)
	w.ralph(0, "run", "--context", "src/**/*.test.ts")
	w.has(w.told(event.Executor), "Only this task's story, US-2")
	system := w.requests(event.Executor)[0].System
	w.has(system, "Commit your work", "Use tabs.", "Prices are in cents", "src/deep/a.test.ts")
	w.lacks(system, "Old news", "src/b.ts")
	w.has(w.read("scripts/ralph/progress.txt"), "Old news", "Did Two.")

	w.write(files{"scripts/ralph/prd.json": `{"branchName": "ralph/next", "userStories": [{"id": "US-1", "title": "Three"}]}`})
	w.ralph(0, "run")
	archive := "scripts/ralph/archive/" + time.Now().Format("2006") + "-*-shop/"
	for name, part := range map[string]string{"prd.json": `"title": "Two"`, "progress.txt": "Did Two."} {
		found, _ := filepath.Glob(w.path(archive + name))
		equal(t, len(found), 1)
		w.has(w.exec("cat", found[0]), part)
	}
	w.has(w.read("scripts/ralph/progress.txt"), "Prices are in cents", "Did Three.")
	w.lacks(w.read("scripts/ralph/progress.txt"), "Did Two.")
}

func TestATaskThatMovesThePlanDoesNotLoseTheRun(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("Move the plan", "Two")})
	w.agentAt("Move the plan", shell("mkdir done && git mv PLAN.md done/"), finish("Moved."))
	w.ralph(0, runPlan()...)
	equal(t, w.read("done/PLAN.md")+w.read("PLAN.md"), "- [x] Move the plan\n- [x] Two\n"+absent)
	w.ralph(0, runPlan()...)
	equal(t, w.sessions(), "Move the plan,Two")
}

func TestADryRunShowsWhatWouldRunWritesNothingAndNeedsNoCopilot(t *testing.T) {
	w := newWorld(t, files{
		"prd.json": twoStories, "big.md": "Build a shop.\n", "cycle.json": strings.Replace(twoStories, `"priority": 2`, `"dependsOn": ["US-1"]`, 1),
		"unknown.json":       strings.Replace(twoStories, `["US-2"]`, `["US-9"]`, 1),
		".ralph/config.json": `{"checks": ["touch checked"], "hooks": {"runStart": "touch hooked"}, "mcpServers": {"db": {"command": "db-mcp", "args": ["-r"]}}}`,
	})
	w.write(files{"../home/copilot": "#!/bin/sh\ntouch $HOME/started\n"})
	w.env = append(w.env, "COPILOT_CLI_PATH="+w.path("../home/copilot"))
	everything := func() string { return w.exec("sh", "-c", `find . "$HOME" -type d -print -o -exec cksum {} + | sort`) }
	before := everything()
	w.has(w.ralph(0, "run", "--dry-run"), "prd", "ralph/shop", "check: touch checked", "MCP server db: db-mcp -r", "hook runStart: touch hooked", "Two (after US-2)")
	look := decode[report](w, "run", "--dry-run", "--json")
	equal(t, look.Format+" "+look.Tasks[0].ID+" "+look.Tasks[0].Status+" "+look.Tasks[1].ID, "prd US-2 pending US-1")
	w.has(look.Tasks[0].Body, "It is green")
	w.has(w.ralph(0, "run", "--task", "Big change", "--dry-run"), "prose", "ralph/big-change")
	w.has(w.ralph(0, "--file", "big.md", "--dry-run"), "split into specs first")
	w.lacks(w.ralph(0, "--file", "big.md", "--dry-run", "--no-sdd"), "split into specs")
	w.has(w.ralph(0, "--file", "prd.json", "--format", "prose", "--dry-run"), "Format   prose")
	w.has(w.ralph(2, "--file", "cycle.json", "--dry-run"), "US-1", "US-2")
	w.has(w.ralph(2, "--file", "unknown.json", "--dry-run"), "US-9")
	w.has(w.ralph(2, "run", "-t", "600"), "--timeout 600m", "--iteration-timeout 600s")
	w.has(w.ralph(2, "plan", "--model-plan", "claude-sonnet-4", "-t", "60"), "--timeout 60m")
	equal(t, everything(), before)
}
