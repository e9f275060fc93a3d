package loop_test

import (
	"fmt"
	"testing"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func TestThePlannerThatSplitsATaskStopsAtTheCap(t *testing.T) {
	scenario(t, plan("Big"), func(w *world) {
		w.Account = &rehearsal.Account{}
		w.Agent(shell("echo more >> big"), finish("Done."))
		w.Cast(event.Reviewer, func(request) reply { return judge(false, "It lacks the second half.") })
		w.Cast(event.Planner, func(r request) reply {
			return r.Play(forOneCredit(shell("ls a")), forOneCredit(shell("ls b")), forOneCredit(shell("ls c")), forOneCredit(shell("ls d")))
		})
		said := w.run(3, "--yes", "--max-credits", "2")
		w.Lacks(said, "stays whole")
		equal(w, w.state().Tokens.Cost, 2)
	})
}

func TestNoReviewIsPaidForOnceTheCapIsReached(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Account = &rehearsal.Account{ByRequest: true}
		w.Has(w.run(3, "--max-credits", "1"), "its limit of 1 premium request")
		equal(w, w.state().Tokens.Requests, 1)
	})
}

func TestOnAPlanThatBillsPromptsUnchangedWorkIsNotReviewedAgainAndAgain(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Account = &rehearsal.Account{ByRequest: true}
		w.Cast(event.Executor, func(r request) reply { return shell("touch one").And(finish(fmt.Sprint("Done, I say ", r.Turn))) })
		w.Cast(event.Reviewer, func(request) reply { return judge(false, "It is empty.") })
		w.run(1, "-n", "1")
		equal(w, len(w.Requests(event.Reviewer)), 2)
	})
}
