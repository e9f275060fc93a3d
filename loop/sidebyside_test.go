package loop_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
)

// realTime is scenario for a story in which a check waits for something that waits for the clock. A test's own clock would stand still.
func realTime(t *testing.T, committed files, story func(*world)) {
	t.Helper()
	t.Parallel()
	story(newWorld(t, committed))
}

// awaits is a line of shell that ends once a file beside the project exists, and fails if that takes far too long.
func (w *world) awaits(name string) string {
	return fmt.Sprintf("for i in $(seq 1000); do test -e %s && exit; sleep 0.02; done; exit 1", w.Path("../"+name))
}

func (w *world) signal(name string) { w.Write(files{"../" + name: ""}) }

func TestTheFirstAgentReadsWhileTheChecksBeforeItRun(t *testing.T) {
	realTime(t, plan("One"), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			w.signal("reading")
			return diligent(r)
		})
		w.run(0, "--check", w.awaits("reading"))
		equal(w, len(w.state().Red), 0)
	})
}

func TestAFirstTaskFollowsTheRunIntoTheCheckoutWithItsWork(t *testing.T) {
	realTime(t, plan("One"), func(w *world) {
		w.Cast(event.Executor, func(r request) reply {
			if strings.Contains(r.Prompt, "already in the tree") {
				return finish("It is there.")
			}
			if r.Turn == 1 {
				w.signal("written")
			}
			return diligent(r)
		})
		w.Has(w.run(0, "--check", "("+w.awaits("written")+"); test $PWD = "+w.Root), "fell_back")
		equal(w, w.filesOfCommit("HEAD"), "one.txt")
		equal(w, w.Sessions(), "One,One")
	})
}

func TestTheReviewRunsBesideTheChecksAndEndsWithAFailure(t *testing.T) {
	realTime(t, plan("One"), func(w *world) {
		w.Agent(shell("touch work bad"), finish("Done."), shell("rm bad"), finish("Mended."))
		w.Cast(event.Reviewer, func(r request) reply {
			w.signal("reviewing")
			if strings.Contains(r.Prompt, "b/bad") {
				return hang
			}
			return judge(true, "")
		})
		w.run(0, "--check", "test ! -e work || { ("+w.awaits("reviewing")+") && ! ls bad; }")
		w.Has(w.Requests(event.Reviewer)[0].Prompt, "These are running now")
		equal(w, w.filesOfCommit("HEAD"), "work")
	})
}

func TestWorkThatACheckRewritesIsReviewedAsItLands(t *testing.T) {
	realTime(t, plan("One"), func(w *world) {
		w.Agent(shell("echo raw > work"), finish("Done."))
		w.Cast(event.Reviewer, func(request) reply {
			w.signal("reviewing")
			return judge(true, "")
		})
		w.run(0, "--check", "test ! -e work || { ("+w.awaits("reviewing")+") && echo formatted > work; }")
		w.Has(w.Requests(event.Reviewer)[1].Prompt, "+formatted")
	})
}

// withScripts is a project of one task, whose checks are these scripts.
func withScripts(w *world, scripts map[string]string) {
	project := files{}
	for name, text := range scripts {
		project[".ralph/scripts/"+name+".sh"] = text + "\n"
	}
	w.Commit(project)
}

func TestALinterRunsBesideTheTests(t *testing.T) {
	realTime(t, plan("One"), func(w *world) {
		withScripts(w, map[string]string{"lint": w.awaits("testing"), "test": "touch " + w.Path("../testing")})
		w.Lacks(w.run(0), "failed")
	})
}

func TestACheckThatFailsOnlyInCompanyDoesNotCount(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		// The linter needs what the build makes, and the build waits until the linter has missed that.
		withScripts(w, map[string]string{
			"build": "(" + w.awaits("missed") + "); touch " + w.Path("../built"),
			"lint":  "test -e " + w.Path("../built") + " || { touch " + w.Path("../missed") + "; rm -f " + w.Path("../built") + "; exit 1; }",
		})
		said := w.run(0)
		equal(w, strings.Count(said, "failed beside the others and passes alone"), 1)
		w.Lacks(said, "Outcome:failed", "Outcome:flaky")
	})
}

func TestALinterThatFailsEndsTheTestsBesideIt(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		// The tests hang beside the linter, which fails once they have begun.
		withScripts(w, map[string]string{
			"lint": "test ! -e bad || { (" + w.awaits("testing") + "); echo bad:1: untidy; exit 1; }",
			"test": "test ! -e bad || test -e " + w.Path("../testing") + " || { touch " + w.Path("../testing") + "; sleep 1000; }",
		})
		w.Agent(shell("touch work bad"), finish("Done."), shell("rm bad"), finish("Mended."))
		w.Has(w.run(0), "check_stopped {Name:test")
		w.Has(w.Told(event.Executor), "The check `lint` failed", "untidy")
	})
}

func TestACheckWhoseFilesHaveNotChangedDoesNotRunAgain(t *testing.T) {
	scenario(t, plan("One"), func(w *world) {
		const checks = `{"checks": [{"command": "echo >> %s", "paths": ["web"]}, "! ls bad.txt"]}`
		w.Commit(files{".ralph/config.json": fmt.Sprintf(checks, w.Path("../ran"))})
		w.Agent(shell("mkdir web; touch web/page bad.txt"), finish("Done."), shell("rm bad.txt; cat "+w.Path("../ran")+" > before"), finish("Mended."))
		w.run(0)
		// It has run before the task and at the first claim. Only the run's end calls for it once more.
		equal(w, w.Read("before"), "\n\n")
		equal(w, len(w.state().Tasks[0].Checks), 1)
		equal(w, len(w.state().Checks), 2)
	})
}

func TestTheQueueChecksItsTasksAtTheSameTimeEachOnTheTreeThatLands(t *testing.T) {
	realTime(t, plan(numbered(3)...), func(w *world) {
		w.Cast(event.Executor, looptest.Together(3, diligent))
		// No check ends before one has seen the work of all three.
		const check = "ls *.txt || exit 0; echo $(git hash-object PLAN.md PROGRESS.md *.txt) >> %s; test $(ls *.txt | wc -l) = 3 && touch %s; %s"
		w.run(0, "--parallel", "3", "--check", fmt.Sprintf(check, w.Path("../checked"), w.Path("../all"), w.awaits("all")))
		equal(w, strings.Count(w.Read("../checked"), "\n"), 3)
		for commit := range strings.FieldsSeq(w.Git("rev-list", "main..")) {
			blobs := w.Git("ls-tree", "--object-only", commit)
			w.Has(w.Read("../checked"), strings.ReplaceAll(blobs, "\n", " ")+"\n")
		}
	})
}

func TestATaskInTheQueueIsNotBlamedForTheOneBeforeIt(t *testing.T) {
	realTime(t, plan("One", "Two"), func(w *world) {
		w.agents(map[string][]reply{
			"One": {shell("touch bad.txt"), finish("Done."), giveUp("No.")},
			"Two": {shell("(" + w.awaits("first") + "); touch two.txt"), finish("Done.")},
		})
		const check = "test ! -e bad.txt && exit; touch %s; test -e two.txt && touch %s; (%s); ls bad.txt; exit 1"
		w.run(1, "--parallel", "2", "--check", fmt.Sprintf(check, w.Path("../first"), w.Path("../both"), w.awaits("both")))
		equal(w, w.statuses(), "failed done")
		equal(w, w.filesOfCommit("HEAD"), "two.txt")
		ofOthers := func(r request) bool { return r.Task() != "Two" }
		equal(w, len(slices.DeleteFunc(w.Requests(event.Executor), ofOthers)), 2)
	})
}

func TestWhatTheUserDoesToThePlanDuringTheFirstChecksHoldsForTheFirstTask(t *testing.T) {
	for name, c := range map[string]struct{ plan, subjects string }{
		"it is taken out":      {checklist("Two"), "ralph: task 2/2 complete - Two"},
		"another is put first": {checklist("Two", "One"), "ralph: task 1/2 complete - Two\nralph: task 2/2 complete - One"},
	} {
		t.Run(name, func(t *testing.T) {
			realTime(t, plan("One", "Two"), func(w *world) {
				edit := sync.OnceFunc(func() {
					w.Write(files{"PLAN.md": c.plan})
					w.signal("edited")
				})
				w.Cast(event.Executor, func(r request) reply {
					edit()
					return diligent(r)
				})
				w.run(0, "--no-review", "--check", w.awaits("edited"))
				equal(w, w.Subjects(), c.subjects)
			})
		})
	}
}
