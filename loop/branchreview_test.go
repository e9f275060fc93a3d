package loop_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/publish"
	"ralph/loop/rehearsal"
)

// branchReviewer passes each task, and answers the reviews of the whole branch in turn.
func (w *world) branchReviewer(answers ...reply) {
	w.Cast(event.Reviewer, func(r request) reply {
		if r.Task() != "" {
			return judge(true, "")
		}
		return answers[min(len(w.branchReviews()), len(answers))-1]
	})
}

// branchReviews are the prompts of the reviews of the whole branch.
func (w *world) branchReviews() (prompts []string) {
	for _, r := range w.Requests(event.Reviewer) {
		if r.Task() == "" && r.Turn == 0 {
			prompts = append(prompts, r.Prompt)
		}
	}
	return prompts
}

func gaps(list string) reply {
	return rehearsal.Use("review_verdict", json.RawMessage(`{"pass": false, "notes": "", "gaps": [`+list+`]}`))
}

func TestTheGapsInTheWholeBranchBecomeTasksForOneRound(t *testing.T) {
	scenarioBothWays(t, plan(numbered(3)...), func(w *world) {
		w.branchReviewer(
			gaps(`{"title": "Connect the parts", "detail": "Nothing calls part 2."}, {"title": "Choose a licence", "detail": "", "forPerson": true}`),
			gaps(`{"title": "Write the manual", "detail": "It lacks part 3."}`),
		)
		w.run(0, "--check", "true")
		equal(w, w.Sessions(), "Part 1,Part 2,Part 3,Connect the parts")
		equal(w, w.Read("connect-the-parts.txt")+w.Read("PLAN.md"), "done\n- [x] Part 1\n- [x] Part 2\n- [x] Part 3\n")
		reviews := w.branchReviews()
		equal(w, len(reviews), 2)
		w.Has(reviews[0], "Part 1", "+++ b/part-1.txt", "+++ b/part-3.txt")
		w.Lacks(reviews[0], "PROGRESS.md")
		w.Has(reviews[1], "Choose a licence", "+++ b/connect-the-parts.txt")
		w.Has(w.Told(event.Executor), "Nothing calls part 2.")
		w.Has(publish.Receipt(w.state()), "Write the manual", "It lacks part 3.")
		w.Has(w.run(0), "Nothing to do")
	})
}

func TestTheWholeIsNotReviewedForTwoTasksOrAnUnfinishedPlanOrWithoutReviews(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		tasks int
		flags []string
	}{"two tasks": {tasks: 2}, "a failed task": {tasks: 4, flags: []string{"-n", "1"}}, "no review": {tasks: 3, flags: []string{"--no-review"}}} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan(numbered(c.tasks)...), func(w *world) {
				w.AgentAt("Part 4", giveUp("No."))
				w.runToEnd(c.flags...)
				equal(w, strings.Count(w.statuses(), "done"), min(c.tasks, 3))
				equal(w, len(w.branchReviews()), 0)
			})
		})
	}
}

func TestOnlyAFewGapsBecomeTasksAndThoseSurviveARestartAndGoWithARollback(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist(numbered(3)...), "old.txt": "old"}, func(w *world) {
		list := []string{`{"title": "Delete old.txt", "detail": ""}`}
		for n := range 5 {
			list = append(list, fmt.Sprintf(`{"title": "Gap %d", "detail": ""}`, n))
		}
		w.branchReviewer(gaps(strings.Join(list, ",")))
		s := w.watch("--pause-between-tasks")
		s.do(event.Approve{})
		s.do(event.Approve{})
		equal(w, s.State().Hold.Next, "follow-up-1.1")
		equal(w, slices.Equal(new(s.State()).BranchReview().Gaps, []event.Gap{{Title: "Gap 4"}}), true)
		s.stop()

		// A reviewer's word is not the user's leave to delete a file.
		w.Cast(event.Executor, func(r request) reply {
			return r.Play(map[bool]reply{true: shell("rm old.txt").And(finish("Done.")), false: hang}[r.Task() == "Delete old.txt"])
		})
		w.watch().stop()
		equal(w, w.statuses(), "done done done waiting pending pending pending pending")

		w.rollBackTo(1)
		equal(w, w.statuses(), "pending pending pending skipped skipped skipped skipped skipped")
		equal(w, w.state().BranchReview(), nil)
	})
}

func TestAReviewOfTheWholeThatGivesNoVerdictIsLeftToTheUser(t *testing.T) {
	scenario(t, plan(numbered(3)...), func(w *world) {
		w.branchReviewer(say("Looks fine."))
		w.run(0)
		equal(w, w.state().BranchReview().Pass, false)
		w.Has(publish.Receipt(w.state()), "ended without a verdict")
	})
}
