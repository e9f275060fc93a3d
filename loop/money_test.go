package loop_test

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/publish"
	"ralph/loop/rehearsal"
)

func forOneCredit(r reply) reply {
	r.Usage = &rehearsal.Usage{Input: 10, Credits: 1}
	return r
}

func TestMaxCreditsStopsTheRunInTheMiddleOfAnIterationAndKeepsItsWork(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Account = &rehearsal.Account{Quota: 100, Left: 50}
		w.Agent(forOneCredit(shell("touch a")), forOneCredit(shell("touch b")), forOneCredit(shell("touch c")), forOneCredit(finish("Done.")))
		w.Has(w.run(3, "--max-credits", "2.5"), "80% of the run's limit on credits", "its limit of 2.5 credits (--max-credits)")
		state := w.state()
		equal(w, state.Tokens.Cost, 3)
		equal(w, state.Quota.Left, 47)
		w.Has(w.Git("ls-tree", "--name-only", state.Checkpoint(state.Tasks[0].Latest).Commit), "a\nb")

		w.run(0, "--max-credits", "10")
		w.Has(publish.Receipt(w.state()), ", 7 credits")
		w.Has(w.Read("PROGRESS.md"), "billed: 7 credits")
	})
}

func TestOnAPlanThatBillsPromptsATaskGoesOnInOneConversation(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Account = &rehearsal.Account{ByRequest: true}
		again := finish("Done.")
		w.AgentAt("One", shell("touch bad"), again, again, again, shell("mv bad one"), again, shell("touch better"), again)
		w.Cast(event.Reviewer, func(request) reply { return judge(len(w.Requests(event.Reviewer)) > 1, "Do better.") })

		// The executor's one prompt and the two reviews use the cap up, and the last of them is let finish.
		w.Has(w.run(3, "--check", "test ! -e bad", "--max-credits", "3"), "its limit of 3 premium requests")
		equal(w, w.statuses()+" "+w.Sessions(), "done pending One")
		equal(w, w.state().Tokens.Requests, 3)
	})
}
