package loop_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/journal"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

func TestEachTaskBecomesOneVerifiedCommitAndMainStays(t *testing.T) {
	scenario(t, plan(numbered(3)...), func(w *world) {
		main := w.Git("rev-parse", "main")
		w.run(0, "--check", "true")
		equal(w, w.Subjects(), "ralph: task 1/3 complete - Part 1\nralph: task 2/3 complete - Part 2\nralph: task 3/3 complete - Part 3")
		equal(w, w.Git("rev-parse", "main"), main)
		equal(w, w.Git("status", "--porcelain"), "")
		equal(w, w.Git("show", "--name-only", "--format=", "HEAD"), "PLAN.md\nPROGRESS.md\npart-3.txt")
		equal(w, w.Read("PLAN.md"), "- [x] Part 1\n- [x] Part 2\n- [x] Part 3\n")
		w.Has(w.Git("log", "-1", "--format=%(trailers)"), "Ralph-Run: ", "Ralph-Task: part-3", "Ralph-Iteration: 1")
		w.Has(w.Git("for-each-ref", "--format=%(subject)", "refs/ralph"), "ralph: task 2/3 iter 1 - Did Part 2.")
		w.Has(w.Read("PROGRESS.md"), "## Completed", "Did Part 3.")
		w.Lacks(w.Requests(event.Executor)[0].Prompt, "Part 2")
		w.Has(w.run(0), "Nothing to do")
	})
}

func TestATaskRunsInARepositoryWithNoCommit(t *testing.T) {
	scenario(t, nil, func(w *world) {
		w.source = journal.Source{Text: "Say hello"}
		w.run(0)
		equal(w, w.Git("ls-files"), "PROGRESS.md\nsay-hello.txt")
		equal(w, w.Git("branch", "--format=%(refname:short)"), "ralph/say-hello")
		w.rollBackTo(1)
		equal(w, w.Read("say-hello.txt"), absent)
	})
}

func TestAnUntrackedPlanTravelsWithTheFirstTask(t *testing.T) {
	scenario(t, files{"a": "a"}, func(w *world) {
		w.Write(files{"PLAN.md": checklist("One"), "notes.txt": "mine"})
		w.run(0)
		equal(w, w.Git("show", "--name-only", "--format=", "HEAD"), "PLAN.md\nPROGRESS.md\none.txt")
		equal(w, w.Git("status", "--porcelain"), "?? notes.txt")
	})
}

func TestAFailedCheckGoesBackIntoTheSameConversation(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Agent(shell("touch bad one"), finish("Done."), shell("rm bad"), finish("Mended."))
		w.run(0, "--check", "if test -e bad; then echo bad is there; exit 1; fi")
		equal(w, w.Sessions(), "One")
		w.Has(w.Told(event.Executor), "bad is there")
		equal(w, len(w.Requests(event.Reviewer)), 1)
	})
}

func TestNothingButAVerifiedClaimMarksATaskDone(t *testing.T) {
	t.Parallel()
	pass := judge(true, "")
	for name, c := range map[string]struct {
		agent    []reply
		reviewer reply
		flags    []string
	}{
		"a red check":                 {agent: []reply{shell("touch bad"), finish("Done."), finish("Done."), finish("Done.")}, reviewer: pass},
		"a failed review":             {agent: []reply{shell("touch one"), finish("Done.")}, reviewer: judge(false, "No.")},
		"no verdict":                  {agent: []reply{shell("touch one"), finish("Done.")}, reviewer: say("Looks good, I pass it.")},
		"a reviewer that is silent":   {agent: []reply{shell("touch one"), finish("Done.")}, reviewer: hang},
		"a pass with an unmet point":  {agent: []reply{shell("touch one"), finish("Done.")}, reviewer: judge(true, "", event.Judgement{Criterion: "c", Result: event.Unmet})},
		"a mention of the marker":     {agent: []reply{shell("touch one"), say("I must not yet print <promise>COMPLETE</promise>")}, reviewer: pass},
		"no change and no reviewer":   {agent: []reply{finish("Done.")}, reviewer: pass, flags: []string{"--no-review"}},
		"a ticked box on a red check": {agent: []reply{shell("touch bad; echo '- [x] One' > PLAN.md")}, reviewer: pass},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One"), func(w *world) {
				w.Agent(c.agent...)
				w.Cast(event.Reviewer, func(r request) reply { return r.Play(c.reviewer) })
				w.run(1, append(c.flags, "-n", "1", "--check", "test ! -e bad")...)
				equal(w, w.statuses()+w.Subjects()+w.Read("PLAN.md"), "failed"+checklist("One"))
			})
		})
	}
}

func TestOnlyATasksOwnStoryCanBeMarkedAndOnlyAsDone(t *testing.T) {
	update := func(arguments string) reply { return rehearsal.Use("update_story", json.RawMessage(arguments)) }
	scenario(t, files{"prd.json": `{"userStories": [{"id": "US-1", "title": "One", "passes": false}]}`}, func(w *world) {
		w.source.Paths = []string{"prd.json"}
		w.Agent(shell("touch one"), update(`{"id": "US-2"}`), update(`{"passes": false}`), update(`{"passes": "yes"}`), update(`{"id": "us-1"}`))
		w.run(0)
		equal(w, strings.Count(w.Told(event.Executor), "Only this task's story, US-1"), 2)
		w.Has(w.Told(event.Executor), "do not fit the tool's schema")
		equal(w, len(w.Requests(event.Reviewer)), 1)
	})
}

func TestAFailedReviewGoesBackToItsConversationOnceAndThenToAFreshOne(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Agent(shell("echo >> work"), finish("Done.", "Use tabs."), shell("echo >> work"), finish("Mended."))
		w.Cast(event.Reviewer, func(request) reply {
			if len(w.Requests(event.Reviewer)) <= 2 {
				return judge(false, "Name the file better.")
			}
			return judge(true, "", event.Judgement{Criterion: "Looks good on a phone", Result: event.NeedsPerson})
		})
		w.run(0)
		requests := w.Requests(event.Executor)
		equal(w, w.Sessions(), "One,One,Two")
		w.Has(requests[2].Last, "Name the file better.")
		w.Has(requests[4].Prompt, "Name the file better.", "already in the tree, in work")
		w.Has(requests[6].Prompt, "Use tabs.")
		w.Has(w.Read("PROGRESS.md"), "Name the file better.", "Looks good on a phone")
		w.Has(w.Requests(event.Reviewer)[0].Prompt, "+++ b/work")
	})
}

func TestALargeDiffIsListedForTheReviewerAndReadInPages(t *testing.T) {
	page := func(n int) reply {
		return rehearsal.Use("read_diff", json.RawMessage(fmt.Sprintf(`{"path": "big", "page": %d}`, n)))
	}
	scenario(t, plan("One"), func(w *world) {
		w.Agent(shell("seq 20000 > big"), finish("Done."))
		w.Cast(event.Reviewer, func(r request) reply { return r.Play(page(2), page(9), judge(true, "")) })
		w.run(0)
		w.Has(w.Told(event.Reviewer), "big (added, +20000 -0)", "+4000\n", "[page 2 of 8]", "has 8 pages")
	})
}

func TestACheckThatWasRedAtTheStartNeedsTheReviewerAndStillEndsInOne(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Has(w.run(1, "--check", "echo old fault; false"), "is red")
		equal(w, w.statuses(), "done")
		w.Has(w.Told(event.Executor), "failed before the run began", "old fault")
		w.Has(w.Told(event.Reviewer), "already failed before the run")
	})
}

func TestChecksAreFoundAgainAtEachClaimAndNeverLost(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			work := map[string]string{"One": "mkdir -p .ralph/scripts; echo 'test ! -e bad' > .ralph/scripts/good.sh", "Two": "touch bad"}
			return r.Play(shell(work[r.Task()]), finish("Done."))
		})
		w.Has(w.run(1, "-n", "1"), "one check_finished {Name:good Outcome:passed", "two check_finished {Name:good Outcome:failed")
		equal(w, w.statuses(), "done failed")
	})
}

func TestAFlakyCheckIsShownAndAChecksLitterIsNotCommitted(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Agent(shell("touch one"), finish("Done."), finish("Again."))
		runs := w.Path("../runs")
		w.Has(w.run(0, "--check", fmt.Sprintf("echo >> %s; cp %[1]s report.xml; test $(wc -l < %[1]s) != 2", runs)), "Outcome:flaky")
		equal(w, w.Git("ls-files"), "PLAN.md\nPROGRESS.md\none")
	})
}

func TestTheTreeThatLandsIsOneThatACheckHasSeen(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "stamp": ""}, func(w *world) {
		// Once the task has its file, this check notes the stamp that it saw, and writes another.
		w.run(0, "--check", fmt.Sprintf("test ! -e one.txt || { cp stamp %s; echo more >> stamp; }", w.Path("../seen")))
		equal(w, w.Git("show", "HEAD:stamp")+"\n", w.Read("../seen"))
		equal(w, w.Git("status", "--porcelain"), "")
	})
}

func TestTheAgentCanRunACheckAndAskAQuestion(t *testing.T) {
	verify := func(name string) reply { return rehearsal.Use("ralph_verify", rehearsal.Args{"name": name}) }
	scenario(t, plan("One"), func(w *world) {
		w.Agent(shell("echo 429 rate limit exceeded | tee one"), verify("true"), verify("lint"),
			rehearsal.Use("ask_user", rehearsal.Args{"question": "Which port?"}), say("Rate limit, 429. Shall I go on?"), finish("Done."))
		w.Lacks(w.run(0, "-n", "1", "--check", "true"), "waiting")
		w.Has(w.Told(event.Executor), "true passed", `there is no check "lint"`)
		equal(w, strings.Count(w.Told(event.Executor), "Nobody can answer"), 2)
	})
}

func TestAfterThreeFailedReviewsTheTaskIsSplitAndItsStepsRun(t *testing.T) {
	story := `{"id": %q, "title": %q, "description": "Do it.", "acceptanceCriteria": ["go test passes for the half"], "priority": 1}`
	draft := `{"projectName": "Big", "branchName": "ralph/big", "userStories": [` + fmt.Sprintf(story, "US-1", "First half") + "," + fmt.Sprintf(story, "US-2", "Second half") + "]}"
	scenario(t, plan("Big"), func(w *world) {
		w.AgentAt("Big", shell("echo more >> big"), finish("Done."))
		w.Cast(event.Reviewer, func(r request) reply {
			return r.Play(judge(len(w.Requests(event.Reviewer)) > 3, "It lacks the second half."))
		})
		w.Cast(event.Planner, func(r request) reply { return r.Play(rehearsal.Use("submit_plan", json.RawMessage(draft))) })
		w.Has(w.run(0, "--yes"), "task_split")
		equal(w, w.Sessions(), "Big,Big,Big,First half,Second half,Big")
		w.Has(w.Told(event.Planner), "failed three reviews", "It lacks the second half.")
		equal(w, w.Git("show", "HEAD:PLAN.md"), "- [x] Big")
	})
}

func TestLearningsHaveNoDuplicatesAndThePromptStopsGrowing(t *testing.T) {
	scenario(t, plan(numbered(3)...), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			var learnings []string
			for i := range 100 {
				learnings = append(learnings, fmt.Sprintf("Fact %03d of %s is worth knowing", i, r.Task()))
			}
			learnings = append(learnings, "Tests need a clock.", "tests need a clock")
			return r.Play(shell("touch " + looptest.FileOf(r.Task())).And(finish("Done.", learnings...)))
		})
		w.run(0, "--no-review")
		second := w.Requests(event.Executor)[1].Prompt
		third := w.Requests(event.Executor)[2].Prompt
		w.Has(third, "Fact 099 of Part 2")
		equal(w, strings.Count(strings.ToLower(second), "tests need a clock"), 1)
		equal(w, max(len(second), len(third)) < 2500, true)
	})
}
