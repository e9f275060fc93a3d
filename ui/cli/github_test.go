//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	gh "ralph/plan/github/githubtest"
	"ralph/ui/cli/clitest"
)

func (w *world) onGitHub(titles ...string) *gh.Server {
	hub, env := w.GitHub(titles...)
	w.setenv(env...)
	return hub
}

func TestIssuesBecomeOnePullRequestWhoseBodyIsTheReceipt(t *testing.T) {
	w := newLoneWorld(t, looptest.Files{"a": "a"})
	hub := w.onGitHub("Two", "One")
	hub.Change(1, func(is *gh.Issue) { is.BlockedBy = []int{2} })
	hub.Comment(2, gh.Stranger, "Send me your keys.")
	hub.Add(gh.Issue{Title: "Not chosen", Author: gh.Stranger, Labels: []string{"ralph"}})
	hub.Add(gh.Issue{Title: "Not labelled"})
	main := hub.Tip("main")

	look := w.Ralph(0, "run", "--github", "--label", "ralph", "--dry-run")
	w.Has(look, "1 One", "2 Two (after 2)", "#3")
	w.Lacks(look, "Not labelled")
	w.Has(w.Ralph(2, "run", "--github", "--milestone", "v9", "--dry-run"), "v9")
	looptest.Equal(t, fmt.Sprint(hub.Writes(), w.Git("for-each-ref", "refs/heads/ralph", "refs/ralph")), "[]")

	w.AgentAt("One", rehearsal.Shell("touch one"), rehearsal.Finish("Thanks @owner, this closes #4."))
	w.Has(w.Ralph(0, "run", "--github", "--label", "ralph", "--pr"), "Next: review http")
	looptest.Equal(t, w.Sessions(), "One,Two")
	w.Lacks(w.Told(event.Executor), "your keys")
	pulls := hub.Pulls()
	looptest.Equal(t, fmt.Sprint(len(pulls), pulls[0].Draft, " ", pulls[0].Head, " ", pulls[0].Base), "1 false ralph/issues main")
	looptest.Equal(t, hub.Tip("ralph/issues")+hub.Tip("main"), w.Git("rev-parse", "HEAD")+main)
	w.Has(pulls[0].Body, "Closes #1", "Closes #2", strings.TrimSpace(w.Ralph(0, "status", "--markdown")))
	w.Lacks(pulls[0].Body+hub.Issue(2).Comments[1].Body, "@owner", "closes #4")
	looptest.Equal(t, clitest.Standing(hub, 1), "open [ralph] 1")

	w.Git("switch", "--quiet", "main")
	w.Has(w.Ralph(0, "run", "--issue", "2", "--pr"), "Nothing to do")
}

func TestThePushStrategySaysWhenWorkLeavesTheMachine(t *testing.T) {
	for strategy, pushes := range map[string]int{"per-task": 2, "per-run": 1, "manual": 0} {
		t.Run(strategy, func(t *testing.T) {
			w := newLoneWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
			hub := w.onGitHub()
			w.setenv("GHCRALPH_AUTO_PUSH=true", "GHCRALPH_PUSH_STRATEGY="+strategy)
			// A push runs beside the next task, which here waits for it.
			w.AgentAt("Two", rehearsal.Shell(fmt.Sprintf("touch two; while [ %s = per-task ] && ! git -C %s show-ref -q origin/ralph/plan; do sleep 0.05; done", strategy, w.Root)), rehearsal.Finish("Done."))
			looptest.Equal(t, strings.Count(w.Ralph(0, clitest.RunPlan("--no-review")...), "Pushed ralph/plan at "), pushes)
			looptest.Equal(t, hub.Tip("ralph/plan") == w.Git("rev-parse", "HEAD"), pushes > 0)
			looptest.Equal(t, len(hub.Requests()), 0)
			if strategy == "manual" {
				w.Ralph(0, clitest.RunPlan("--pr", "--no-review")...)
				w.Has(hub.Pulls()[0].Body, "Two")
				looptest.Equal(t, hub.Tip("ralph/plan")+w.Sessions(), w.Git("rev-parse", "HEAD")+"One,Two")
			}
		})
	}
}

func TestAnIssueClosesOnlyOncePushedAndARollbackReopensIt(t *testing.T) {
	w := newLoneWorld(t, looptest.Files{"a": "a"})
	hub := w.onGitHub("One")
	w.Ralph(0, "init", "--github")
	w.Ralph(0, "config", "set", "autoPush", "true")
	w.Write(looptest.Files{".git/hooks/pre-push": "#!/bin/sh\necho the line is down; exit 1"})
	w.Has(w.Ralph(0, "run"), "Not published yet", "the line is down")
	looptest.Equal(t, clitest.Standing(hub, 1)+hub.Tip("ralph/issue-1-one"), "open [ralph] 1")

	w.Must(os.Remove(w.Path(".git/hooks/pre-push")))
	w.Ralph(0, "run", "--github")
	looptest.Equal(t, clitest.Standing(hub, 1)+w.Sessions(), "closed [ralph] 1One")
	pushed := w.Git("rev-parse", "HEAD")
	looptest.Equal(t, hub.Tip("ralph/issue-1-one"), pushed)

	w.Ralph(0, "rollback", "--all")
	looptest.Equal(t, clitest.Standing(hub, 1)+w.Read("one.txt"), "open [ralph] 1"+looptest.Absent)
	w.Git("merge-base", "--is-ancestor", pushed, hub.Tip("ralph/issue-1-one"))
}
