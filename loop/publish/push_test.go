package publish

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"ralph/config"
	"ralph/loop/event"
	gh "ralph/plan/github/githubtest"
)

func TestEachStrategyPushesInItsTime(t *testing.T) {
	t.Parallel()
	// Each strategy has whether the work is pushed after a task, after an interrupt, and at the end.
	for strategy, want := range map[string][]bool{
		"per-task": {true, true, true},
		"per-run":  {false, false, true},
		"manual":   {false, false, false},
	} {
		s := newScenario(t, autoPush, func(c *config.Settings) { c.PushStrategy = strategy })
		s.sync()
		equal(t, s.hub.Tip(workBranch), "")
		var got []bool
		steps := []func(){
			func() { s.finish("1", "One") },
			func() { s.end(event.ExitInterrupted) },
			func() { s.end(event.ExitUnfinished) },
		}
		for _, step := range steps {
			step()
			s.sync()
			got = append(got, s.hub.Tip(workBranch) == s.state.Head)
			equal(t, s.state.Published.Commit, s.hub.Tip(workBranch))
		}
		equal(t, got, want)
	}
}

func TestACommitThatTheAgentMadeIsNotPushed(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.finish("1", "One")
	tip := s.state.Head
	s.start("2")
	head := s.commit("Unverified")
	s.apply("2", event.Checkpointed{Checkpoint: s.state.Place(event.Checkpoint{Kind: event.AtIteration, Head: head, Tip: tip}, s.state.Updated)})
	s.sync()
	equal(t, s.hub.Tip(workBranch), tip)
}

func TestAFailedPushClosesNothingAndIsTriedAgain(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	hook := filepath.Join(s.bare, "hooks", "pre-receive")
	succeed(t, os.WriteFile(hook, []byte("#!/bin/sh\necho not today\nexit 1\n"), 0o700))
	s.finish("1", "One")
	s.syncFails("not pushed", "not today")
	s.checkIssue(1, false, "not pushed yet")
	succeed(t, os.Remove(hook))
	s.openRun("run-1")
	s.sync()
	s.checkIssue(1, true, s.state.Head)
}

func TestAPushIsNeverForced(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
	theirs := s.git("commit-tree", "-p", "HEAD", "-m", "Theirs", "HEAD^{tree}")
	s.git("push", "--quiet", "origin", theirs+":refs/heads/"+workBranch)
	s.finish("1", "One")
	s.syncFails("not pushed")
	equal(t, s.hub.Tip(workBranch), theirs)
}

func TestTheRemotesDefaultBranchIsNeverPushedTo(t *testing.T) {
	t.Parallel()
	s := newScenario(t, autoPush)
	s.git("push", "--quiet", "origin", workBranch)
	s.git("--git-dir", s.bare, "symbolic-ref", "HEAD", "refs/heads/"+workBranch)
	s.finish("1", "One")
	s.syncFails("default branch")
	equal(t, s.hub.Tip(workBranch), s.state.Run.Base)
}

func TestAPushDoesNotAskForAPassword(t *testing.T) {
	s := newScenario(t, autoPush)
	t.Setenv("GIT_ASKPASS", "")
	t.Setenv("LC_ALL", "C")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	s.git("remote", "set-url", "origin", server.URL+"/"+gh.Repo)
	s.finish("1", "One")
	s.syncFails("terminal prompts disabled")
}

func TestOptionsThatCannotWorkAreRefusedAtTheStart(t *testing.T) {
	t.Parallel()
	s := newScenario(t)
	local := s.options
	local.GitHub = nil
	if p, err := New(local); p != nil || err != nil {
		t.Errorf("with nothing to publish got %v, %v", p, err)
	}
	refused := func(o Options, words string) {
		_, err := New(o)
		contains(t, fmt.Sprint(err), words)
	}
	local.Settings.PR = true
	refused(local, "--repo")
	local.Settings.AutoCommit = false
	refused(local, "--no-commit")
	s.git("remote", "remove", "origin")
	s.options.Settings.AutoPush = true
	refused(s.options, "git remote add")
}

func TestTheRepositoryIsTheRemotesUnlessItIsNamed(t *testing.T) {
	t.Parallel()
	s := newScenario(t)
	s.git("remote", "set-url", "origin", "https://git.example/team/tool.git")
	for named, want := range map[string]string{"": "git.example/team/tool", gh.Repo: "github.com/" + gh.Repo} {
		s.options.Settings.GithubRepo = named
		client, err := s.connect()
		succeed(t, err)
		equal(t, client.Name(), want)
	}
}
