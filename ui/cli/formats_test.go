//go:build unix

package cli_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ralph/loop/agent"
	"ralph/loop/agent/copilot"
	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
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
		plan   looptest.Files
		args   []string
		format string
		marks  looptest.Files // what each file holds afterwards
	}{
		"prd": {looptest.Files{".ralph/prd.json": twoStories}, []string{"run"}, "prd",
			looptest.Files{".ralph/prd.json": strings.ReplaceAll(twoStories, "false", "true")}},
		"YAML": {looptest.Files{"tasks.yaml": "tasks:\n  - title: One # first\n    acceptance: [It is green]\n    status: todo\n  - {title: Two, status: todo}\n"}, nil, "prd",
			looptest.Files{"tasks.yaml": "tasks:\n  - title: One # first\n    acceptance: [It is green]\n    status: done\n  - {title: Two, status: done}\n"}},
		"checklist": {looptest.Files{"TODO.md": "\uFEFF- [ ] One\r\n  - [ ] It is green\r\n- [~] Never\r\n- [ ] Two\r\n"}, []string{"run", "--file", "TODO.md"}, "checklist",
			looptest.Files{"TODO.md": "\uFEFF- [x] One\r\n  - [x] It is green\r\n- [~] Never\r\n- [x] Two\r\n"}},
		"headings": {looptest.Files{"PRD.md": sections}, []string{"20"}, "headings",
			looptest.Files{"PRD.md": sections, "PROGRESS.md": "- [x] Task-002: Two"}},
		"stages": {looptest.Files{"stages.md": "## Stage 1\n- One\n  - It is green\n## Stage 2\n- Two\n"}, []string{"--file", "stages.md"}, "checklist",
			looptest.Files{"stages.md": "## Stage 1\n- One\n  - It is green\n## Stage 2\n- Two\n", "PROGRESS.md": "- [x] Two"}},
		"specs": {looptest.Files{"my/specs/2-a.md": "# One\n## Acceptance Criteria\n- [ ] It is green\n", "my/specs/10-b.md": "# Two\n"}, []string{"--specs", "my/specs/"}, "specs",
			looptest.Files{"my/specs/2-a.done": "", "my/specs/10-b.done": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.plan)
			w.Has(w.Ralph(0, append(c.args, "--no-review")...), "("+c.format+")")
			looptest.Equal(t, w.Sessions(), "One,Two")
			w.Has(w.Requests(event.Executor)[0].Prompt, "It is green")
			for file, text := range c.marks {
				w.Has(w.Git("show", "HEAD:"+file)+"\n", text)
			}
			looptest.Equal(t, w.Git("status", "--porcelain"), "")
			w.Lacks(w.Ralph(0, append(c.args, "--dry-run", "--json")...), `"pending"`)
		})
	}
}

func TestATextIsDoneOnlyAsThatVeryTextAndForceRunsItAgain(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	w.Agent(rehearsal.Shell("echo $((6 * 7)) | tee -a log"), rehearsal.Finish("Done."))
	w.stdin = "Fix all linting errors\n1. In src\n"
	w.Has(w.Ralph(0, "--verbose", "--iterations", "15"), "(prose)", "15 iterations", "+ git ", "prompt:", "# Task: Fix all linting errors", "      42\n")
	w.Has(w.Ralph(0), "Nothing to do")
	w.stdin = ""
	quiet := w.Ralph(0, "run", "--task", "Fix all linting errors", "--branch", "feature/my-feature", "--unlimited", "--timeout", "60", "-m", "gpt-5")
	w.Has(quiet, "on feature/my-feature", "1h in all")
	w.Lacks(quiet, "+ git ", "prompt:", "      42\n")
	looptest.Equal(t, w.Requests(event.Executor)[2].Model, "gpt-5")
	w.Ralph(0, "run", "--task", "Fix all linting errors", "--force")
	looptest.Equal(t, strings.Count(w.Sessions(), "Fix all"), 3)
}

func TestSeveralPlansAreListedAndRedoRunsOneAgain(t *testing.T) {
	w := newWorld(t, looptest.Files{"prd.json": twoStories, "todo.md": "- [x] Old\n- [ ] New\n", "PLAN.md": "- [x] Over\n"})
	listed := w.Ralph(2, "run")
	w.Has(listed, "--file", "prd.json  0 of 2 done", "todo.md  1 of 2 done")
	w.Lacks(listed, "PLAN.md")
	w.Ralph(0, "run", "--file", "todo.md")
	looptest.Equal(t, w.Sessions(), "New")
	w.Has(w.Ralph(0, "run", "--file", "todo.md", "--force"), "Nothing to do")
	w.Has(w.Ralph(0, "run", "--file", "todo.md", "--redo"), "on ralph/todo-2")
	looptest.Equal(t, w.Sessions(), "New,Old,New")
}

func TestAPRDsMemoryAndInstructionsReachTheAgentAndAreArchived(t *testing.T) {
	w := newWorld(t, looptest.Files{
		"scripts/ralph/prd.json": twoStories, "scripts/ralph/prompt.md": "Commit your work, and pick the next story.",
		"scripts/ralph/progress.txt": "## Codebase Patterns\n- Prices are in cents\n\n---\n## Monday\nOld news\n",
		".ralph/config.json":         `{"promptTemplate": "house.md"}`, "house.md": "Use tabs.", "src/deep/a.test.ts": "", "src/b.ts": "",
	})
	w.AgentAt("One", rehearsal.Shell("touch one"), rehearsal.Use("update_story", rehearsal.Args{"id": "US-1"}), rehearsal.Use("update_story", rehearsal.Args{"id": "US-2"}))
	w.Has(w.Ralph(2, "run", "--context", "*.nothing"), `"*.nothing" matches no file`)
	w.Ralph(0, "run", "--context", "src/**/*.test.ts")
	w.Has(w.Told(event.Executor), "Only this task's story, US-2")
	system := w.Requests(event.Executor)[0].System
	w.Has(system, "Commit your work", "Use tabs.", "Prices are in cents", "src/deep/a.test.ts")
	w.Lacks(system, "Old news", "src/b.ts")
	w.Has(w.Read("scripts/ralph/progress.txt"), "Old news", "Did Two.")

	w.Write(looptest.Files{"scripts/ralph/prd.json": `{"branchName": "ralph/next", "userStories": [{"id": "US-1", "title": "Three"}]}`})
	w.Ralph(0, "run")
	archive := "scripts/ralph/archive/" + time.Now().Format("2006") + "-*-shop/"
	for name, part := range map[string]string{"prd.json": `"title": "Two"`, "progress.txt": "Did Two."} {
		found, _ := filepath.Glob(w.Path(archive + name))
		looptest.Equal(t, len(found), 1)
		w.Has(w.Exec("cat", found[0]), part)
	}
	w.Has(w.Read("scripts/ralph/progress.txt"), "Prices are in cents", "Did Three.")
	w.Lacks(w.Read("scripts/ralph/progress.txt"), "Did Two.")
}

func TestATaskThatMovesThePlanDoesNotLoseTheRun(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("Move the plan", "Two")})
	w.AgentAt("Move the plan", rehearsal.Shell("mkdir done && git mv PLAN.md done/"), rehearsal.Finish("Moved."))
	w.Ralph(0, clitest.RunPlan()...)
	looptest.Equal(t, w.Read("done/PLAN.md")+w.Read("PLAN.md"), "- [x] Move the plan\n- [x] Two\n"+looptest.Absent)
	w.Ralph(0, clitest.RunPlan()...)
	looptest.Equal(t, w.Sessions(), "Move the plan,Two")
}

func TestADryRunShowsWhatWouldRunWritesNothingAndNeedsNoCopilot(t *testing.T) {
	w := newLoneWorld(t, looptest.Files{
		"prd.json": twoStories, "big.md": "Build a shop.\n", "cycle.json": strings.Replace(twoStories, `"priority": 2`, `"dependsOn": ["US-1"]`, 1),
		"unknown.json":       strings.Replace(twoStories, `["US-2"]`, `["US-9"]`, 1),
		".ralph/config.json": `{"checks": ["touch checked"], "hooks": {"runStart": "touch hooked"}, "mcpServers": {"db": {"command": "db-mcp", "args": ["-r"]}}}`,
	})
	withoutCopilot := w.host()
	withoutCopilot.StartAgent = func(context.Context, string) (agent.Agent, string, error) {
		return nil, "", &copilot.Unusable{Why: "it was not found"}
	}
	w.Run = func(args ...string) clitest.Result { return w.runOn(withoutCopilot, args...) }
	everything := func() string { return w.Exec("sh", "-c", `find . "$HOME" -type d -print -o -exec cksum {} + | sort`) }
	before := everything()
	w.Has(w.Ralph(0, "run", "--dry-run"), "prd", "ralph/shop", "check: touch checked", "MCP server db: db-mcp -r", "hook runStart: touch hooked", "Two (after US-2)")
	look := w.Report("run", "--dry-run", "--json")
	looptest.Equal(t, look.Format+" "+look.Tasks[0].ID+" "+look.Tasks[0].Status+" "+look.Tasks[1].ID, "prd US-2 pending US-1")
	w.Has(look.Tasks[0].Body, "It is green")
	w.Has(w.Ralph(0, "run", "--task", "Big change", "--dry-run"), "prose", "ralph/big-change")
	w.Has(w.Ralph(0, "--file", "big.md", "--dry-run"), "split into specs first")
	w.Lacks(w.Ralph(0, "--file", "big.md", "--dry-run", "--no-sdd"), "split into specs")
	w.Has(w.Ralph(0, "--file", "prd.json", "--format", "prose", "--dry-run"), "Format   prose")
	w.Has(w.Ralph(2, "--file", "cycle.json", "--dry-run"), "US-1", "US-2")
	w.Has(w.Ralph(2, "--file", "unknown.json", "--dry-run"), "US-9")
	w.Has(w.Ralph(2, "run", "-t", "600"), "--timeout 600m", "--iteration-timeout 600s")
	w.Has(w.Ralph(2, "plan", "--model-plan", "claude-sonnet-4", "-t", "60"), "--timeout 60m")
	w.Has(w.Ralph(0, "run", "--dry-run", "--yes"), "Your Copilot set-up is not listed")
	looptest.Equal(t, everything(), before)
}
