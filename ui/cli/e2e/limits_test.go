package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func costing(tokens int, r reply) reply {
	r.Usage = &rehearsal.Usage{Input: tokens, Cached: 5000}
	return r
}

func TestTokensAreLimitedInTheMiddleOfAnIteration(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
	step := costing(420, shell("echo >> work"))
	w.agent(step, step, step, step, step, step, finish("Done."))
	w.has(w.ralph(1, runPlan("--max-tokens", "1000", "--fail-fast")...), "80% of the task's limit on tokens", "--max-tokens")
	equal(t, w.statuses(), "failed pending")
	equal(t, w.status().Tokens.Input, 1260)
	w.has(w.ralph(3, runPlan("--max-run-tokens", "1000")...), "--max-run-tokens")
	equal(t, w.statuses(), "pending pending")
}

func TestALimitOfTheRunIsExitThreeAndResumable(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two", "Three")})
	w.ralph(3, "1", "--file", "PLAN.md")
	equal(t, w.statuses(), "done pending pending")
	w.ralph(3, runPlan("--pause-between-tasks")...)
	w.agent(hang)
	w.has(w.ralph(3, runPlan("--timeout", "1s")...), "--timeout")
	w.has(w.ralph(2, runPlan("-n", "51")...), "--unlimited")
	w.cast(event.Executor, diligent)
	w.ralph(0, runPlan("-n", "51", "--unlimited")...)
}

func TestSilenceAndSlownessEndAnIterationOrACheck(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("Silent", "Slow", "Checked")})
	w.cast(event.Executor, func(r request) reply {
		return r.Play(map[string]reply{"Silent": hang, "Slow": shell("sleep 100"), "Checked": shell("touch slow").And(finish("Done."))}[r.Task()])
	})
	w.has(w.ralph(1, runPlan("-n", "1", "--stall-timeout", "3", "--iteration-timeout", "6", "--check-timeout", "2", "--check", "test ! -e slow || sleep 100")...),
		"(--stall-timeout)", "(--iteration-timeout)", "the limit for a check")
}

func TestAStuckAttemptEndsEarlyAndTheNextStartsAfreshOnTheStrongerModel(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.cast(event.Executor, func(r request) reply {
		if r.Model == "gpt-4o" {
			return diligent(r)
		}
		return r.Play(shell("echo >> bad"), finish("Done."))
	})
	w.has(w.ralph(0, runPlan("--check", "test ! -e bad", "--model-escalation", "gpt-4o")...), "failed the same way 3 times")
	requests := w.requests(event.Executor)
	w.has(requests[len(requests)-1].Prompt, "The check `test ! -e bad` failed", "Take another approach")
	equal(t, w.sessions()+w.read("bad"), "One,One,One,One"+absent)
}

func TestAFailedTaskLeavesTheTreeAndBlocksOnlyWhatNeedsIt(t *testing.T) {
	w := newWorld(t, files{"prd.json": `{"userStories": [{"id": "a", "title": "One"}, {"id": "b", "title": "Two", "dependsOn": ["a"]}, {"id": "c", "title": "Three"}]}`})
	w.agentAt("One", shell("echo half > half"), say("I am not sure."))
	w.has(w.ralph(1, "run", "--file", "prd.json"), "2 iterations changed nothing", "depends on task 1")
	equal(t, w.statuses()+w.read("half"), "failed blocked done"+absent)
	w.has(w.told(event.Executor), "These tasks failed, and their work is not in the tree: One")
	equal(t, w.git("show", w.status().Checkpoints[1].Commit+":half"), "half")
	w.cast(event.Executor, diligent)
	w.ralph(0, "run", "--file", "prd.json")
	equal(t, strings.Count(w.sessions(), "Three"), 1)
}

func TestThreeFailuresInARowTripTheBreaker(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist(numbered(4)...)})
	w.agent(giveUp("There is no database."))
	w.has(w.ralph(1, runPlan("-n", "1")...), "3 tasks failed in a row", "There is no database.")
	equal(t, w.statuses(), "failed failed failed pending")
}

// fail makes the model answer the executor's second request with a fault, so many times.
func (w *world) fail(times int64, fault rehearsal.Fault) {
	var calls atomic.Int64
	w.cast(event.Executor, func(r request) reply {
		if n := calls.Add(1); n > 1 && n <= 1+times {
			return reply{Fault: &fault}
		}
		return diligent(r)
	})
}

func TestPassingFaultsAreWaitedOutAndCostNoIteration(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]rehearsal.Fault{
		"rate limit":    {Status: http.StatusTooManyRequests, Message: "Try again in 1 second", RetryAfter: 3600},
		"server failed": {Status: http.StatusServiceUnavailable, Message: "Overloaded", RetryAfter: 3600},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, files{"PLAN.md": checklist("One")})
			w.fail(1, fault)
			w.has(w.ralph(0, runPlan("-n", "1")...), "Waiting 3s", name)
		})
	}
}

func TestWordsAreNoRateLimitAndAQuestionGetsAnAssumption(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.agent(shell("echo 429 rate limit exceeded | tee one"), rehearsal.Use("ask_user", rehearsal.Args{"question": "Which port?"}),
		say("Rate limit, 429, quota exceeded. Shall I go on?"), finish("Done."))
	w.lacks(w.ralph(0, runPlan("-n", "1")...), "Waiting")
	equal(t, strings.Count(w.told(event.Executor), "Nobody can answer"), 2)
}

func TestAFullContextGoesOnInAFreshSession(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.fail(1, rehearsal.Fault{Status: http.StatusBadRequest, Code: "context_length_exceeded", Message: "This model's maximum context length is exceeded"})
	w.ralph(0, runPlan()...)
	w.has(w.told(event.Executor), "The context was full", "already in the tree, in one.txt")

	w.cast(event.Executor, func(r request) reply {
		if strings.Contains(r.Prompt, "The context was full") {
			return finish("Done.")
		}
		return costing(500_000, shell("touch large"))
	})
	w.ralph(0, "run", "--task", "Read a lot")
}

func TestLostSignInOrCreditsStopTheRunResumably(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.env = append(w.env, "COPILOT_PROVIDER_API_KEY=expired-key")
	for status, says := range map[int]string{http.StatusUnauthorized: "sign-in was refused", http.StatusPaymentRequired: "out of credits"} {
		w.fail(100, rehearsal.Fault{Status: status, Message: "No."})
		w.has(strings.ToLower(w.ralph(3, runPlan()...)), says, "copilot_provider_api_key")
		equal(t, w.statuses()+w.read("one.txt"), "pendingdone\n")
	}
	w.cast(event.Executor, diligent)
	w.ralph(0, runPlan()...)
}
