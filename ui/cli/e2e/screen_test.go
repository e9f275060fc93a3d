//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestAPickedPlanRunsOnTheScreenWhichStaysOpenAndLeavesASummary(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("Other"), "todo.md": "- [x] Old\n- [ ] New\n"})
	w.Lacks(w.open().shows("Which plan?").press("q").closes(130), "ralph: quit")

	s := w.open("--no-review", "--check", "true").shows("Which plan?", "PLAN.md", "todo.md", "1/2", "Something new")
	s.press("j").press(enter).shows("2/2 done", "very task is done")
	s.press("v").shows("Completed", "Did New.")
	w.Write(looptest.Files{"todo.md": w.Read("todo.md") + looptest.Checklist("Added")})
	s.press("a").shows("3/3 done", "very task is done")
	w.Has(s.press("q").closes(0), "3 of 3 tasks done", "ralph merge --run ralph/todo")
	looptest.Equal(t, w.Sessions(), "New,Added")

	w.Git("rm", "--quiet", "PLAN.md")
	w.Has(w.open("run").closes(0), "Nothing to do")
	w.open("clean", "--all").shows("rolled back", "[y/N]").press("y" + enter).closes(0)
	w.Has(w.Ralph(0, "status"), "no run")
}

func TestAPersonApprovesRejectsRollsBackAndSkips(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two", "Three")})
	s := w.open(clitest.RunPlan("--pause-between-tasks")...).shows("1/3 done", "approve")
	looptest.Equal(t, w.Sessions(), "One")

	s.press("x").shows("Reject task").press("Use capitals" + enter)
	w.Await("the task to be done again", func() bool { return w.Sessions() == "One,One" && w.Status().State == "paused" })
	w.Has(w.Told(event.Executor), "Use capitals", "already in the tree, in one.txt")
	looptest.Equal(t, w.Subjects(), "ralph: task 1/3 complete - One")

	w.Write(looptest.Files{"one.txt": "the user's\n"})
	w.Git("commit", "--quiet", "--all", "--message=Mine")
	s.shows("1/3 done", "approve").press("a").shows("2/3 done", "approve")
	looptest.Equal(t, w.Subjects(), "ralph: task 1/3 complete - One\nMine\nralph: task 2/3 complete - Two")

	s.press("2Gr").shows("two.txt").press("y").shows("0/3 done")
	w.Await("the checkout to follow the rollback", func() bool {
		return w.Read("two.txt")+w.Read("PROGRESS.md")+w.Read("PLAN.md") == looptest.Absent+looptest.Absent+looptest.Checklist("One", "Two", "Three")
	})
	s.press("u").shows("2/3 done")
	w.Await("the checkout to follow the undo", func() bool { return w.Read("one.txt")+w.Read("two.txt") == "the user's\ndone\n" })

	s.press("1Gs")
	w.Await("the skip", func() bool { return w.Statuses() == "done done skipped" })
	s.press("a").shows("very task is done").press("q").closes(0)
}

func TestQuittingWhileTheLastCheckRunsIsNoSuccess(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), ".ralph/config.json": `{"checks": [{"command": "test ! -e one.txt || sleep 100", "when": "end"}]}`})
	w.open(clitest.RunPlan("--yes", "--no-review")...).shows("1/1 done").press("q").closes(130)
}

func TestEachParallelTaskIsApprovedBeforeItLands(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	s := w.open(clitest.RunPlan("--parallel", "2", "--pause-between-tasks")...).shows("approve")
	looptest.Equal(t, w.Subjects(), "")
	s.press("a").shows("1/2 done", "approve").press("a").shows("very task is done").press("q").closes(0)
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
	w := newWorld(t, nil)
	w.Env = append(w.Env, "BESIDE="+w.Path(".."))
	hooks := map[string]string{}
	for _, name := range []string{"runStart", "taskDone", "taskFailed", "waiting", "runEnd"} {
		hooks[name] = "cat >> $BESIDE/" + name
	}
	hooksJSON, _ := json.Marshal(hooks)
	w.Commit(looptest.Files{"PLAN.md": looptest.Checklist("One", "Two"), "oracle.js": oracle, ".ralph/config.json": `{"maxRetriesPerTask": 1, "checks": ["touch $BESIDE/checked"],
		"mcpServers": {"oracle": {"command": "node", "args": ["oracle.js"], "env": {"ANSWER": "forty-two"}}}, "hooks": ` + string(hooksJSON) + "}"})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Task() == "Two" {
			return r.Play(looptest.GiveUp("No way."))
		}
		return r.Play(rehearsal.Use("oracle-ask", rehearsal.Args{}), rehearsal.Shell("touch one"), rehearsal.Finish("Done."))
	})
	asked := func() *terminal {
		return w.open(clitest.RunPlan("--pause-between-tasks")...).shows("Run the commands", "check: touch $BESIDE/checked", "MCP server oracle: node oracle.js", "hook runEnd: cat >> $BESIDE/runEnd")
	}
	w.Has(asked().press("n").closes(2), "nothing was started")
	looptest.Equal(t, w.Read("../checked")+w.Read("../runStart"), looptest.Absent+looptest.Absent)

	screen := asked().press("y")
	w.Await("the hook for waiting", func() bool { return strings.HasSuffix(w.Read("../waiting"), "\n") })
	screen.shows("a approve").press("a")
	w.Await("the run's end", func() bool { return strings.HasSuffix(w.Read("../runEnd"), "\n") })
	screen.press("q").closes(1)
	w.Has(w.Told(event.Executor), "the answer is forty-two")
	for hook, want := range map[string]string{"runStart": "run_started ", "taskDone": "task_ended one", "taskFailed": "task_ended two", "runEnd": "run_ended "} {
		var e struct{ Type, Task string }
		w.Must(json.Unmarshal([]byte(w.Read("../"+hook)), &e))
		looptest.Equal(t, e.Type+" "+e.Task, want)
	}
}
