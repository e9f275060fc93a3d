//go:build unix && long

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/loop/rehearsal/demo"
	"ralph/ui/cli/clitest"
)

// These vary a story that the default tests tell once.

func TestTheLiveDemoUsesTheUsersAccountAndEndsWithItsCost(t *testing.T) {
	w := newWorld(t, nil)
	w.signIn(rehearsal.Account{ByRequest: true})
	const story = `{"id": "US-1", "title": "Count words", "description": "Do it.", "acceptanceCriteria": ["npm test passes"], "priority": 1}`
	w.Cast(event.Planner, func(rehearsal.Request) rehearsal.Reply {
		return rehearsal.Use("submit_plan", json.RawMessage(`{"projectName": "Words", "branchName": "ralph/words", "userStories": [`+story+`]}`))
	})
	w.Env = append(w.Env, "TMPDIR="+t.TempDir())
	said := w.Ralph(0, "demo", "--live", "--plain", "--model", rehearsal.ClaudeModel)
	w.Has(w.Told(event.Planner), demo.Goal)
	w.Has(said[strings.LastIndex(strings.TrimSpace(said), "\n"):], "The demo has cost 3 premium requests and ")
	w.Lacks(said, "scripted")
}

func TestAClosedPipeLosesNothing(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist(looptest.Numbered(3)...)})
	w.Has(w.Exec("sh", "-c", `("$0" run --file PLAN.md --json; echo $? > ../code) | head -1`, binary), "run_started")
	looptest.Equal(t, w.Read("../code"), "130\n")
	w.Ralph(0, clitest.RunPlan("--no-review")...)
	looptest.Equal(t, strings.Count(w.Subjects(), "complete"), 3)
}

func TestAServerThatKeepsLoggingHoldsUpNoIteration(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	// The agent may write outside its workspace only from a script.
	w.Write(looptest.Files{"../serve": "#!/bin/sh\necho $$ > " + w.Path("../pid") + "; while sleep 0.2; do echo request; done\n"})
	pid := w.Path("../pid")
	w.Agent(
		rehearsal.Use("bash", rehearsal.Args{"command": w.Path("../serve"), "description": "Serve", "mode": "async"}),
		rehearsal.Shell("until test -s "+pid+"; do sleep 0.1; done; touch one"), looptest.Say("<promise>COMPLETE</promise>"),
	)
	w.Ralph(0, clitest.RunPlan("--no-review", "-n", "1")...)
	w.Await("the server to end", func() bool { return !alive(w.Read("../pid")) })
}

func TestCopilotsOwnToolsAreWatchedForARut(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("Repeat", "Garble")})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Task() == "Repeat" {
			return rehearsal.Shell("ls")
		}
		return rehearsal.Reply{Calls: []rehearsal.Call{{Name: []string{"bash", "view", "finish_task"}[r.Turn%3], Arguments: `{"command": `}}}
	})
	w.Has(w.Ralph(1, clitest.RunPlan("-n", "1")...), "kept repeating a call")
	looptest.Equal(t, len(w.Requests(event.Executor)) <= 2*10, true)
	last := map[string]string{}
	for _, r := range w.Requests(event.Executor) {
		last[r.Task()] = string(r.Raw)
	}
	w.Has(last["Repeat"], "only repeat themselves")
	w.Has(last["Garble"], "only repeat themselves")
}

func TestAParallelTaskGetsTheInstructionsThatAnotherHasLanded(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": "## First\n" + looptest.Checklist("One", "Two") + "\n## Then\n" + looptest.Checklist("Three", "Four"), "AGENTS.md": "Be brief.\n"})
	w.AgentAt("One", rehearsal.Shell("echo Keep lines short. >> AGENTS.md"), rehearsal.Finish("Done."))
	w.Ralph(0, clitest.RunPlan("--parallel", "2", "--no-review")...)
	for _, r := range w.Requests(event.Executor)[4:] {
		w.Has(r.System, "Keep lines short.")
	}
}

func TestTheOtherToolsSignalsAreClaims(t *testing.T) {
	const story = `{"userStories": [{"id": "US-1", "title": "One", "passes": false}]}`
	w := newWorld(t, looptest.Files{"prd.json": strings.Replace(story, "}]", `}, {"id": "US-2", "title": "Two"}, {"id": "US-3", "title": "Three"}, {"id": "US-4", "title": "Four"}]`, 1)})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		return r.Play(rehearsal.Shell("touch "+r.Task()), map[string]rehearsal.Reply{
			"One":   rehearsal.Shell("sed -i.bak s/false/true/ prd.json; rm prd.json.bak"),
			"Two":   looptest.Say("All done.\n<promise>COMPLETE</promise>"),
			"Three": rehearsal.Shell("touch DONE"),
			"Four":  rehearsal.Use("update_story", json.RawMessage(`{"id": "US-4", "passes": true}`)),
		}[r.Task()])
	})
	w.Ralph(0, "run", "--file", "prd.json")
	looptest.Equal(t, w.Sessions(), "One,Two,Three,Four")
	// Each task is reviewed, and then the whole branch.
	looptest.Equal(t, len(w.Requests(event.Reviewer)), 5)
	looptest.Equal(t, w.Read("DONE"), looptest.Absent)
}

func TestWorkThatWasRejectedInAPauseComesBackForReview(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.Agent(rehearsal.Shell("until test -e "+w.Path("../go")+"; do sleep 0.1; done; echo >> work"), rehearsal.Finish("Done."))
	s := w.open(clitest.RunPlan("--no-review")...).shows("until test").press("p").shows("pausing")
	w.Write(looptest.Files{"../go": ""})
	s.shows("1/2 done", "x reject").press("x").shows("Reject task").press("More" + enter)
	w.Await("the second pause", func() bool { return w.Sessions() == "One,One" && w.Status().State == "paused" })
	s.press("q").closes(130)
}

func TestAnUnansweredQuestionTakesTheSafeAnswerAndALimitCanBeRaised(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "old": "old"})
	w.Agent(rehearsal.Shell("rm old"), looptest.Say("Stopping."))
	s := w.open(clitest.RunPlan("--in-place", "-n", "1", "--answer-timeout", "4")...).shows("more iterations")
	looptest.Equal(t, w.Read("old"), "old")
	w.Cast(event.Executor, looptest.Diligent)
	s.press(up + enter).shows("very task is done").press("q").closes(0)
}

func TestCopilotLoadsTheAgentFilesAndAProjectsEditsReachRalphsRoles(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	w.Has(w.Ralph(0, "init", "--agents"), ".github/agents/coordinator.agent.md", ".github/skills/prd/SKILL.md")
	known, _ := w.command(copilotCLI, "--agent", "nobody", "--prompt", "Hello").CombinedOutput()
	w.Has(string(known), "planner", "coordinator", "executor", "reviewer")

	for _, role := range []string{"planner", "executor", "reviewer"} {
		file := ".github/agents/" + role + ".agent.md"
		w.Write(looptest.Files{file: w.Read(file) + "\nOur own rule for the " + role + ".\n"})
	}
	w.Has(w.Ralph(0, "init", "--agents"), "Kept")
	w.Planner(clitest.Submit("One"))
	w.Write(looptest.Files{"goal.md": "Sell lamps"})
	w.Ralph(0, "--file", "goal.md")
	for _, role := range []event.Role{event.Planner, event.Executor, event.Reviewer} {
		w.Has(w.Requests(role)[0].System, "Our own rule for the "+string(role))
		w.Lacks(w.Requests(role)[0].System, "name: "+string(role))
	}

	w.Dir = w.home
	w.Agent(looptest.Say("Hello."))
	w.Ralph(0, "init", "--agents", "--global")
	w.Exec(copilotCLI, "--agent", "coordinator", "--prompt", "Generate a PRD for a user authentication system")
	asked := w.Requests(event.Executor)
	w.Has(string(asked[len(asked)-1].Raw), "You see a plan through.", "Write a PRD that Ralph can run.")
}

func TestAnAgentCannotDecideOnAnotherRunThatHasEnded(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One"), "b.md": looptest.Checklist("Two"), "legacy.txt": "x"})
	w.Write(looptest.Files{"../attempt.sh": "cd " + w.Root + " && " + binary + " approve 1 --run ralph/a > ../agent 2>&1"})
	work := map[string]string{"One": "rm legacy.txt", "Two": "sh " + w.Path("../attempt.sh") + "; touch two"}
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		return r.Play(rehearsal.Shell(work[r.Task()]), rehearsal.Finish("Done."))
	})
	w.Ralph(1, "run", "--file", "a.md", "--no-review")
	w.Ralph(0, "run", "--file", "b.md", "--no-review")
	w.Has(w.Read("../agent"), "takes no commands from what its agent or its checks have started")
	looptest.Equal(t, w.Report("status", "--json", "--run", "ralph/a").Tasks[0].Status, "waiting")
}

func TestBareRalphShowsLastNightsFailureAndSpendsNothingUntilAsked(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(rehearsal.Shell("echo looking around"), looptest.GiveUp("There is no database."))
	w.Ralph(1, clitest.RunPlan("--no-review")...)
	requests := len(w.Requests(event.Executor))

	s := w.open().shows("What needs you", "Task 1 has failed", "There is no database.")
	s.press(enter).press("hhh").shows("echo looking around")
	looptest.Equal(t, len(w.Requests(event.Executor)), requests)

	w.Cast(event.Executor, looptest.Diligent)
	s.press("R").shows("Retry task 1").press("Use a file" + enter).shows("✓ finished").press("q").closes(0)
}
