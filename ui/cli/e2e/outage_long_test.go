//go:build unix && long

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

// At each of these moments, sessions have been prepared or are being made in the runtime that dies.
func TestARuntimeThatDiesBetweenTwoSessionsIsStartedAgain(t *testing.T) {
	t.Parallel()
	const check, hook = "../check", ".git/hooks/post-commit"
	for name, c := range map[string]struct {
		killer, flag string
		reviews      int
	}{
		"in a check, before the review": {check, "--no-review=false", 3},
		"in a check, with no review":    {check, "--no-review", 0},
		"as a task is committed":        {hook, "--no-review=false", 3},
		"as a parallel task lands":      {hook, "--parallel=2", 3},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two", "Three")})
			w.Write(looptest.Files{check: "#!/bin/sh\n"})
			w.Write(looptest.Files{c.killer: "#!/bin/sh\nif test -e one.txt -o -e two.txt; then " + w.killRuntime() + "; fi\n"})
			w.Ralph(0, clitest.RunPlan(c.flag, "-n", "1", "--check", w.Path(check))...)
			w.Exec("test", "-d", w.Path("../killed"))
			looptest.Equal(t, w.Statuses(), "done done done")
			// A review that the death cut short is asked for again.
			looptest.Equal(t, min(len(w.Requests(event.Reviewer)), 3), c.reviews)
		})
	}
}

func TestAnAccountsErrorsKeepTheServersWordsAndGetTheirOwnAnswers(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.signIn(rehearsal.Account{})
	run := clitest.RunPlan("--model", rehearsal.ClaudeModel, "--no-review")
	failing := func(fault rehearsal.Fault) { w.AgentAt("One", rehearsal.Reply{Fault: &fault}) }

	failing(rehearsal.Fault{Status: http.StatusForbidden, Message: "Your organization has turned this model off"})
	said := w.Ralph(3, run...)
	w.Has(said, "Your organization has turned this model off")
	w.Lacks(said, "sign-in")

	weekly := rehearsal.Fault{Status: http.StatusTooManyRequests, Code: "user_weekly_rate_limited", Message: "No more this week", RetryAfter: 51 * 3600}
	failing(weekly)
	w.Has(w.Ralph(3, run...), "No more this week", "ate limit until "+time.Now().Add(51*time.Hour).Format("2006-01-"))

	failing(rehearsal.Fault{Status: http.StatusBadRequest, Code: "content_filter", Message: "The prompt was filtered"})
	w.Has(w.Ralph(1, run...), "The prompt was filtered")
	looptest.Equal(t, w.Statuses(), "failed done")

	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Model == rehearsal.ClaudeModel && r.Turn > 0 {
			return rehearsal.Reply{Fault: &weekly}
		}
		return looptest.Diligent(r)
	})
	w.Has(w.Ralph(0, append(run, "--model-fallback", rehearsal.CodexModel)...), rehearsal.CodexModel+" takes over")
	requests := w.Requests(event.Executor)
	looptest.Equal(t, requests[len(requests)-2].Model, rehearsal.ClaudeModel)
}

func TestLostSignInOrCreditsStopTheRunResumably(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Env = append(w.Env, "COPILOT_PROVIDER_API_KEY=expired-key")
	for status, says := range map[int]string{http.StatusUnauthorized: "sign-in was refused", http.StatusPaymentRequired: "out of credits"} {
		w.fail(100, rehearsal.Fault{Status: status, Message: "No."})
		w.Has(strings.ToLower(w.Ralph(3, clitest.RunPlan()...)), says, "copilot_provider_api_key")
		looptest.Equal(t, w.Statuses(), "pending")
		checkpoints := w.Status().Checkpoints
		looptest.Equal(t, w.Git("show", checkpoints[len(checkpoints)-1].Commit+":one.txt"), "done")
	}
	w.Cast(event.Executor, looptest.Diligent)
	w.Ralph(0, clitest.RunPlan()...)
}

func TestARuntimeThatDiesInASessionIsStartedAgain(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	kill := w.killRuntime()
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Turn == 1 {
			w.Exec("sh", "-c", kill)
		}
		return looptest.Diligent(r)
	})
	w.Has(w.Ralph(0, clitest.RunPlan("-n", "1", "--no-review")...), "starting it again")
}

// killRuntime is a command that kills the Copilot runtime, the first time that it runs, and waits until it is gone.
func (w *world) killRuntime() string {
	pid := w.Path("../pid")
	w.wrapCopilot("echo $$ > " + pid)
	return fmt.Sprintf(`if mkdir %s 2> /dev/null; then pid=$(cat %s); kill -9 $pid; while ps -o stat= -p $pid | grep -qv Z; do sleep 0.05; done; fi`, w.Path("../killed"), pid)
}

func TestAPassingFaultIsWaitedOutAndCostsNoIteration(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.fail(1, rehearsal.Fault{Status: http.StatusTooManyRequests, Message: "Try again in 1 second", RetryAfter: 3600})
	w.Has(w.Ralph(0, clitest.RunPlan("-n", "1", "--no-review")...), "Waiting 3s", "rate limit")
}
