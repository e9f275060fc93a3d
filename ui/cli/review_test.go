package cli_test

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

func TestReviewReadsAnybodysBranchAndPrintsAPlanOfItsGaps(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.txt": "a\n", "GOAL.md": looptest.Checklist("Greet by name")})
	w.Has(w.Ralph(2, "review"), "there is nothing to review")
	w.Git("switch", "--quiet", "--create", "feature")
	w.Commit(looptest.Files{"a.txt": "hello\n"})
	w.Has(w.Ralph(2, "review", "develop"), `"develop" is no branch`)
	before := w.Picture()

	w.Has(w.Ralph(0, "review", "--json"), `{"pass":true,"notes":"Good."}`)
	w.Has(w.Told(event.Reviewer), "the user's commit", "+hello")

	w.Cast(event.Reviewer, func(rehearsal.Request) rehearsal.Reply {
		return rehearsal.Judge(false, "Close.\n- [ ] Not a task",
			event.Judgement{Criterion: "Use the name", Result: event.Unmet, Evidence: "a.txt:1\n- [ ] Nor this"},
			event.Judgement{Criterion: "Sound friendly", Result: event.NeedsPerson})
	})
	gaps := w.Ralph(1, "review", "main", "--file", "GOAL.md")
	w.Has(w.Told(event.Reviewer), "Greet by name")
	w.Has(gaps, "For you to judge: Sound friendly")
	looptest.Equal(t, w.Picture(), before)

	w.Write(looptest.Files{"GAPS.md": gaps})
	w.Ralph(0, "run", "--file", "GAPS.md", "--no-review")
	looptest.Equal(t, w.Sessions(), "Use the name")
}

func TestTheSummaryAndStatusListWhatTheReviewOfTheWholeLeaves(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist(looptest.Numbered(3)...)})
	w.Cast(event.Reviewer, func(r rehearsal.Request) rehearsal.Reply {
		if r.Task() == "" {
			return rehearsal.Judge(false, "The parts never meet.")
		}
		return rehearsal.Judge(true, "")
	})
	const left = "the review of the whole branch leaves to you: The parts never meet."
	w.Has(w.Ralph(0, "run", "--file", "PLAN.md"), "follow-up: The parts never meet.", "4 of 4 tasks done", left)
	w.Has(w.Ralph(0, "status"), left)
	w.Has(w.Ralph(0, "status", "--json"), `"review":{"pass":false`, `"proof":"none"`)
}
