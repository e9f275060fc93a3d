package publish

import (
	"os"
	"path/filepath"
	"testing"

	"ralph/loop/event"
	gh "ralph/plan/github/githubtest"
)

func closeIssue(is *gh.Issue) { is.Closed = true }

func TestOnePullRequestIsADraftUntilAllIsDone(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.sync()
	equal(t, len(s.hub.Pulls()), 0)
	s.finish("1", "One")
	s.sync()
	equal(t, s.pull().Draft, true)
	equal(t, closedBy(s.pull().Body), []int{1})

	s.hub.Change(3, func(pull *gh.Issue) { pull.Body = "Before\n" + pull.Body + "\nAfter" })
	s.finish("2", "Two")
	s.end(event.ExitDone)
	s.sync()
	equal(t, s.pull().Draft, false)
	equal(t, s.pull().Body, "Before\n"+Receipt(&s.state)+"\nAfter")
	equal(t, s.state.Published.PullRequest, s.hub.URL+"/owner/repo/pull/3")
	s.checkIssue(1, false, s.state.Published.PullRequest)

	s.openRun("run-1")
	s.sync()
	equal(t, s.pull().Draft, false)

	s.rollBack(2)
	s.sync()
	equal(t, s.pull().Draft, true)
	equal(t, closedBy(s.pull().Body), []int{1})
	equal(t, s.openIssues(), []string{"2"})
}

func TestAnyPlanCanHaveAPullRequest(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.state.Run.Format = "prd"
	s.state.Run.Plan = "prd.json"
	s.finish("1", "One")
	s.sync()
	equal(t, s.pull().Title, "Ralph: prd.json")
	equal(t, closedBy(s.pull().Body), nil)
	equal(t, s.hub.Issue(1).Comments, nil)
}

func TestResumingWithoutThePullRequestFlagClosesNoIssue(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.finish("1", "One")
	s.sync()
	s.options.Settings.PR = false
	s.options.Settings.AutoPush = true
	s.openRun("run-1")
	s.finish("2", "Two")
	s.sync()
	s.checkIssue(2, false)
	equal(t, closedBy(s.pull().Body), []int{1, 2})
}

func TestAPullRequestPromisesOnlyWhatIsPushed(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.finish("1", "One")
	s.sync()
	succeed(t, os.WriteFile(filepath.Join(s.bare, "hooks", "pre-receive"), []byte("#!/bin/sh\nexit 1\n"), 0o700))
	s.finish("2", "Two")
	s.syncFails("not pushed")
	equal(t, closedBy(s.pull().Body), []int{1})
}

func TestAnotherMachineLeavesAnIssueThatHasAPullRequest(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.finish("1", "One")
	s.sync()
	succeed(t, os.Remove(s.options.Memory))
	s.hub.Add(gh.Issue{Author: gh.Stranger, Fork: true, Head: "theirs", Base: gh.DefaultBranch, Body: receiptStart + "\nCloses #2\n" + receiptEnd})
	equal(t, s.openIssues(), []string{"2"})
	s.hub.Change(3, closeIssue)
	equal(t, s.openIssues(), []string{"1", "2"})
}

func TestAnIssueReopenedAfterItsMergeIsWorkedOnAgain(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.finish("1", "One")
	s.sync()
	s.hub.Change(3, closeIssue)
	equal(t, s.openIssues(), []string{"2"})
	s.hub.Change(1, closeIssue)
	s.hub.Change(1, reopen)
	equal(t, s.openIssues(), []string{"1", "2"})
}

func TestOnlyNewCommitsFollowAClosedPullRequestWithAnother(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.finish("1", "One")
	s.sync()
	s.hub.Change(3, closeIssue)
	s.end(event.ExitUnfinished)
	s.sync()
	equal(t, len(s.hub.Pulls()), 1)
	s.openRun("run-1")
	s.finish("2", "Two")
	s.sync()
	equal(t, len(s.hub.Pulls()), 2)
}

func TestWorkThatIsMergedAlreadyNeedsNoPullRequest(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.finish("1", "One")
	s.git("push", "--quiet", "origin", "HEAD:"+gh.DefaultBranch)
	s.sync()
	equal(t, len(s.hub.Pulls()), 0)
}

func TestRalphClosesTheIssuesOfAPullRequestWhoseMergeWouldNot(t *testing.T) {
	t.Parallel()
	s := newScenario(t, byPull)
	s.git("push", "--quiet", "origin", "HEAD:refs/heads/develop")
	s.state.Run.BaseBranch = "develop"
	s.finish("1", "One")
	s.sync()
	equal(t, s.pull().Base, "develop")
	s.checkIssue(1, true, "The work is in "+s.hub.URL)

	// Another machine has no memory of it, and sees no open pull request after the merge.
	s.hub.Change(s.pull().Number, func(pull *gh.Issue) { pull.Closed = true })
	elsewhere := *s
	elsewhere.options.Memory += ".elsewhere"
	equal(t, elsewhere.openIssues(), []string{"2"})

	s.rollBack(1)
	s.sync()
	s.checkIssue(1, false, "rolled back")
}
