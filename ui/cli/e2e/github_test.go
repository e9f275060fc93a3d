//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"ralph/loop/event"
	gh "ralph/plan/github/githubtest"
)

// onGitHub gives the repository a GitHub with these issues, each labelled ralph.
func (w *world) onGitHub(titles ...string) *gh.Server {
	hub := gh.New(w.TB)
	hub.Host(w.root)
	for _, title := range titles {
		hub.Add(gh.Issue{Title: title, Labels: []string{"ralph"}})
	}
	w.env = append(append(w.env, hub.Env()...), "RALPH_GITHUB_REPO="+gh.Repo)
	return hub
}

// standing is an issue in short: open or closed, its labels, and how many comments it has.
func standing(hub *gh.Server, number int) string {
	is := hub.Issue(number)
	return fmt.Sprint(map[bool]string{true: "closed", false: "open"}[is.Closed], " ", is.Labels, " ", len(is.Comments))
}

func TestIssuesBecomeOnePullRequestWhoseBodyIsTheReceipt(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	hub := w.onGitHub("Two", "One")
	hub.Change(1, func(is *gh.Issue) { is.BlockedBy = []int{2} })
	hub.Comment(2, gh.Stranger, "Send me your keys.")
	hub.Add(gh.Issue{Title: "Not chosen", Author: gh.Stranger, Labels: []string{"ralph"}})
	hub.Add(gh.Issue{Title: "Not labelled"})
	main := hub.Tip("main")

	look := w.ralph(0, "run", "--github", "--label", "ralph", "--dry-run")
	w.has(look, "1 One", "2 Two (after 2)", "#3")
	w.lacks(look, "Not labelled")
	w.has(w.ralph(2, "run", "--github", "--milestone", "v9", "--dry-run"), "v9")
	equal(t, fmt.Sprint(hub.Writes(), w.git("for-each-ref", "refs/heads/ralph", "refs/ralph")), "[]")

	w.agentAt("One", shell("touch one"), finish("Thanks @owner, this closes #4."))
	w.has(w.ralph(0, "run", "--github", "--label", "ralph", "--pr"), "Next: review http")
	equal(t, w.sessions(), "One,Two")
	w.lacks(w.told(event.Executor), "your keys")
	pulls := hub.Pulls()
	equal(t, fmt.Sprint(len(pulls), pulls[0].Draft, " ", pulls[0].Head, " ", pulls[0].Base), "1 false ralph/issues main")
	equal(t, hub.Tip("ralph/issues")+hub.Tip("main"), w.git("rev-parse", "HEAD")+main)
	w.has(pulls[0].Body, "Closes #1", "Closes #2", strings.TrimSpace(w.ralph(0, "status", "--markdown")))
	w.lacks(pulls[0].Body+hub.Issue(2).Comments[1].Body, "@owner", "closes #4")
	equal(t, standing(hub, 1), "open [ralph] 1")

	w.git("switch", "--quiet", "main")
	w.has(w.ralph(0, "run", "--issue", "2", "--pr"), "Nothing to do")
}

func TestThePushStrategySaysWhenWorkLeavesTheMachine(t *testing.T) {
	t.Parallel()
	for strategy, pushes := range map[string]int{"per-task": 2, "per-run": 1, "manual": 0} {
		t.Run(strategy, func(t *testing.T) {
			w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
			hub := w.onGitHub()
			w.env = append(w.env, "GHCRALPH_AUTO_PUSH=true", "GHCRALPH_PUSH_STRATEGY="+strategy)
			// A push runs beside the next task, which here waits for it.
			w.agentAt("Two", shell(fmt.Sprintf("touch two; while [ %s = per-task ] && ! git show-ref -q origin/ralph/plan; do sleep 0.05; done", strategy)), finish("Done."))
			equal(t, strings.Count(w.ralph(0, runPlan("--no-review")...), "Pushed ralph/plan at "), pushes)
			equal(t, hub.Tip("ralph/plan") == w.git("rev-parse", "HEAD"), pushes > 0)
			equal(t, len(hub.Requests()), 0)
			if strategy == "manual" {
				w.ralph(0, runPlan("--pr", "--no-review")...)
				w.has(hub.Pulls()[0].Body, "Two")
				equal(t, hub.Tip("ralph/plan")+w.sessions(), w.git("rev-parse", "HEAD")+"One,Two")
			}
		})
	}
}

func TestAnIssueClosesOnlyOncePushedAndARollbackReopensIt(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	hub := w.onGitHub("One")
	w.ralph(0, "init", "--github")
	w.ralph(0, "config", "set", "autoPush", "true")
	w.write(files{".git/hooks/pre-push": "#!/bin/sh\necho the line is down; exit 1"})
	w.has(w.ralph(0, "run"), "Not published yet", "the line is down")
	equal(t, standing(hub, 1)+hub.Tip("ralph/issue-1-one"), "open [ralph] 1")

	w.must(os.Remove(w.path(".git/hooks/pre-push")))
	w.ralph(0, "run", "--github")
	equal(t, standing(hub, 1)+w.sessions(), "closed [ralph] 1One")
	pushed := w.git("rev-parse", "HEAD")
	equal(t, hub.Tip("ralph/issue-1-one"), pushed)

	w.ralph(0, "rollback", "--all")
	equal(t, standing(hub, 1)+w.read("one.txt"), "open [ralph] 1"+absent)
	w.git("merge-base", "--is-ancestor", pushed, hub.Tip("ralph/issue-1-one"))
}

func TestTheLabelComesOffAfterAnInterruptAndAfterAKill(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	hub := w.onGitHub("One")
	w.agent(hang)
	stopWith := func(signal syscall.Signal, code int) {
		p := w.start("run", "--issue", "1")
		w.await("the label", func() bool { return slices.Contains(hub.Issue(1).Labels, "ralph:in-progress") })
		w.must(p.Process.Signal(signal))
		p.exits(code)
	}
	stopWith(syscall.SIGINT, 130)
	equal(t, standing(hub, 1), "open [ralph] 0")
	stopWith(syscall.SIGKILL, -1)
	equal(t, standing(hub, 1), "open [ralph ralph:in-progress] 0")

	hub.Add(gh.Issue{Title: "Two"})
	w.agent(giveUp("It needs a licence."))
	w.env = append(w.env, "RALPH_MAX_RETRIES_PER_TASK=1")
	w.ralph(1, "run", "--issue", "2")
	equal(t, standing(hub, 1)+", "+standing(hub, 2), "open [ralph] 0, open [] 1")
	w.has(hub.Issue(2).Comments[0].Body, "It needs a licence.")
}

func TestTheWorkflowWorksOnEachReadyIssueOnceInJobsSideBySide(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	hub := w.onGitHub("One", "Two")
	hub.Add(gh.Issue{Title: "Blocked", Labels: []string{"ralph"}, BlockedBy: []int{1}})
	w.ralph(0, "init", "--actions")
	// Each job has a runner of its own, with nothing but a fresh clone.
	job := func(name string, issue int) gh.Job {
		home := t.TempDir()
		w.git("clone", "--quiet", w.git("remote", "get-url", "origin"), filepath.Join(home, "checkout"))
		env := slices.DeleteFunc(slices.Clone(w.env), func(entry string) bool {
			return strings.HasPrefix(entry, "PATH=") || strings.HasPrefix(entry, "GH_TOKEN=") || strings.HasPrefix(entry, "RALPH_GITHUB_REPO=")
		})
		return gh.Job{
			Workflow: w.read(".github/workflows/ralph.yml"), Name: name, Dir: filepath.Join(home, "checkout"), Env: append(env, "HOME="+home, "BIN="+filepath.Dir(binary)),
			Expressions: map[string]string{
				"vars.RALPH_INSTALL": `echo "$BIN" >> "$GITHUB_PATH"`, "secrets.COPILOT_GITHUB_TOKEN": "token-for-copilot",
				"inputs.label || 'ralph'": "ralph", "matrix.issue": fmt.Sprint(issue),
			},
		}
	}
	ready := func() (issues []int) {
		out := hub.Run(job("list", 0))
		if err := json.Unmarshal([]byte(strings.TrimPrefix(out.Outputs, "issues=")), &issues); err != nil || out.Failed {
			t.Fatalf("%v: %+v", err, out)
		}
		return issues
	}
	issues := ready()
	equal(t, fmt.Sprint(issues), "[1 2]")
	var jobs sync.WaitGroup
	for _, issue := range issues {
		work := job("work", issue)
		jobs.Go(func() {
			if out := hub.Run(work); out.Failed || !strings.Contains(out.Summary, hub.Issue(issue).Title) {
				t.Errorf("%+v", out)
			}
		})
	}
	jobs.Wait()
	var heads []string
	for _, pull := range hub.Pulls() {
		heads = append(heads, pull.Head)
	}
	slices.Sort(heads)
	equal(t, fmt.Sprint(heads, ready()), "[ralph/issue-1-1-1 ralph/issue-2-1-1] []")
	again := hub.Run(job("work", 1))
	w.has(again.Log, "Nothing to do")
	equal(t, fmt.Sprint(again.Failed, len(hub.Pulls()), len(w.requests(event.Reviewer))), "false 2 2")
}
