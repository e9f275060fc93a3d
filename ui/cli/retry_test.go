//go:build unix

package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

// needsAHint is an agent that gets half way with One and Two, and finishes them only with a note. It then lists the files that it has found.
func needsAHint(r rehearsal.Request) rehearsal.Reply {
	name := strings.ToLower(r.Task())
	switch {
	case strings.Contains(r.Prompt, "the hint"):
		return r.Play(rehearsal.Shell("echo $(ls half-* three.txt 2>/dev/null) > "+name+".txt"), rehearsal.Finish("Took the hint."))
	case name == "one", name == "two":
		return r.Play(rehearsal.Shell("echo half > half-"+name), looptest.GiveUp("no idea"))
	}
	return looptest.Diligent(r)
}

func newWorldWithFailures(t *testing.T, tasks ...string) *world {
	t.Helper()
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist(tasks...), ".ralph/config.json": `{"maxRetriesPerTask": 1}`})
	w.Cast(event.Executor, needsAHint)
	return w
}

func TestARetryWorksOneTaskFromItsWorkOrFromScratchAndNoOther(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--yes", "--in-place"} {
		t.Run(flag, func(t *testing.T) {
			w := newWorldWithFailures(t, "One", "Two", "Three")
			w.Has(w.Ralph(1, clitest.RunPlan(flag, "--no-review", "--model", "gpt-4o")...), "`ralph log 1`", "`ralph retry 1 --note TEXT`")
			w.Has(w.Ralph(2, "retry", "3"), "`ralph reject 3 --note TEXT`")
			w.Has(w.Ralph(2, "retry", "9"), `no task "9"`)

			w.Has(w.Ralph(1, "retry", "2", "--note", "the hint\x1b[2J", "--model", "gpt-4.1"), "task 2/3 is retried from its latest work, with gpt-4.1")
			looptest.Equal(t, w.Statuses()+": "+w.Read("two.txt"), "failed done done: half-two three.txt\n")
			w.Has(w.Ralph(0, "retry", "one", "--note", "the hint", "--from-scratch"), "3 of 3 tasks done")
			looptest.Equal(t, w.Read("one.txt")+w.Git("status", "--porcelain"), "half-two three.txt\n")
			looptest.Equal(t, w.Sessions(), "One,Two,Three,Two,One")

			story := w.Ralph(0, "log", "2")
			w.Has(story, "Task 2 of 3 on ralph/plan: Two", "echo half > half-two", "task 2/3 failed", "no idea", "your note on task 2", "claim: Took the hint.", "gpt-4o, ", "gpt-4.1, ", "`git show ")
			w.Lacks(story, "\x1b")
			w.Has(w.Ralph(0, "log", "2", "--json"), `{"type":"tool_started"`)
			w.Has(w.Ralph(0, "log"), "task 1/3 is retried from scratch", "Every task is done.")
			w.Has(w.Ralph(2, "log", "9"), `no task "9"`)

			var status struct {
				Models []struct{ Model, Tried, Finished json.RawMessage }
			}
			w.Must(json.Unmarshal([]byte(w.Ralph(0, "status", "--history", "--json")), &status))
			scores, err := json.Marshal(status.Models)
			w.Must(err)
			looptest.Equal(t, string(scores), `[{"Model":"gpt-4o","Tried":3,"Finished":2},{"Model":"gpt-4.1","Tried":1,"Finished":1}]`)
		})
	}
}

func TestARetryAfterALimitHasAFreshBudgetAndLeavesPendingTasksPending(t *testing.T) {
	w := newWorldWithFailures(t, "One", "Three", "Four")
	w.knowsItsModels = true
	w.Ralph(3, clitest.RunPlan("--no-review", "--max-run-tokens", "1")...)
	w.Has(w.Ralph(2, "retry", "2", "--model", "nonesuch"), `no model "nonesuch"`)
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		reply := looptest.Diligent(r)
		reply.Usage = &rehearsal.Usage{}
		return reply
	})
	w.Has(w.Ralph(1, "retry", "2"), "`ralph run` goes on with those that are pending")
	looptest.Equal(t, w.Statuses(), "pending done pending")
}

func TestARetryOfAPausedRunChecksTheModelAndPausesAgain(t *testing.T) {
	w := newWorldWithFailures(t, "One", "Three")
	w.knowsItsModels = true
	w.detach("PLAN.md", "--pause-between-tasks")
	w.awaitStatus("waiting for your approval")
	w.Has(w.Ralph(0, "log", "1"), "Task 1 has failed", "ralph retry 1 --note TEXT")
	w.Has(w.Ralph(2, "retry", "1", "--model", "nonesuch"), `no model "nonesuch"`)
	w.Has(w.Ralph(0, "retry", "1", "--note", "the hint"), "Task 1 is worked again")
	w.awaitStatus("1 of 2 tasks done")
	w.awaitStatus("Task 1 waits for your approval")
	w.Ralph(0, "stop")
	looptest.Equal(t, w.Statuses()+" "+w.Sessions(), "done pending One,One")
}

func TestEarlierWorkThatConflictsWithTheUsersCommitLandsOnlyOnceResolved(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--yes", "--in-place"} {
		t.Run(flag, func(t *testing.T) {
			w := newWorldWithFailures(t, "One")
			w.Ralph(1, clitest.RunPlan(flag, "--no-review")...)
			w.Commit(looptest.Files{"half-one": "mine\n"})
			w.Agent(rehearsal.Finish("Done."), rehearsal.Shell("grep -v '^[<=>]' half-one > both; mv both half-one"), rehearsal.Finish("Resolved."))
			w.Has(w.Ralph(0, "retry", "1"), "conflicts with what has landed since, in half-one")
			w.Has(w.Told(event.Executor), "half-one still has conflict markers")
			looptest.Equal(t, w.Git("show", "HEAD:half-one")+w.Git("status", "--porcelain"), "mine\nhalf")
		})
	}
}

func TestARetryInPlaceLeavesAnotherTasksWorkAloneAndCanDropItsOwn(t *testing.T) {
	w := newWorldWithFailures(t, "One", "Two")
	w.Agent(rehearsal.Shell("echo half > half-one"), looptest.Say("Later."))
	w.Ralph(3, clitest.RunPlan("1", "--in-place", "--no-review")...)
	w.Has(w.Ralph(2, "retry", "2"), "Task 1 has unfinished work in your checkout", "`ralph retry 1`")
	w.Cast(event.Executor, looptest.Diligent)
	w.Ralph(1, "retry", "1", "--from-scratch")
	looptest.Equal(t, w.Statuses()+w.Read("half-one"), "done pending"+looptest.Absent)
}

func TestARetryOfAWaitingTaskInTheBackgroundLeavesTheOtherWaiting(t *testing.T) {
	w := newWorldWithDeletions(t)
	w.Ralph(1, clitest.RunPlan("--no-review")...)
	w.Agent(rehearsal.Shell("printf x > legacy.txt; touch one"), rehearsal.Finish("Kept it."))
	w.Has(w.Ralph(0, "retry", "1", "--note", "Keep the file.", "--detach"), "in the background")
	w.Ralph(1, "wait")
	looptest.Equal(t, w.Statuses()+" "+w.Sessions(), "done waiting done One,Two,Three,One")
}

func TestARetryNamesTheTaskThatComesFirstAndStartsNoneThatItUnblocks(t *testing.T) {
	w := newWorld(t, looptest.Files{"prd.json": `{"userStories": [{"id": "a", "title": "One"}, {"id": "b", "title": "Three", "dependsOn": ["a"]}]}`})
	w.Cast(event.Executor, needsAHint)
	w.Ralph(1, "run", "--file", "prd.json", "--no-review")
	w.Has(w.Ralph(2, "retry", "b"), "depends on task 1, which is failed", "`ralph retry 1`")
	w.Ralph(1, "retry", "a", "--note", "the hint")
	looptest.Equal(t, w.Statuses(), "done pending")
}
