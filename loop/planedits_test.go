package loop_test

import (
	"fmt"
	"strings"
	"testing"

	"ralph/loop/event"
)

// duringTaskOne has the user do something once, after a diligent agent's first step at the task One.
func (w *world) duringTaskOne(do func()) {
	done := false
	w.Cast(event.Executor, func(r request) reply {
		if r.Task() == "One" && r.Turn == 1 && !done {
			done = true
			do()
		}
		return diligent(r)
	})
}

func TestATaskThatIsAddedDuringAnIterationIsNeverMarkedInPlaceOfAnother(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, edited, sessions string }{
		"above a reworded task":     {"- [ ] One\n", "- [ ] Urgent\n- [ ] One, reworded\n", "One,Urgent,One, reworded"},
		"in a deleted task's place": {"- [ ] One\n", "- [ ] One more thing\n", "One,One more thing"},
		"above its finished twin":   {"- [ ] Test\n- [ ] One\n", "- [ ] Test\n- [x] Test\n- [ ] One\n", "Test,One,Test"},
		"with the ids moved down":   {"- [ ] T001 One\n- [ ] T002 Two\n", "- [ ] T001 Urgent\n- [ ] T002 One\n- [ ] T003 Two\n", "One,Urgent,Two"},
	} {
		t.Run(name, func(t *testing.T) {
			scenarioInPlace(t, files{"PLAN.md": c.before}, func(w *world) {
				w.duringTaskOne(func() { w.Write(files{"PLAN.md": c.edited}) })
				w.run(0)
				equal(w, w.Sessions(), c.sessions)
				equal(w, w.Read("PLAN.md"), strings.ReplaceAll(c.edited, "[ ]", "[x]"))
			})
		})
	}
}

func TestATaskThatTheUserAddsAndTheAgentTicksStillRuns(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		tickAll := script(`touch one; sed 's/- \[ \]/- [x]/' PLAN.md > ticked; mv ticked PLAN.md`)
		w.Cast(event.Executor, func(r request) reply {
			if r.Task() != "One" {
				return diligent(r)
			}
			if r.Turn == 0 {
				w.Write(plan("One", "Two"))
			}
			return r.Play(tickAll, finish("Done."))
		})
		w.run(0)
		equal(w, w.Sessions(), "One,Two")
	})
}

func TestATaskWhoseTitleGetsARemarkIsStillThatTask(t *testing.T) {
	scenarioInPlace(t, plan("One", "Two"), func(w *world) {
		w.duringTaskOne(func() { w.Write(files{"PLAN.md": checklist("One (see one.txt)", "Two")}) })
		w.run(0)
		equal(w, w.Sessions()+"\n"+w.Read("PLAN.md"), "One,Two\n- [x] One (see one.txt)\n- [x] Two\n")
	})
}

func TestATaskAddedWhileAClaimIsSettledIsKeptAndRuns(t *testing.T) {
	scenarioBothWays(t, plan("One"), func(w *world) {
		// The first commit is refused, and the third is the last that the run knows of.
		const hook = "#!/bin/sh\necho >> %[1]s\ncase $(($(wc -l < %[1]s))) in\n1) echo '- [ ] Two' >> %[2]s; exit 1;;\n3) echo '- [ ] Three' >> %[2]s;;\nesac\n"
		w.Write(files{".git/hooks/pre-commit": fmt.Sprintf(hook, w.Path("../commits"), w.Path("PLAN.md"))})
		w.AgentAt("One", shell("touch one"), finish("Did One."), finish("Did One."))
		w.run(0, "--no-review")
		equal(w, w.Git("show", "HEAD:PLAN.md"), "- [x] One\n- [x] Two\n- [x] Three")
		equal(w, strings.Count(w.Read("PROGRESS.md"), "Did One."), 1)
	})
}

func TestTasksKeepTheirNumbersAndRunByPriority(t *testing.T) {
	const prd = `{"userStories": [
		{"id": "a", "title": "Urgent", "priority": 1, "dependsOn": ["c"], "passes": false},
		{"id": "b", "title": "Usual", "priority": 2, "passes": false},
		{"id": "c", "title": "Early", "priority": 3, "passes": true}]}`
	scenario(t, files{"prd.json": prd}, func(w *world) {
		w.source.Paths = []string{"prd.json"}
		w.run(0, "--no-review")
		equal(w, w.Sessions(), "Urgent,Usual")
		for _, task := range w.state().Tasks {
			if task.Title != "Early" {
				w.Has(w.Subjects(), fmt.Sprintf("task %d/3 complete - %s", task.Number, task.Title))
			}
		}
	})
}

func TestARunFollowsAPlanThatATaskMoves(t *testing.T) {
	scenarioBothWays(t, plan("One", "Two"), func(w *world) {
		w.AgentAt("One", shell("mkdir docs; mv PLAN.md docs/PLAN.md"), finish("Moved."))
		w.Has(w.run(0), "The plan has moved to docs/PLAN.md")
		equal(w, w.Read("docs/PLAN.md")+w.Read("PLAN.md"), "- [x] One\n- [x] Two\n"+absent)
		w.rollBackTo(1)
		equal(w, w.Read("PLAN.md"), checklist("One", "Two"))
	})
}
