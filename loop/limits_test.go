package loop_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ralph/loop"
	"ralph/loop/agent/agenttest"
	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

func TestTokensAreLimitedInTheMiddleOfAnIteration(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		step := costing(420, shell("echo >> work"))
		w.Agent(step, step, step, step, step, step, finish("Done."))
		w.Has(w.run(1, "--max-tokens", "1000", "--fail-fast"), "80% of the task's limit on tokens", "--max-tokens")
		equal(w, w.statuses(), "failed pending")
		equal(w, w.state().Tokens.Input, 1260)
		w.Has(w.run(3, "--max-run-tokens", "1000"), "--max-run-tokens")
		equal(w, w.statuses(), "pending pending")
	})
}

func TestMoreTokensForOneTaskAreForThatTaskAlone(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Cast(event.Executor, func(r request) reply { return costing(600, diligent(r)) })
		s := w.watch("--max-tokens", "1000", "--no-review")
		equal(w, s.State().Questions[0].Title, "Give this task more tokens?")
		s.answer(0)
		equal(w, s.State().Run.Limits.Tokens, 1000)
		equal(w, s.State().Questions[0].Detail, `"Two" has used its 1000 tokens.`)
		s.answer(1)
		equal(w, w.statuses(), "done failed")
	})
}

func TestMoreIterationsForOneTaskAreForThatTaskAlone(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Agent(shell("echo >> work"))
		s := w.watch("-n", "1")
		s.answer(0)
		equal(w, s.State().Questions[0].Detail, `"One" has used its 2 iterations.`)
		s.answer(1)
		equal(w, s.State().Questions[0].Detail, `"Two" has used its 1 iteration.`)
	})
}

func TestALimitOfTheRunIsExitThreeAndResumable(t *testing.T) {
	scenario(t, plan("One", "Two", "Three"), func(w *world) {
		w.adjust = func(o *loop.Options) { o.Iterations = 1 }
		w.Has(w.run(3), "its limit of 1 iteration")
		equal(w, w.statuses(), "done pending pending")
		w.adjust = nil
		w.Has(w.run(3, "--pause-between-tasks"), "no screen to approve on")
		w.Agent(hang)
		began := time.Now()
		w.Has(w.run(3, "--timeout", "2m"), "80% of the run's time", "--timeout")
		equal(w, time.Since(began), 2*time.Minute)
		w.Cast(event.Executor, diligent)
		w.run(0)
	})
}

func TestTimeThatTheUserTakesCountsAgainstNoLimit(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		s := w.watch("--pause-between-tasks", "--timeout", "1m")
		time.Sleep(time.Hour)
		s.do(event.Approve{})
		equal(w, s.State().End.Exit, event.ExitDone)
	})
}

func TestSilenceAndSlownessEndAnIteration(t *testing.T) {
	scenario(t, plan("Silent", "Slow"), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			if r.Task() == "Silent" {
				return hang
			}
			step := shell("true")
			step.Delay = 4 * time.Minute
			return step
		})
		began := time.Now()
		w.Has(w.run(1, "-n", "1"), "silent for 5m0s (--stall-timeout)", "past its 30m0s (--iteration-timeout)")
		equal(w, time.Since(began), 35*time.Minute)
	})
}

func TestTheLimitOnACheckReachesItsRunner(t *testing.T) {
	t.Parallel()
	// A real process takes real time, so this test has the real clock.
	w := newWorld(t, plan("One"))
	w.Has(w.run(1, "-n", "1", "--check-timeout", "1s", "--check", "! test -e one.txt || sleep 600"), "stopped after 1s, the limit for a check")
	equal(t, w.statuses(), "failed")
}

func TestAStuckAttemptEndsEarlyAndTheNextStartsAfreshOnTheStrongerModel(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			if r.Model == "gpt-4o" {
				return diligent(r)
			}
			return r.Play(shell("echo >> bad"), finish("Done."))
		})
		w.Has(w.run(0, "--check", "test ! -e bad", "--model-escalation", "gpt-4o"), "failed the same way 3 times")
		requests := w.Requests(event.Executor)
		w.Has(requests[len(requests)-1].Prompt, "The check `test ! -e bad` failed", "Take another approach")
		equal(w, w.Sessions()+w.Read("bad"), "One,One,One,One"+absent)
	})
}

func TestAFailedTaskLeavesTheTreeAndBlocksOnlyWhatNeedsIt(t *testing.T) {
	prd := `{"userStories": [{"id": "a", "title": "One"}, {"id": "b", "title": "Two", "dependsOn": ["a"]}, {"id": "c", "title": "Three"}]}`
	scenario(t, files{"prd.json": prd}, func(w *world) {
		w.source.Paths = []string{"prd.json"}
		w.AgentAt("One", shell("echo half > half"), say("I am not sure."))
		w.Has(w.run(1), "2 iterations changed nothing", "depends on task 1")
		equal(w, w.statuses()+w.Read("half"), "failed blocked done"+absent)
		w.Has(w.Told(event.Executor), "These tasks failed, and their work is not in the tree: One")
		equal(w, w.Git("show", w.state().Checkpoint(2).Commit+":half"), "half")
		w.Cast(event.Executor, diligent)
		w.run(0)
		equal(w, strings.Count(w.Sessions(), "Three"), 1)
	})
}

func TestThreeFailuresInARowEndAnUnattendedRunAndPauseAnAttendedOne(t *testing.T) {
	scenario(t, plan(numbered(4)...), func(w *world) {
		w.Write(files{".ralph/config.json": `{"maxRetriesPerTask": 1}`})
		w.Agent(giveUp("There is no database."))
		w.Has(w.run(1), "3 tasks failed in a row", "There is no database.")
		equal(w, w.statuses(), "failed failed failed pending")
		equal(w, w.watch().State().Hold.Reason, "3 tasks failed in a row")
	})
}

// fail makes the model answer the executor's second request with a fault, so many times.
func (w *world) fail(times int64, fault rehearsal.Fault) {
	var calls atomic.Int64
	w.Cast(event.Executor, func(r request) reply {
		if n := calls.Add(1); n > 1 && n <= 1+times {
			return reply{Fault: &fault}
		}
		return diligent(r)
	})
}

func TestPassingFaultsAreWaitedOutAndCostNoIteration(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault rehearsal.Fault
		times int64
		wait  time.Duration
	}{
		"rate limit":        {rehearsal.Fault{Status: http.StatusTooManyRequests, RetryAfter: 3600}, 10, 10 * time.Hour},
		"server failed":     {rehearsal.Fault{Status: http.StatusServiceUnavailable}, 5, (3 + 6 + 12 + 24 + 48) * time.Second},
		"starting it again": {rehearsal.Fault{Status: agenttest.StatusDied}, 5, 0},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One"), func(w *world) {
				w.fail(c.times, c.fault)
				began := time.Now()
				w.Has(w.run(0, "-n", "1"), name)
				equal(w, time.Since(began), c.wait)
			})
		})
	}
}

func TestARateLimitOnOneTaskMakesAllWait(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		began := time.Now()
		w.Cast(event.Executor, looptest.Together(2, func(r request) reply {
			if r.Task() == "One" && time.Since(began) == 0 && r.Turn == 1 {
				return reply{Fault: &rehearsal.Fault{Status: http.StatusTooManyRequests, RetryAfter: 60}}
			}
			slow := diligent(r)
			slow.Delay = time.Duration(r.Turn) * time.Second
			return slow
		}))
		w.Cast(event.Reviewer, func(request) reply { return judge(time.Since(began) >= time.Minute, "It came too soon.") })
		w.run(0, "--parallel", "2", "-n", "1")
	})
}

func TestAFullContextGoesOnInAFreshSession(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.fail(1, rehearsal.Fault{Status: http.StatusRequestEntityTooLarge})
		w.run(0)
		w.Has(w.Told(event.Executor), "The context was full", "already in the tree, in one.txt")
	})
}

func TestAFaultThatLastsStopsTheRunResumablyAndCostsNoIteration(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		for _, status := range []int{http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusBadGateway, agenttest.StatusDied} {
			w.fail(100, rehearsal.Fault{Status: status, Message: "The server's words."})
			w.Has(w.run(3), "run_ended {Exit:3 Reason:The server's words.}")
			equal(w, w.statuses(), "pending")
			equal(w, w.state().Tasks[0].Budget.Iterations, 0)
		}
		w.Agent(finish("Done."))
		w.run(0)
		equal(w, w.Git("show", "HEAD:one.txt"), "done")
	})
}
