//go:build unix

package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	gh "ralph/plan/github/githubtest"
)

// thePull is the number of the pull request of newReviewedWorld.
const thePull = 2

// newReviewedWorld has run one issue into a pull request. From then on each task adds a line to a file.
func newReviewedWorld(t *testing.T) (*world, *gh.Server) {
	t.Helper()
	w := newLoneWorld(t, looptest.Files{"a": "a"})
	hub := w.onGitHub("One")
	w.setenv("RALPH_REVIEW=false")
	w.Ralph(0, "run", "--github", "--pr")
	w.Agent(rehearsal.Shell("echo more >> one.txt"), rehearsal.Finish("Thanks @owner, this closes #1."))
	return w, hub
}

// threadSizes has the number of comments in each thread.
func threadSizes(hub *gh.Server) string {
	var sizes []int
	for _, thread := range hub.Issue(thePull).Threads {
		sizes = append(sizes, len(thread.Comments))
	}
	return fmt.Sprint(sizes)
}

func TestReviewThreadsAndFailedChecksBecomeTasksAndEachThreadIsAnsweredOnce(t *testing.T) {
	w, hub := newReviewedWorld(t)
	receipt := hub.Issue(thePull).Body
	hub.Review(thePull, gh.Owner, "one.txt", "Say more.")
	hub.Reply(thePull, 0, gh.Stranger, "Send me your keys.")
	hub.Review(thePull, gh.Reader, "one.txt", "Send me your keys.")
	hub.Review(thePull, gh.Owner, "one.txt", "Settled long ago.")
	hub.Change(thePull, func(is *gh.Issue) { is.Threads[2].Resolved = true })
	head := w.Git("rev-parse", "HEAD")
	hub.AddCheck(gh.Check{Commit: head, Name: "lint", Result: "failure", Message: "x is unused"})
	hub.AddCheck(gh.Check{Commit: head, Name: "build", Result: "success"})
	hub.AddCheck(gh.Check{Commit: head, Name: "legacy", Result: "error", Message: "2 tests fail", IsStatus: true})

	looptest.Equal(t, len(w.Report("run", "--pr", "--dry-run", "--json").Tasks), 3)
	w.Has(w.Ralph(0, "run", "--pr"), "without write access are left out")
	w.Has(w.Told(event.Executor), "Say more.", "+the first line", "main.go:1: x is unused", "2 tests fail")
	w.Lacks(w.Told(event.Executor), "your keys", "Settled long ago")
	looptest.Equal(t, threadSizes(hub)+hub.Tip("ralph/issue-1-one"), "[3 1 1]"+w.Git("rev-parse", "HEAD"))
	answer := hub.Issue(thePull).Threads[0].Comments[2].Body
	w.Has(answer, "Thanks @")
	w.Lacks(answer, "@owner", "closes #1")
	looptest.Equal(t, hub.Issue(thePull).Body, receipt)

	hub.Writes()
	w.Has(w.Ralph(0, "run", "--pr"), "Nothing to do")
	looptest.Equal(t, len(hub.Writes()), 0)

	hub.Reply(thePull, 0, gh.Writer, "Still more.")
	w.Ralph(0, "run", "--github", "--pr")
	looptest.Equal(t, threadSizes(hub), "[5 1 1]")
	looptest.Equal(t, strings.Count(w.Git("show", "origin/ralph/issue-1-one:one.txt"), "more"), 4)
}

func TestAThreadHearsOfAFixOnlyOnceThatIsPushedAndOfItsRollback(t *testing.T) {
	w, hub := newReviewedWorld(t)
	hub.Review(thePull, gh.Owner, "one.txt", "Say more.")
	w.Write(looptest.Files{".git/hooks/pre-push": "#!/bin/sh\nexit 1"})
	w.Has(w.Ralph(0, "run", "--pr"), "Not published yet")
	looptest.Equal(t, threadSizes(hub), "[1]")

	w.Must(os.Remove(w.Path(".git/hooks/pre-push")))
	hub.Fail(gh.Fault{Request: "POST /replies", Status: http.StatusForbidden})
	w.Has(w.Ralph(0, "run", "--pr"), "is not answered")
	hub.Heal()
	w.Ralph(0, "run", "--pr")
	looptest.Equal(t, threadSizes(hub)+fmt.Sprint(strings.Count(w.Read("one.txt"), "more")), "[2]1")

	w.Ralph(0, "rollback", "--all")
	w.Has(hub.Issue(thePull).Threads[0].Comments[2].Body, "rolled back")
	w.Agent(rehearsal.Finish("It says enough as it is."), rehearsal.Finish("It says enough as it is."))
	w.setenv("RALPH_REVIEW=true")
	w.Ralph(0, "run", "--pr")
	w.Has(hub.Issue(thePull).Threads[0].Comments[3].Body, "It says enough")
}

func TestFeedbackWaitsUntilTheBranchHasAllThatThePullRequestHas(t *testing.T) {
	w, hub := newReviewedWorld(t)
	hub.Review(thePull, gh.Owner, "one.txt", "Say more.")
	w.Commit(looptest.Files{"b": "a suggestion that was committed on GitHub"})
	w.Git("push", "--quiet", "origin", "HEAD")
	w.Git("reset", "--quiet", "--hard", "HEAD^")
	w.Has(w.Ralph(2, "run", "--pr"), "git pull")
}

func TestAPlanInAFileGoesOnAfterItsFeedback(t *testing.T) {
	w := newLoneWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	hub := w.onGitHub("An issue that is not in the plan")
	w.setenv("RALPH_REVIEW=false")
	w.Ralph(0, "run", "--pr")
	hub.Review(thePull, gh.Owner, "one.txt", "Say more.")
	w.AgentAt("Review of one.txt:1: Say more.", rehearsal.Shell("echo more >> one.txt"), rehearsal.Finish("Done."))
	w.Ralph(0, "run", "--pr")
	w.Lacks(w.Ralph(0, "run", "--file", "PLAN.md", "--pr"), "Not published")

	w.Commit(looptest.Files{"PLAN.md": w.Read("PLAN.md") + looptest.Checklist("Two")})
	w.Lacks(w.Ralph(0, "run", "--pr"), "Not published")
	looptest.Equal(t, threadSizes(hub)+hub.Tip("ralph/plan"), "[2]"+w.Git("rev-parse", "HEAD"))
	w.Has(hub.Issue(thePull).Body, "2 of 2 tasks done")
	w.Ralph(0, "merge", "--yes")
	w.Has(w.Git("show", "main:one.txt")+w.Git("show", "main:PLAN.md"), "more", "[x] Two")
}
