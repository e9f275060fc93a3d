package loop_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func TestAnAgentThatStopsWithoutAClaimIsAskedOnceInTheSameConversation(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			last := map[string]reply{"One": finish("Done."), "Two": say("Still thinking.")}[r.Task()]
			return r.Play(shell("touch "+r.Task()), say("That should do it."), last)
		})
		w.Has(w.run(1, "-n", "1"), "It stopped without calling finish_task. That should do it.")
		equal(w, w.statuses()+" "+w.Sessions(), "done failed One,Two")
		equal(w, strings.Count(w.Told(event.Executor), "You stopped without calling finish_task"), 2)
	})
}

func TestAModelInARutIsToldAndThenStoppedWithinTenRequests(t *testing.T) {
	t.Parallel()
	unreadable := func(tool string) func(int) reply {
		return func(turn int) reply { return rehearsal.Use(tool, json.RawMessage(fmt.Sprintf("[%d]", turn))) }
	}
	for name, c := range map[string]struct {
		role event.Role
		turn func(int) reply
	}{
		"one call":                   {event.Executor, func(int) reply { return shell("ls") }},
		"two calls in turn":          {event.Executor, func(turn int) reply { return shell([]string{"ls", "pwd"}[turn%2]) }},
		"unreadable for the shell":   {event.Executor, unreadable("bash")},
		"unreadable for a claim":     {event.Executor, unreadable("finish_task")},
		"unreadable for a check":     {event.Executor, unreadable("ralph_verify")},
		"unreadable for the verdict": {event.Reviewer, unreadable("review_verdict")},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One"), func(w *world) {
				w.Cast(c.role, func(r request) reply { return c.turn(r.Turn) })
				w.run(1, "-n", "1")
				equal(w, len(w.Requests(c.role)) <= 10, true)
				equal(w, strings.Count(w.Told(c.role), "only repeat themselves"), 1)
			})
		})
	}
}

func TestAModelThatRunsTheSameTestsAfterEachEditIsInNoRut(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		var turns []reply
		for n := range 8 {
			turns = append(turns, shell(fmt.Sprint("echo > ", n)), shell("false"))
		}
		w.Agent(append(turns, finish("Done."))...)
		w.run(0, "-n", "1")
		w.Lacks(w.Told(event.Executor), "only repeat themselves")
	})
}

func faulty(status int, message string, retryAfter time.Duration) reply {
	return reply{Fault: &rehearsal.Fault{Status: status, Message: message, RetryAfter: int(retryAfter.Seconds())}}
}

func TestARefusalFailsOneTaskAndAPolicyOrALongWaitStopsTheRun(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault          reply
		exit           event.Exit
		statuses, says string
	}{
		"a refusal":          {faulty(http.StatusUnprocessableEntity, "Filtered.", 0), 1, "failed done", "refused it: Filtered."},
		"a policy":           {faulty(http.StatusForbidden, "Not in this company.", 0), 3, "pending pending", "Not in this company."},
		"a wait of days":     {faulty(http.StatusTooManyRequests, "Weekly limit.", 51*time.Hour), 3, "pending pending", "rate limit until 2000-01-03"},
		"a wait with no end": {faulty(http.StatusTooManyRequests, "Slow down.", 0), 3, "pending pending", "has lasted for 6h"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One", "Two"), func(w *world) {
				w.AgentAt("One", c.fault)
				w.Has(w.run(c.exit), c.says)
				equal(w, w.statuses(), c.statuses)
			})
		})
	}
}

func TestTheFallbackModelTakesOverWhileTheFirstIsRateLimited(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		limitEnds := time.Now().Add(time.Hour)
		w.Cast(event.Executor, func(r request) reply {
			if r.Model == "gpt-4.1" && r.Turn == 1 && time.Now().Before(limitEnds) {
				return faulty(http.StatusTooManyRequests, "Slow down.", time.Until(limitEnds))
			}
			return diligent(r)
		})
		w.Cast(event.Reviewer, func(request) reply {
			slow := judge(true, "")
			slow.Delay = 2 * time.Hour
			return slow
		})
		said := w.run(0, "--no-look-ahead", "--model", "gpt-4.1", "--model-fallback", "gpt-4o", "--stall-timeout", "none", "--iteration-timeout", "none")
		w.Has(said, "gpt-4o takes over")
		w.Lacks(said, " waiting ")
		var models []string
		for _, r := range append(w.Requests(event.Executor), w.Requests(event.Reviewer)...) {
			models = append(models, fmt.Sprint(r.Model, "/", r.Turn))
		}
		equal(w, strings.Join(models, " "), "gpt-4.1/0 gpt-4.1/1 gpt-4o/1 gpt-4.1/0 gpt-4.1/1 gpt-4o/0 gpt-4.1/0")
	})
}
