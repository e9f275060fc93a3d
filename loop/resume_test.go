package loop_test

import (
	"fmt"
	"testing"

	"ralph/loop"
	"ralph/loop/event"
	"ralph/loop/journal"
)

func TestTheRunThatAPlanGoesOnWithFollowsFromItsBranch(t *testing.T) {
	scenario(t, files{"PLAN.md": checklist("One"), "other.md": checklist("Other")}, func(w *world) {
		w.run(0)
		w.Write(files{"PLAN.md": w.Read("PLAN.md") + checklist("Two")})
		w.Has(w.run(0), "Resumed:true")
		w.source.Paths = []string{"other.md"}
		w.adjust = func(o *loop.Options) { o.Base = "HEAD" }
		w.Has(w.run(0), "Branch:ralph/other", "BaseBranch:ralph/plan")
		w.rollBackTo(1)
		equal(w, w.Git("rev-parse", "HEAD"), w.Git("rev-parse", "ralph/plan"))
		w.Git("switch", "--quiet", "main")
		w.source.Paths = []string{"PLAN.md"}
		w.Has(w.run(0), "finished on the branch ralph/plan", "--redo")
		w.Has(w.run(0, "--redo"), "Branch:ralph/plan-2")
		equal(w, w.Sessions(), "One,Two,Other,One")
	})
}

func TestTheDryRunAndABareCommandAgreeWithTheRunThatStarts(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		foreseen := func() string {
			report, err := loop.DryRun(w.Context(), w.options(nil))
			w.Must(err)
			_, goesOn := loop.Unfinished(w.openRepo())
			return fmt.Sprint(report.Branch, " ", report.Resumes, " ", goesOn)
		}
		equal(w, foreseen(), "ralph/plan false false")
		w.run(3, "--pause-between-tasks")
		equal(w, foreseen(), "ralph/plan true true")
		w.Git("switch", "--quiet", "main")
		equal(w, foreseen(), "ralph/plan true true")
		w.Git("merge", "--quiet", "ralph/plan")
		equal(w, foreseen(), "ralph/plan-2 false false")
		w.Has(w.run(0), "Branch:ralph/plan-2")
	})
}

func TestEditsBesideUnfinishedWorkStayWhenThatIsSetAside(t *testing.T) {
	scenarioInPlace(t, files{"PLAN.md": checklist("One"), "mine": "old"}, func(w *world) {
		w.Agent(shell("echo half > half"), hang)
		w.watch().stop()
		w.Write(files{"mine": "new"})
		w.Agent(giveUp("No."))
		w.run(1, "-n", "1", "--yes")
		w.Has(w.Told(event.Executor), "already in the tree, in half.")
		equal(w, w.Read("mine")+w.Read("half"), "new"+absent)
		equal(w, w.Git("show", "--name-only", "--format=%s"), "ralph: your edits\n\nmine")
	})
}

func TestEditsThatNoCommitTakesAreNotTheAgentsAfterAResume(t *testing.T) {
	const check = ".ralph/scripts/test.sh"
	scenario(t, files{"PLAN.md": checklist("One"), "mine": "old", check: "#!/bin/sh\n"}, func(w *world) {
		w.Agent(shell("touch half"), hang)
		w.watch("--no-commit").stop()
		w.Write(files{"mine": "new", check: "#!/bin/sh\n# mended"})
		w.Agent(giveUp("No."))
		w.run(1, "--no-commit", "-n", "1")
		equal(w, w.Read("mine")+w.Read(check)+w.Read("half"), "new#!/bin/sh\n# mended"+absent)
	})
}

func TestARunNeverGoesToABranchThatHasAnOlderPlan(t *testing.T) {
	prd := func(stories string) files {
		return files{"prd.json": `{"branchName": "feature", "userStories": [{"id": "A", "title": "One", "passes": true}` + stories + `]}`}
	}
	scenario(t, prd(""), func(w *world) {
		w.source.Paths = []string{"prd.json"}
		w.Git("branch", "feature")
		w.Commit(prd(`, {"id": "B", "title": "Two", "passes": false}`))
		w.Has(w.run(2, "--branch", "feature"), "lacks the plan as it is here")
		equal(w, w.Git("branch", "--show-current"), "main")
		w.Has(w.run(0, "--no-review"), "Branch:feature-2")
		equal(w, w.Sessions(), "Two")
	})
}

func TestAMarkCountsOnlyWhereItsWorkIs(t *testing.T) {
	scenario(t, files{".gitignore": "PLAN.md\n"}, func(w *world) {
		w.Write(plan("One"))
		w.run(0)
		w.Git("switch", "--quiet", "main")
		w.Has(w.run(0), "finished on the branch ralph/plan")
		w.Write(files{"PLAN.md": w.Read("PLAN.md") + checklist("Two")})
		w.Has(w.run(2), "can run once it is merged")

		w.source = journal.Source{Text: "Text"}
		w.run(0)
		w.Git("reset", "--quiet", "--hard", "main")
		w.run(0)
		equal(w, w.Sessions(), "One,Text,Text")
	})
}

func TestWhatTheUserChoseWithAKeyOutlastsAnEndAndAResume(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		w.Agent(giveUp("No."))
		s := w.watch("--model", "gpt-4.1", "-n", "2")
		equal(w, s.State().End.Exit, event.ExitUnfinished)
		s.do(event.SetModel{Model: "gpt-4o"}, event.AdjustIterations{By: 5}, event.Approve{})
		chosen := func() string {
			run := w.state().Run
			return fmt.Sprint(run.Model, " ", run.Limits.Iterations, " ", w.state().Tasks[0].Model)
		}
		equal(w, chosen(), "gpt-4o 7 gpt-4o")
		s.stop()
		w.run(1)
		equal(w, chosen(), "gpt-4o 7 gpt-4o")
		w.run(1, "--model", "gpt-4.1")
		equal(w, chosen(), "gpt-4.1 7 gpt-4.1")
	})
}

func TestATaskThatWasAddedOnTheScreenOfAFinishedRunIsWorkedAtTheNextStart(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		s := w.watch()
		w.Write(files{"PLAN.md": w.Read("PLAN.md") + checklist("Two")})
		s.do(event.Refresh{})
		s.stop()
		w.run(0)
		equal(w, w.statuses(), "done done")
	})
}
