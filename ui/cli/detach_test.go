//go:build unix

package cli_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ralph/loop/control"
	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli"
	"ralph/ui/cli/clitest"
)

// detach starts a plan in the background.
func (w *world) detach(plan string, flags ...string) string {
	w.Helper()
	return w.Ralph(0, append([]string{"run", "--file", plan, "--detach", "--no-review"}, flags...)...)
}

// awaitStatus waits until `ralph status` says something.
func (w *world) awaitStatus(text string) string {
	w.Helper()
	var status string
	w.Await(text, func() bool {
		status = w.Ralph(0, "status")
		return strings.Contains(status, text)
	})
	return status
}

func (w *world) awaitRequestFor(task string) {
	w.Helper()
	w.Await(task, func() bool {
		return slices.ContainsFunc(w.Requests(event.Executor), func(r rehearsal.Request) bool { return r.Task() == task })
	})
}

func TestADetachedRunLeavesTheCheckoutAloneAndObeysEditsToThePlanThere(t *testing.T) {
	w := newWorld(t, looptest.Files{"README.md": "x"})
	w.Write(looptest.Files{"PLAN.md": looptest.Checklist("One", "Two"), "README.md": "edited"})
	w.Has(w.detach("PLAN.md", "--pause-between-tasks"), "Running PLAN.md", "`ralph attach --run ralph/plan`")
	w.Has(w.awaitStatus("Task 1 waits for your approval"), "$ ralph approve 1 --run ralph/plan")
	w.Has(w.Ralph(2, clitest.RunPlan()...), "another Ralph has this run", "ralph attach")

	w.Write(looptest.Files{"PLAN.md": looptest.Checklist("One", "Two", "Three")})
	w.Has(w.Ralph(0, "approve"), "goes on")
	w.awaitStatus("Task 2 waits for your approval")
	w.Ralph(0, "approve", "2")
	w.Has(w.Ralph(0, "wait"), "3 of 3 tasks done")

	looptest.Equal(t, w.Git("branch", "--show-current")+w.Git("status", "--porcelain"), "main M README.md\n?? PLAN.md")
	looptest.Equal(t, w.Read("PLAN.md")+w.Read("one.txt"), looptest.Checklist("One", "Two", "Three")+looptest.Absent)
	looptest.Equal(t, strings.Count(w.Git("show", "ralph/plan:PLAN.md"), "[x]"), 3)
	looptest.Equal(t, w.Sessions(), "One,Two,Three")
}

func TestTwoPlansRunAtOnceAndACommandNeverGuessesWhichIsMeant(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One"), "b.md": looptest.Checklist("Two"), "c.md": looptest.Checklist("Three")})
	w.Agent(looptest.Hang)
	w.detach("a.md")
	w.Has(w.detach("b.md", "--json"), `"branch":"ralph/b"`, `"state":"running"`)
	w.awaitRequestFor("One")
	w.awaitRequestFor("Two")
	w.Has(w.Ralph(2, "pause"), "several runs are live", "--run ralph/a", "--run ralph/b")
	w.Has(w.Ralph(2, "stop", "--run", "nothing"), `no run has the id or the branch "nothing"`, "`ralph runs`")
	w.Has(w.Ralph(2, "run", "--file", "c.md", "--in-place"), "needs it alone")
	w.Has(w.Ralph(0, "runs"), "ralph/a  running  0/1", "ralph/b  running  0/1")

	var runs []struct{ Run, Branch, State string }
	w.Must(json.Unmarshal([]byte(w.Ralph(0, "runs", "--json")), &runs))
	workspaces := map[string]bool{}
	for _, run := range runs {
		var status struct{ Tasks []struct{ Workspace string } }
		w.Must(json.Unmarshal([]byte(w.Ralph(0, "status", "--json", "--run", run.Run)), &status))
		workspaces[status.Tasks[0].Workspace] = true
	}
	looptest.Equal(t, len(workspaces), 2)

	w.Has(w.Ralph(0, "stop", "--run", "ralph/a"), "Interrupted.")
	w.Has(w.Ralph(2, "pause", "--run", "ralph/a"), "has ended", "`ralph run --run ralph/a`")
	w.Ralph(130, "wait", "--run", "ralph/a")
	w.Has(w.Ralph(0, "status"), "b.md: running task 1 (working, iteration 1)")

	w.Cast(event.Executor, looptest.Diligent)
	w.Ralph(0, "run", "--run", "ralph/a")
	w.Ralph(0, "stop", "--run", "ralph/b")
}

func TestTheListOfLiveRunsCanBePastedWhateverTheirBranchesAreCalled(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One"), "b.md": looptest.Checklist("Two")})
	w.Agent(looptest.Hang)
	w.detach("a.md", "--branch", "a;$(id)")
	w.detach("b.md")
	w.Has(w.Ralph(2, "pause"), "--run 'a;$(id)'")
}

func TestEachKeyIsACommand(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two", "Three")})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Task() == "Two" {
			return looptest.Hang
		}
		return looptest.Diligent(r)
	})
	w.detach("PLAN.md")
	w.awaitRequestFor("Two")
	w.Has(w.Ralph(2, "approve"), "no task waits")
	w.Has(w.Ralph(2, "answer", "yes"), "no such question is open")
	w.Has(w.Ralph(2, "skip", "1"), "Only an open task can be skipped.")
	w.Has(w.Ralph(2, "reject", "1"), "--note TEXT")
	w.Has(w.Ralph(2, "steer", "9", "Hurry"), `no task "9"`)
	w.Has(w.Ralph(0, "steer", "three", "Mind the gap"), "Task 3 has your note.")
	w.Ralph(0, "pause")
	w.Has(w.Ralph(0, "pause", "--json"), "then pausing")
	w.Has(w.Ralph(0, "skip"), "Task 2 is skipped.")
	w.awaitStatus("The run is paused")

	w.Ralph(0, "reject", "1", "--note", "Do it better")
	w.awaitStatus("Task 1 waits for your approval")
	w.Ralph(0, "approve")
	w.Ralph(0, "wait")
	looptest.Equal(t, w.Statuses(), "done skipped done")
	prompts := ""
	for _, request := range w.Requests(event.Executor) {
		prompts += request.Prompt
	}
	w.Has(prompts, "Mind the gap", "Do it better")

	w.Has(w.Ralph(2, "skip", "2"), "`ralph skip 2 --undo`")
	w.Ralph(0, "skip", "2", "--undo")
	looptest.Equal(t, w.Statuses(), "done pending done")
	w.Has(w.Ralph(1, "wait"), "Task 2 is open again.", "`ralph run --run ralph/plan`")
	w.Has(w.Ralph(0, "runs"), "unfinished")
}

func TestAQuestionIsShownByStatusAndAnsweredByACommand(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(rehearsal.Shell("touch one"), looptest.Say("Not yet."), looptest.Say("Not yet."))
	w.detach("PLAN.md", "--iterations", "1")
	status := w.awaitStatus("Task 1 has a question")
	w.Has(status, "waiting for your answer", "1. ", "2. ", "$ ralph answer ANSWER --question 1 --run ralph/plan")
	w.Has(w.Ralph(2, "answer", "perhaps"), `"perhaps" is not a choice`, "1. ")
	w.Cast(event.Executor, looptest.Diligent)
	w.Has(w.Ralph(0, "answer", "1"), "Answered: ")
	w.Ralph(0, "wait")
}

func TestAttachWithoutATerminalPrintsTheRestOfTheRunAndExitsAsItDoes(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.detach("PLAN.md", "--pause-between-tasks")
	w.awaitStatus("waits for your approval")

	host := w.host()
	var out clitest.Buffer
	host.Streams.Out = &out
	exit := make(chan int)
	go func() { exit <- cli.Main(w.Context(), []string{"attach", "--json"}, host) }()
	w.Await("the client's first event", func() bool {
		w.Ralph(0, "steer", "2", "Hello")
		return strings.Contains(out.String(), `"type":"noted"`)
	})
	w.Agent(looptest.GiveUp("No."))
	w.Ralph(0, "approve")
	looptest.Equal(t, <-exit, 1)
	w.Has(out.String(), `"type":"released"`, `"type":"run_ended"`)
	w.Has(w.Ralph(2, "attach"), "not live")
}

func TestAClientOfAnotherVersionIsToldWhatToDo(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(looptest.Hang)
	w.detach("PLAN.md")
	holders, err := filepath.Glob(w.Path(".git/ralph/live/*.json"))
	w.Must(err)
	holder, err := os.ReadFile(holders[0])
	w.Must(err)
	w.Must(os.WriteFile(holders[0], []byte(strings.Replace(string(holder), `"version":"`, `"version":"v9 `, 1)), 0o600))
	w.Has(w.Ralph(2, "pause"), "another version of Ralph (v9 ", "end its process")
	w.Has(w.Ralph(0, "status"), "running")
}

func TestWhatKeepsADetachedRunFromStartingIsReportedAtOnce(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "done.md": "- [x] Old\n"})
	w.Has(w.Ralph(2, "run", "--file", "none.md", "--detach"), "none.md")
	w.Has(w.Ralph(2, "run", "--file", "PLAN.md", "--detach", "--base", "nowhere"), `no branch "nowhere"`)
	w.Has(w.Ralph(0, "run", "--file", "done.md", "--detach"), "Nothing to do")
	looptest.Equal(t, w.Ralph(0, "runs", "--json")+w.Git("branch", "--format=%(refname:short)"), "[]\nmain")
}

func TestANewPlanStartsFromTheBaseBranchUnlessAsked(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One"), "b.md": looptest.Checklist("Two"), "c.md": looptest.Checklist("Three")})
	w.Ralph(0, "run", "--file", "a.md")
	w.Write(looptest.Files{"d.md": looptest.Checklist("Four")})
	w.detach("d.md")
	w.Ralph(0, "wait", "--run", "ralph/d")
	w.Lacks(w.Git("ls-tree", "--name-only", "ralph/d")+w.Git("show", "ralph/d:PROGRESS.md"), "one.txt", "One")

	w.Has(w.Ralph(0, "run", "--file", "b.md"), "starts from main, and not from ralph/a", "--base HEAD")
	looptest.Equal(t, w.Git("branch", "--show-current")+w.Read("one.txt"), "ralph/b"+looptest.Absent)
	w.Has(w.Ralph(0, "run", "--file", "c.md", "--base", "HEAD"), "from ralph/b")
	looptest.Equal(t, w.Read("two.txt"), w.Read("three.txt"))
}

func TestADetachedRunGoesOnWithAPlanThatOnlyItsBranchHas(t *testing.T) {
	w := newWorld(t, looptest.Files{"README.md": "x"})
	w.Write(looptest.Files{"specs/01-one.md": "# One\n\nDo it.\n", "specs/02-two.md": "# Two\n\nDo it.\n"})
	w.Ralph(3, "run", "--specs", "specs", "--pause-between-tasks")
	w.Git("switch", "--quiet", "main")
	w.Ralph(0, "run", "--run", "ralph/specs", "--detach")
	w.Ralph(0, "wait")
	looptest.Equal(t, w.Statuses()+w.Git("branch", "--show-current")+w.Git("status", "--porcelain"), "done donemain")
}

// watch keeps the only live run open after its end, as a screen does.
func (w *world) watch() *control.Client {
	w.Helper()
	holders := journal.At(w.Path(".git"), w.Path(".git")).Holders()
	client, err := control.Dial(w.Context(), holders[0].Socket)
	w.Must(err)
	w.Cleanup(client.Close)
	_, err = client.Subscribe(w.Context(), control.Subscription{Watches: true})
	w.Must(err)
	return client
}

func TestWhatFollowsACommandFindsTheRunAsTheCommandHasLeftIt(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.AgentAt("Two", looptest.GiveUp("No."))
	w.detach("PLAN.md", "--pause-between-tasks")
	screen := w.watch()
	w.awaitStatus("waits for your approval")
	w.Lacks(w.Ralph(0, "approve", "--json"), `"state":"paused"`)
	w.Ralph(1, "wait")

	// A key on the screen does not wait, so `ralph wait` has to.
	w.Cast(event.Executor, looptest.Diligent)
	w.Must(screen.Do(w.Context(), event.Retry{Task: "two"}))
	w.Ralph(0, "wait")

	w.Agent(looptest.GiveUp("No."))
	w.Ralph(0, "reject", "2", "--note", "It is wrong")
	w.Ralph(2, "merge", "--yes")
	w.Ralph(1, "wait")

	w.Git("branch", "--move", "ralph/plan", "ralph/plan/moved")
	w.Lacks(w.Ralph(2, "retry", "2"), "is worked again")
}

func TestAdviceToAUserWhoHasNamedARunNamesItToo(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One", "Two")})
	w.AgentAt("Two", looptest.Hang)
	w.detach("a.md")
	w.awaitRequestFor("Two")
	w.Has(w.Ralph(2, "run", "--file", "a.md"), "`ralph stop --run ralph/a`")
	w.Has(w.Ralph(2, "retry", "1", "--run", "ralph/a"), "`ralph reject 1 --note TEXT --run ralph/a`")
	w.Has(w.Ralph(2, "retry", "2", "--run", "ralph/a"), "`ralph steer 2 NOTE --run ralph/a`")
	w.Ralph(0, "stop")
	w.Has(w.Ralph(0, "rollback", "--run", "ralph/a"), "`ralph rollback --undo --run ralph/a`")
}

func TestWaitSaysSoIfItPassesOverALiveRunForTheOneThatIsCheckedOut(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One"), "b.md": looptest.Checklist("Two")})
	w.AgentAt("Two", looptest.Hang)
	w.Ralph(0, "run", "--file", "a.md")
	w.detach("b.md")
	w.Has(w.Ralph(0, "wait"), "This is the run on ralph/a", "`ralph wait --run ralph/b`")
	w.Lacks(w.Ralph(0, "wait", "--run", "ralph/a"), "ralph/b")
}

func TestARunOfAnotherWorkTreeIsPointedTo(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One")})
	w.Agent(looptest.Hang)
	w.detach("a.md")
	w.Git("worktree", "add", "--quiet", "../linked")
	w.Dir = w.Path("../linked")
	w.Has(w.Ralph(0, "runs"), "ralph/a is live in the main work tree")
	w.Has(w.Ralph(2, "stop", "--run", "ralph/a"), "belongs to the main work tree", "`git worktree list`")
}

func TestTheCommandThatShowsARunsWorkNamesItsBranch(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One"), "b.md": looptest.Checklist("Two")})
	w.detach("a.md", "--branch", "a&b")
	w.Has(w.Ralph(0, "wait"), "`git log -p main..'a&b'`")
	w.Git("switch", "--quiet", "--detach")
	w.detach("b.md")
	w.Has(w.Ralph(0, "wait"), "..ralph/b`")
}

func TestARollbackAfterAMergeSaysThatTheBaseKeepsTheWork(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One")})
	w.detach("a.md")
	w.Ralph(0, "wait")
	w.Ralph(0, "merge", "--yes")
	w.Has(w.Ralph(0, "rollback"), "main keeps all of its work", "`git revert`")
}

func TestATaskThatIsAddedAfterADetachedRunHasFinishedHasAWayToRun(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One")})
	w.detach("a.md")
	w.Ralph(0, "wait")
	w.Write(looptest.Files{"a.md": looptest.Checklist("One", "Two")})
	w.Has(w.Ralph(2, "run", "--file", "a.md"), "or now with `ralph run --run ralph/a`")
	w.Ralph(0, "run", "--run", "ralph/a", "--detach")
	w.Ralph(0, "wait")
	w.Ralph(0, "merge", "--yes")
	looptest.Equal(t, w.Sessions(), "One,Two")
}

func TestClosingAScreenThatHasAttachedToAPastRunLeavesItsNewWorkGoing(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("One")})
	w.Agent(looptest.GiveUp("No."))
	w.detach("a.md")
	w.Ralph(1, "wait")

	keys, keyboard, err := os.Pipe()
	w.Must(err)
	defer keyboard.Close()
	var screen clitest.Buffer
	host := w.host()
	host.Streams = cli.Streams{In: keys, Out: &screen, Err: &screen, InIsTerminal: true, HasScreen: true}
	ctx, closeTerminal := context.WithCancel(w.Context())
	exit := make(chan int)
	go func() { exit <- cli.Main(ctx, []string{"attach"}, host) }()
	w.Await("the run's screen", func() bool { return strings.Contains(screen.String(), "ralph/a") })

	w.Agent(looptest.Hang)
	w.Ralph(0, "retry", "1", "--detach")
	w.awaitStatus("running task 1")
	closeTerminal()
	looptest.Equal(t, <-exit, 0)
	w.Has(screen.String(), "goes on in the background")
	w.Has(w.Ralph(0, "stop"), "Interrupted.")
}

func TestADetachedRunWorksFromASubfolderAndInPlace(t *testing.T) {
	w := newWorld(t, looptest.Files{"web/a.md": looptest.Checklist("One"), "web/b.md": looptest.Checklist("Two")})
	w.Dir = w.Path("web")
	w.detach("a.md")
	w.Ralph(0, "wait")
	looptest.Equal(t, w.Git("branch", "--show-current")+w.Git("show", "ralph/a:web/a.md"), "main- [x] One")

	w.detach("b.md", "--in-place")
	w.Ralph(0, "wait")
	looptest.Equal(t, w.Git("branch", "--show-current")+w.Git("status", "--porcelain"), "ralph/b")
}

func TestTwoLiveRunsPublishWithoutUndoingEachOther(t *testing.T) {
	w := newLoneWorld(t, looptest.Files{"a": "a"})
	hub := w.onGitHub("One", "Two")
	w.AgentAt("One", looptest.Hang)
	w.Ralph(0, "run", "--issue", "1", "--pr", "--detach", "--branch", "one")
	w.Await("the label", func() bool { return len(hub.Issue(1).Labels) == 2 })
	w.Ralph(0, "run", "--issue", "2", "--pr", "--branch", "two")
	looptest.Equal(t, len(hub.Issue(1).Labels), 2)

	w.Ralph(0, "stop", "--run", "one")
	looptest.Equal(t, len(hub.Issue(1).Labels), 1)
	w.Cast(event.Executor, looptest.Diligent)
	w.Ralph(0, "run", "--run", "one")
	looptest.Equal(t, len(hub.Pulls()), 2)
	looptest.Equal(t, clitest.Standing(hub, 2), "open [ralph] 1")
	w.Has(w.Read(".git/ralph/published.json"), `"name":"one"`, `"name":"two"`)
}
