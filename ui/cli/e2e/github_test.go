//go:build unix && long

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	gh "ralph/plan/github/githubtest"
	"ralph/ui/cli/clitest"
)

func (w *world) onGitHub(titles ...string) *gh.Server {
	hub, env := w.GitHub(titles...)
	w.Env = append(w.Env, env...)
	return hub
}

func TestTheLabelComesOffAfterAnInterruptAndAfterAKill(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	hub := w.onGitHub("One")
	w.Agent(looptest.Hang)
	stopWith := func(signal syscall.Signal, code int) {
		p := w.start("run", "--issue", "1")
		w.Await("the label", func() bool { return slices.Contains(hub.Issue(1).Labels, "ralph:in-progress") })
		w.Must(p.Process.Signal(signal))
		p.exits(code)
	}
	stopWith(syscall.SIGINT, 130)
	looptest.Equal(t, clitest.Standing(hub, 1), "open [ralph] 0")
	stopWith(syscall.SIGKILL, -1)
	looptest.Equal(t, clitest.Standing(hub, 1), "open [ralph ralph:in-progress] 0")

	hub.Add(gh.Issue{Title: "Two"})
	w.Agent(looptest.GiveUp("It needs a licence."))
	w.Env = append(w.Env, "RALPH_MAX_RETRIES_PER_TASK=1")
	w.Ralph(1, "run", "--issue", "2")
	looptest.Equal(t, clitest.Standing(hub, 1)+", "+clitest.Standing(hub, 2), "open [ralph] 0, open [] 1")
	w.Has(hub.Issue(2).Comments[0].Body, "It needs a licence.")
}

func TestTheWorkflowWorksOnEachReadyIssueOnceInJobsSideBySide(t *testing.T) {
	w := newWorld(t, looptest.Files{"a": "a"})
	hub := w.onGitHub("One", "Two")
	hub.Add(gh.Issue{Title: "Blocked", Labels: []string{"ralph"}, BlockedBy: []int{1}})
	w.Ralph(0, "init", "--actions")
	// Each job has a runner of its own, with nothing but a fresh clone.
	job := func(name string, issue int) gh.Job {
		home := t.TempDir()
		w.Git("clone", "--quiet", w.Git("remote", "get-url", "origin"), filepath.Join(home, "checkout"))
		env := slices.DeleteFunc(slices.Clone(w.Env), func(entry string) bool {
			return strings.HasPrefix(entry, "PATH=") || strings.HasPrefix(entry, "GH_TOKEN=") || strings.HasPrefix(entry, "RALPH_GITHUB_REPO=")
		})
		return gh.Job{
			Workflow: w.Read(".github/workflows/ralph.yml"), Name: name, Dir: filepath.Join(home, "checkout"), Env: append(env, "HOME="+home, "BIN="+filepath.Dir(binary)),
			Expressions: map[string]string{
				"vars.RALPH_INSTALL": `echo "$BIN" >> "$GITHUB_PATH"`, "secrets.COPILOT_GITHUB_TOKEN": "token-for-copilot",
				"inputs.label || 'ralph'": "ralph", "matrix.issue": fmt.Sprint(issue),
				"github.event.issue.number": "", "github.event.repository.owner.type": "User",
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
	looptest.Equal(t, fmt.Sprint(issues), "[1 2]")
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
	looptest.Equal(t, fmt.Sprint(heads, ready()), "[ralph/issue-1-1-1 ralph/issue-2-1-1] []")
	again := hub.Run(job("work", 1))
	w.Has(again.Log, "Nothing to do")
	looptest.Equal(t, fmt.Sprint(again.Failed, len(hub.Pulls()), len(w.Requests(event.Reviewer))), "false 2 2")
}
