//go:build unix

package e2e

import (
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/rehearsal"
)

func TestTenTasksRunOnTheScreenWhichStaysOpenAndLeavesASummary(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist(numbered(10)...)})
	s := w.open(runPlan("--no-review", "--check", "true")...).shows("10/10 done", "very task is done")
	s.press("v").shows("Completed", "Part 10")
	w.write(files{"PLAN.md": w.read("PLAN.md") + checklist("Added")})
	s.press("a").shows("11/11 done", "very task is done")
	w.has(s.press("q").closes(0), "11 of 11 tasks done", "git merge ralph/plan")
}

func TestAPersonApprovesRejectsRollsBackAndSkips(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two", "Three")})
	s := w.open(runPlan("--pause-between-tasks")...).shows("1/3 done", "approve")
	equal(t, w.sessions(), "One")

	s.press("x").shows("eject").press("Use capitals" + enter)
	w.await("the task to be done again", func() bool { return w.sessions() == "One,One" && w.status().State == "paused" })
	w.has(w.told(event.Executor), "Use capitals", "already in the tree, in one.txt")
	equal(t, w.subjects(), "ralph: task 1/3 complete - One")

	w.write(files{"one.txt": "the user's\n"})
	s.shows("1/3 done", "approve").press("a").shows("2/3 done", "approve")
	equal(t, w.subjects(), "ralph: task 1/3 complete - One\nralph: your edits\nralph: task 2/3 complete - Two")

	s.press("2Gr").shows("two.txt").press("y").shows("0/3 done")
	equal(t, w.read("two.txt")+w.read("PROGRESS.md")+w.read("PLAN.md"), absent+absent+checklist("One", "Two", "Three"))
	s.press("u").shows("2/3 done")
	equal(t, w.read("one.txt")+w.read("two.txt"), "the user's\ndone\n")

	s.press("1Gs")
	w.await("the skip", func() bool { return w.statuses() == "done done skipped" })
	s.press("a").shows("very task is done").press("q").closes(0)
}

func TestAPersonSteersAnswersAndRollsBackInTheMiddleOfAnIteration(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One"), "old": "old"})
	w.agent(shell("rm old"), rehearsal.Use("ask_user", rehearsal.Args{"question": "Which port?"}), shell("until test -e ../go; do sleep 0.1; done; touch half"), hang)
	s := w.open(runPlan()...).shows("delete files from before the run", "Once").press(up + up + enter)
	s.shows("Which port?").press("8080" + enter).shows("until test")
	watcher := w.open().shows("until test")
	s.press("i").shows("teer").press("Mind the gap" + enter)
	watcher.shows("Mind the gap").press("q").closes(0)
	w.write(files{"../go": ""})
	w.await("the note", func() bool { return strings.Contains(w.told(event.Executor), "Mind the gap") })
	w.has(w.told(event.Executor), "8080")
	w.await("the work", func() bool { return w.read("old")+w.read("half") == absent })

	s.press("2Gr").shows("half").press("y").shows("olled back")
	w.await("the rollback", func() bool { return w.read("old")+w.read("half") == "old"+absent })
	w.has(s.press("\x03").closes(130), "`ralph` goes on from here")

	w.cast(event.Executor, diligent)
	w.open().shows("very task is done").press("q").closes(0)
	w.open("rollback").shows("1/1 done").press("Gr").shows("one.txt").press("y").shows("0/1 done").press("q").closes(0)
}

func TestAnUnansweredQuestionTakesTheSafeAnswerAndALimitCanBeRaised(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One"), "old": "old"})
	w.agent(shell("rm old"), say("Stopping."))
	s := w.open(runPlan("-n", "1", "--answer-timeout", "4")...).shows("more iterations")
	equal(t, w.read("old"), "old")
	w.cast(event.Executor, diligent)
	s.press(up + enter).shows("very task is done").press("q").closes(0)
}

func TestWorkThatWasRejectedInAPauseComesBackForReview(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
	w.agent(shell("until test -e ../go; do sleep 0.1; done; echo >> work"), finish("Done."))
	s := w.open(runPlan("--no-review")...).shows("until test").press("p").shows("pausing")
	w.write(files{"../go": ""})
	s.shows("1/2 done", "x reject").press("x").shows("eject").press("More" + enter)
	w.await("the second pause", func() bool { return w.sessions() == "One,One" && w.status().State == "paused" })
	s.press("q").closes(130)
}

func TestQuittingWhileTheLastCheckRunsIsNoSuccess(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One"), ".ralph/config.json": `{"checks": [{"command": "test ! -e one.txt || sleep 100", "when": "end"}]}`})
	w.open(runPlan("--yes", "--no-review")...).shows("1/1 done").press("q").closes(130)
}

func TestEachParallelTaskIsApprovedBeforeItLands(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
	s := w.open(runPlan("--parallel", "2", "--pause-between-tasks")...).shows("approve")
	equal(t, w.subjects(), "")
	s.press("a").shows("1/2 done", "approve").press("a").shows("very task is done").press("q").closes(0)
}

func TestLeavingAQuestionIsNotReportedAsAnError(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	equal(t, strings.Contains(w.open().shows("Which plan?").press("q").closes(130), "ralph: quit"), false)
}
