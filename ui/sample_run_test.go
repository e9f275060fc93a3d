package ui

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"time"

	"ralph/loop/event"
	"ralph/plan"
)

const sampleDiff = `diff --git a/limit/bucket.go b/limit/bucket.go
--- a/limit/bucket.go
+++ b/limit/bucket.go
@@ -12,5 +12,6 @@ type Bucket struct {
 func (b *Bucket) Take() bool {
-	now := time.Now()
+	now := b.clock.Now()
+	b.refill(now)
 	return b.tokens > 0
 }
diff --git a/limit/clock.go b/limit/clock.go
new file mode 100644
--- /dev/null
+++ b/limit/clock.go
@@ -0,0 +1,3 @@
+package limit
+
+type Clock interface{ Now() time.Time }
`

const sampleProgress = "# Progress\n\n## Learnings\n\n- Tests move time through `Clock`, and never sleep, because the suite has to pass on a slow machine too.\n- Routes are listed in `routes.go`.\n\n" +
	"## Task 1: Parse the config\n\nRead **config.toml** with defaults.\n\n| check | result |\n|---|---|\n| test | passed |\n| vet | passed |\n"

var (
	sampleTitles   = []string{"Parse the config", "Add the /health route", "Log each request", "Rate-limit by API key", "Document the limits 限制 🚦"}
	sampleCriteria = []string{"The eleventh request in a second gets a 429", "The error page reads well on a phone"}

	sampleQuestions = []event.Inquiry{
		{Question: "What is limited?", Options: []string{"Each API key", "Each address", "Both"}},
		{Question: "Where are the counts kept?", Options: []string{"In memory", "In Redis, so that several servers share them"}},
		{Question: "What does a client get at the limit?", Options: []string{"A 429 with Retry-After", "A slower answer"}},
	}
)

func sampleDraft() plan.Draft {
	d := plan.Draft{ProjectName: "Rate limits", BranchName: "ralph/rate-limits"}
	for i, title := range sampleTitles {
		d.UserStories = append(d.UserStories, plan.Story{
			ID: fmt.Sprintf("US-00%d", i+1), Title: title, Priority: i + 1, AcceptanceCriteria: sampleCriteria,
			Description: "As an operator I want the settings in `config.toml`, so that a limit changes **without a build**.",
		})
	}
	d.UserStories[1].DependsOn = []string{"US-001"}
	d.UserStories[3].DependsOn = []string{"US-002"}
	return d
}

// startRun starts a run of the sample plan.
func (d *driver) startRun(parallel int) {
	var tasks []event.TaskSpec
	for i, title := range sampleTitles {
		tasks = append(tasks, event.TaskSpec{ID: strconv.Itoa(i + 1), Title: title, Criteria: sampleCriteria, Body: "Use a **token bucket** for each key."})
	}
	tasks[4].DependsOn = []string{"2", "3"}
	d.startRunWith(parallel, tasks)
}

func (d *driver) startRunWith(parallel int, tasks []event.TaskSpec) {
	d.emit("", event.RunStarted{
		Run: "r1", Branch: "ralph/plan", BaseBranch: "main", Plan: "PLAN.md", Model: "claude-sonnet-4.5", Review: true,
		Parallel: parallel, Limits: event.Limits{Iterations: 10, Tokens: 1_000_000},
	}, event.PlanLoaded{Tasks: tasks})
	d.checkpoint("", event.AtStart, "")
}

func (d *driver) checkpoint(task string, kind event.CheckpointKind, checks event.Outcome) {
	n := len(d.state.Checkpoints)
	c := event.Checkpoint{Kind: kind, Task: task, Checks: checks, Commit: fmt.Sprintf("%x", sha256.Sum256([]byte(strconv.Itoa(n))))}
	if t := d.state.Task(task); t != nil {
		c.Iteration = t.Iteration
		c.Subject = "ralph: task - " + t.Title
		c.Added = 10 + n*4%60
		c.Removed = n % 5
		c.Tokens = 41_200
	}
	d.emit(task, event.Checkpointed{Checkpoint: d.state.Place(c, d.time)})
}

// work takes a task through an iteration, up to its claim.
func (d *driver) work(task string) {
	const agent = event.Executor
	d.emit(task, event.TaskStarted{Attempt: 1}, event.IterationStarted{Iteration: d.state.Task(task).Iteration + 1, Model: "claude-sonnet-4.5"},
		event.Reasoning{Role: agent, Delta: "The tests cannot wait for real seconds to pass."},
		event.Text{Role: agent, Delta: "Task " + task + " needs a `Clock` that "}, event.Text{Role: agent, Delta: "tests can **move**.\n"},
		event.ToolStarted{Role: agent, Call: "e", Tool: "edit", Summary: "limit/bucket.go"},
		event.ToolFinished{Call: "e", OK: true, Diff: true, Output: sampleDiff, Added: 18, Removed: 3},
		event.ToolStarted{Role: agent, Call: "b", Tool: "bash", Summary: "go test ./limit"},
		event.ToolFinished{Call: "b", OK: true, Output: "ok  \tshop/limit\t0.012s\n", Took: 400 * time.Millisecond},
		event.Used{Role: agent, Model: "claude-sonnet-4.5", Context: 0.34, Tokens: event.Tokens{Input: 200_000, Output: 6000, Cached: 310_000, Cost: 1.25}},
		event.Claimed{Summary: "Each key has a bucket of ten, refilled by the clock."})
}

func (d *driver) failCheck(task string) {
	d.emit(task, event.CheckStarted{Name: "test", Command: "go test ./..."},
		event.CheckFinished{Name: "test", Outcome: event.CheckFailed, Output: "--- FAIL: TestBurst\n    got 11, want 10", Took: 2 * time.Second},
		event.IterationEnded{Outcome: "The check test failed."})
	d.checkpoint(task, event.AtIteration, event.CheckFailed)
}

func (d *driver) verify(task string) {
	d.emit(task, event.CheckFinished{Name: "test", Outcome: event.CheckPassed, Took: 2 * time.Second},
		event.Found{Finding: event.Finding{Kind: event.Suspect, Text: "a test was removed from limit/bucket_test.go"}},
		event.Reviewed{Verdict: event.Verdict{Pass: true, Notes: "The bucket does what was asked.", Criteria: []event.Judgement{
			{Criterion: sampleCriteria[0], Result: event.Met, Evidence: "TestBurst in limit/bucket_test.go"},
			{Criterion: sampleCriteria[1], Result: event.NeedsPerson},
		}}})
	d.checkpoint(task, event.AtIteration, event.CheckPassed)
}

func (d *driver) land(task string, unverified bool) {
	checks := event.CheckPassed
	if unverified {
		checks = ""
	}
	d.checkpoint(task, event.AtTask, checks)
	d.emit(task, event.TaskEnded{Status: event.Done, Unverified: unverified})
}

// showRunMidway is a run with two tasks done, the second unverified, and the third in its second iteration.
func (d *driver) showRunMidway(v View) {
	d.supervise(v)
	d.startRun(1)
	d.work("1")
	d.verify("1")
	d.land("1", false)
	d.work("2")
	d.land("2", true)
	d.work("3")
	d.failCheck("3")
	d.work("3")
}

// showPausedRun is that run, paused after its third task.
func (d *driver) showPausedRun(v View) {
	d.showRunMidway(v)
	d.verify("3")
	d.land("3", false)
	d.emit("", event.Held{Reason: "you paused it", Finished: "3", Next: "4"})
}

func (d *driver) rollBackToFirstTask() {
	d.checkpoint("", event.AtSave, "")
	d.emit("", event.RolledBack{To: 3, Saved: d.state.Current}, event.Held{Reason: "rolled back", Next: "2"})
}

func (d *driver) showParallelRun() {
	d.supervise(View{})
	d.startRun(3)
	d.work("1")
	d.work("2")
	d.work("3")
	d.emit("3", event.PhaseChanged{Phase: event.PhaseChecking}, event.CheckStarted{Name: "test", Command: "go test ./..."})
}

func (d *driver) askQuestion(freeform bool) {
	d.emit("3", event.Asked{Question: event.Question{
		ID: 7, About: "3", Title: "Let the agent delete a file?", Detail: "rm docs/old-limits.md\nIt was there before the run.",
		Choices: []string{"Once", "For this run", "No"}, Safe: 2, Freeform: freeform, Deadline: d.time.Add(94 * time.Second),
	}})
}

func (d *driver) awaitApproval(task, tree string) {
	d.emit(task, event.PhaseChanged{Phase: event.PhaseApproval, Tree: tree})
}
