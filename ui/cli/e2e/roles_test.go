//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"ralph/loop/event"
)

func TestAfterThreeFailedReviewsTheTaskIsSplitAndItsStepsRun(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("Big")})
	w.agentAt("Big", shell("echo more >> big"), finish("Done."))
	w.cast(event.Reviewer, func(r request) reply {
		return r.Play(judge(len(w.requests(event.Reviewer)) > 3, "It lacks the second half."))
	})
	w.planner(submit("First half", "Second half"))
	w.has(w.ralph(0, runPlan("--yes")...), "is split into 2 steps")
	equal(t, w.sessions(), "Big,Big,Big,First half,Second half,Big")
	w.has(w.told(event.Planner), "failed three reviews", "It lacks the second half.")
	equal(t, w.git("show", "HEAD:PLAN.md"), "- [x] Big")
}

func TestLearningsHaveNoDuplicatesAndThePromptStopsGrowing(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist(numbered(3)...)})
	w.cast(event.Executor, func(r request) reply {
		var learnings []string
		for i := range 100 {
			learnings = append(learnings, fmt.Sprintf("Fact %03d of %s is worth knowing", i, r.Task()))
		}
		return r.Play(shell("touch " + fileOf(r.Task())).And(finish("Done.", append(learnings, "Tests need a clock.", "tests need a clock")...)))
	})
	w.ralph(0, runPlan("--no-review")...)
	asked := w.requests(event.Executor)
	second, third := asked[1].Prompt, asked[2].Prompt
	w.has(third, "Fact 099 of Part 2")
	equal(t, strings.Count(strings.ToLower(second), "tests need a clock"), 1)
	equal(t, len(second) < 2500 && len(third) < 2500, true)
}

func TestCopilotLoadsTheAgentFilesAndAProjectsEditsReachRalphsRoles(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	w.has(w.ralph(0, "init", "--agents"), ".github/agents/coordinator.agent.md", ".github/skills/prd/SKILL.md")
	known, _ := w.command(copilotCLI, "--agent", "nobody", "--prompt", "Hello").CombinedOutput()
	w.has(string(known), "planner", "coordinator", "executor", "reviewer")

	for _, role := range []string{"planner", "executor", "reviewer"} {
		file := ".github/agents/" + role + ".agent.md"
		w.write(files{file: w.read(file) + "\nOur own rule for the " + role + ".\n"})
	}
	w.has(w.ralph(0, "init", "--agents"), "Kept")
	w.planner(submit("One"))
	w.write(files{"goal.md": "Sell lamps"})
	w.ralph(0, "--file", "goal.md")
	for _, role := range []event.Role{event.Planner, event.Executor, event.Reviewer} {
		w.has(w.requests(role)[0].System, "Our own rule for the "+string(role))
		w.lacks(w.requests(role)[0].System, "name: "+string(role))
	}

	w.dir = w.home
	w.agent(say("Hello."))
	w.ralph(0, "init", "--agents", "--global")
	w.exec(copilotCLI, "--agent", "coordinator", "--prompt", "Generate a PRD for a user authentication system")
	asked := w.requests(event.Executor)
	w.has(string(asked[len(asked)-1].Raw), "You see a plan through.", "Write a PRD that Ralph can run.")
}
