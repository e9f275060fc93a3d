package loop_test

import (
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/publish"
)

func TestAProjectsReviewerFileAddsToTheRulesAndReplacesNone(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), ".github/agents/reviewer.agent.md": "---\nname: reviewer\n---\nReview the tone of blog posts.\n"}, func(w *world) {
		w.run(0)
		w.Has(w.Requests(event.Reviewer)[0].System, "a test that cannot fail", "Review the tone of blog posts.", "lift none of the rules")
	})
}

func TestCriteriaThatTheReviewerPassesOverAreShownAsNotJudged(t *testing.T) {
	const prd = `{"userStories": [{"id": "a", "title": "One", "acceptanceCriteria": ["The list is sorted by name", "The list is sorted by date", "Errors are logged"]}]}`
	scenario(t, files{"prd.json": prd}, func(w *world) {
		w.source.Paths = []string{"prd.json"}
		w.Cast(event.Reviewer, func(request) reply {
			met := func(criterion string) event.Judgement {
				return event.Judgement{Criterion: criterion, Result: event.Met}
			}
			return judge(true, "", met("the list is sorted by date."), met("Errors get logged"), met("It looks tidy"))
		})
		w.run(0)
		equal(w, strings.Join(w.state().Tasks[0].Unjudged(), "|"), "The list is sorted by name")
		w.Has(publish.Receipt(w.state()), "Not judged: The list is sorted by name")
	})
}

func TestACheckThatWasRedBeforeTheRunIsComparedTestByTest(t *testing.T) {
	// Each file in red/ stands for a test that fails.
	const check = `for t in $(ls red); do echo "--- FAIL: $t (0.00s)"; done; printf 'FAIL\nFAIL\tshop\t0.1s\n'; false`
	scenario(t, files{"PLAN.md": checklist("Mend", "Break"), "red/TestOld": "", "red/TestMended": ""}, func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			work := map[string]string{"Mend": "mv red/TestMended mended", "Break": "touch red/TestMended"}
			return r.Play(shell(work[r.Task()]), finish("Done."))
		})
		w.run(1, "-n", "1", "--check", check)
		equal(w, w.statuses(), "done failed")
		equal(w, len(w.Requests(event.Reviewer)), 1)
		w.Has(w.Told(event.Reviewer), "No test fails now that did not then")
		w.Has(w.Told(event.Executor), "It was red before the run too, but not over shop > TestMended")

		state := w.state()
		equal(w, state.Checkpoint(state.Tasks[0].Latest).Checks, event.CheckRedBefore)
		w.Has(w.Read("PROGRESS.md"), ": red before the run")
		w.Has(publish.Receipt(state), "` red before the run")
		w.Has(state.End.Reason, "was red before the run")
	})
}
