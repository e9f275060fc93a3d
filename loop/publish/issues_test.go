package publish

import (
	"fmt"
	"os"
	"testing"

	"ralph/config"
	"ralph/loop/event"
	"ralph/plan/github"
	gh "ralph/plan/github/githubtest"
)

func reopen(is *gh.Issue) { is.Closed = false }

func TestAnIssueIsLabelledThenReportedOnAndClosed(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.start("1")
	s.sync()
	equal(t, s.hub.Issue(1).Labels, []string{github.InProgress})
	s.finish("1", "Added the route")
	s.sync()
	s.checkIssue(1, true, "finished", "Added the route", s.hub.Tip(workBranch))
	equal(t, s.hub.Issue(2).Comments, nil)
}

func TestTheLabelGoesOnEveryExit(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(*scenario){
		"interrupt":             func(s *scenario) { s.end(event.ExitInterrupted) },
		"limit":                 func(s *scenario) { s.end(event.ExitLimit) },
		"skip":                  func(s *scenario) { s.apply("1", event.TaskEnded{Status: event.Skipped}) },
		"crash and resume":      func(s *scenario) { s.openRun("run-1") },
		"crash and another run": func(s *scenario) { s.openRun("run-2") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			s.start("1")
			// Ralph never learns that the label is on.
			s.hub.Fail(gh.Fault{Request: "POST /labels", Status: 400, Times: 1, Late: true})
			s.syncFails("issue #1")
			equal(t, s.hub.Issue(1).Labels, []string{github.InProgress})
			leave(s)
			s.sync()
			equal(t, s.hub.Issue(1).Labels, nil)
		})
	}
}

func TestOneCommentTellsOfFailureAndLaterOfSuccessFromAnotherMachine(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.start("1")
	s.apply("1", event.TaskEnded{Status: event.Failed, Reason: "the tests stay red"})
	s.sync()
	s.checkIssue(1, false, "could not finish", "the tests stay red")
	succeed(t, os.Remove(s.options.Memory))
	s.openRun("run-2")
	s.finish("1", "Green now")
	s.sync()
	s.checkIssue(1, true, "Green now")
}

func TestUnpushedWorkIsRememberedAndClosesItsIssueOnceTheUserPushes(t *testing.T) {
	t.Parallel()
	s := newScenario(t)
	s.finish("1", "Done")
	s.end(event.ExitUnfinished)
	s.sync()
	s.checkIssue(1, false, "not pushed yet")
	s.git("switch", "--quiet", gh.DefaultBranch)
	equal(t, s.openIssues(), []string{"2"})

	s.git("push", "--quiet", "origin", workBranch)
	s.git("switch", "--quiet", "--create", "ralph/other")
	s.openRun("run-2")
	s.sync()
	s.checkIssue(1, true, s.hub.Tip(workBranch))
}

func TestWhatEarlierRunsLeftIsSettledWithoutANewOne(t *testing.T) {
	t.Parallel()
	s := newScenario(t)
	s.finish("1", "Done")
	s.start("2")
	s.sync()
	s.git("push", "--quiet", "origin", workBranch)
	p, err := New(s.options)
	succeed(t, err)
	succeed(t, p.Sync(t.Context(), &event.State{}))
	s.checkIssue(1, true)
	equal(t, s.hub.Issue(2).Labels, nil)
}

func TestAnIssueWhoseUnpushedBranchIsDeletedIsOpenAgain(t *testing.T) {
	t.Parallel()
	s := newScenario(t)
	s.finish("1", "Done")
	s.sync()
	s.git("switch", "--quiet", gh.DefaultBranch)
	s.git("branch", "--quiet", "-D", workBranch)
	equal(t, s.openIssues(), []string{"1", "2"})
}

func TestWithoutCommitsNothingIsPushedOrClosed(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush, func(c *config.Settings) { c.AutoCommit = false })
	s.finish("1", "Done")
	s.end(event.ExitDone)
	s.sync()
	equal(t, s.hub.Tip(workBranch), "")
	s.checkIssue(1, false, "not committed")
	equal(t, s.openIssues(), []string{"2"})
}

func TestARollbackReopensWhatItUndidAndItsUndoClosesIt(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.finish("1", "One")
	s.finish("2", "Two")
	s.end(event.ExitDone)
	s.sync()
	s.openRun("run-1") // its plan no longer lists the closed issues
	s.rollBack(2)
	s.sync()
	s.checkIssue(1, true, "One")
	s.checkIssue(2, false, "rolled back")
	equal(t, s.hub.Tip(workBranch), s.state.Head)
	equal(t, s.openIssues(), []string{"2"})

	s.openRun("run-1")
	s.rollBack(3)
	s.sync()
	s.checkIssue(2, true, "finished")
}

func TestATakeBackReopensOnlyItsOwnIssue(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.finish("1", "One")
	s.finish("2", "Two")
	s.sync()
	commit := s.commit("task 1 taken back")
	without := event.Checkpoint{Kind: event.AtTakeBack, TakesBack: s.state.LandingOf("1").N, Commit: commit, Head: commit, Tip: commit}
	s.apply("", event.Checkpointed{Checkpoint: s.state.Place(without, s.state.Updated)})
	s.sync()
	s.checkIssue(1, false, "rolled back")
	s.checkIssue(2, true, "Two")
}

func TestAnIssueThatAPersonReopensIsWorkedOnAndClosedAgain(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.finish("1", "First try")
	s.sync()
	s.hub.Change(1, reopen)
	equal(t, s.openIssues(), []string{"1", "2"})
	s.openRun("run-2")
	s.sync()
	s.checkIssue(1, false, "First try")
	before := s.state.Current
	s.finish("1", "Second try")
	s.sync()
	s.checkIssue(1, true, "Second try")
	s.rollBack(before)
	s.sync()
	s.checkIssue(1, false, "rolled back")
}

func TestATaskThatIsNoLongerDoneIsReopenedThoughItsCheckpointStands(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.finish("1", "One")
	s.finish("2", "Two")
	s.sync()
	s.apply("1", event.TaskEnded{Status: event.Skipped})
	s.sync()
	s.checkIssue(1, false, "rolled back")
	s.checkIssue(2, true, "finished")
}

func TestOneIssuesTroubleHoldsUpNothingElse(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.hub.Change(1, func(is *gh.Issue) { is.Deleted = true })
	s.hub.Change(2, func(is *gh.Issue) { is.Locked = true })
	s.finish("1", "One")
	s.finish("2", "Two")
	s.syncFails("issue #2", "locked")
	equal(t, s.hub.Issue(2).Closed, true)
	s.hub.Change(2, func(is *gh.Issue) { is.Locked = false })
	s.sync()
	s.checkIssue(2, true, "Two")
}

func TestWhatAnOutageMissedTheNextProcessMakesGood(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.hub.Fail(gh.Fault{Request: "GET /comments", Status: 401})
	s.finish("1", "One")
	s.syncFails("issue #1", "gh auth login")
	s.hub.Heal()
	s.openRun("run-2")
	equal(t, s.openIssues(), []string{"2"})
	s.sync()
	s.checkIssue(1, true, "One")
}

func TestADamagedMemoryIsExplained(t *testing.T) {
	t.Parallel()
	s := newScenario(t)
	s.sync()
	succeed(t, os.WriteFile(s.options.Memory, []byte("{"), 0o600))
	_, err := New(s.options)
	contains(t, fmt.Sprint(err), s.options.Memory, "delete it")
}

func TestWhatAnEarlierReleaseHasLeftUntoldIsTold(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.hub.Label(1, gh.Writer, github.InProgress)
	stored := fmt.Sprintf(`{"runs": {"old": {"name": "ralph/old", "pushed": %[1]q}}, "issues": {%[2]q: {"1": {"run": "old", "plan": "p",
		"outcome": "finished", "landing": 2, "commit": %[1]q, "pushed": true, "details": "As it was.", "label": "yes", "closed": "perhaps"}}}}`,
		s.head, s.options.GitHub.Name())
	succeed(t, writePrivateFile(s.options.Memory, []byte(stored)))
	s.sync()
	s.checkIssue(1, true, "ralph/old", "As it was.")
}
