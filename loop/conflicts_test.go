package loop_test

import (
	"testing"
	"time"

	"ralph/loop/event"
)

// after is a turn that takes a while.
func after(delay time.Duration, turn reply) reply {
	turn.Delay = delay
	return turn
}

func TestAConflictWithoutMarkersIsExplainedAndLeavesNoStrayFile(t *testing.T) {
	for name, c := range map[string]struct{ first, second, mend, told string }{
		"a folder meets a file": {"echo 1 > x", "mkdir x; echo 2 > x/y", "mv x z; mv x~* x", "x~HEAD is still there"},
		"a file meets a folder": {"mkdir x; echo 1 > x/y", "echo 2 > x", "mv x~* z", "(this task) is still there"},
		"a binary file":         {`printf '1\0' > x`, `printf '2\0' > x`, "touch z", "conflict without markers"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, plan("One", "Two"), func(w *world) {
				w.agents(map[string][]reply{
					"One": {shell(c.first), finish("Done.")},
					"Two": {after(time.Second, script(c.second+"; touch two")), finish("Done."), finish("I see no markers."), script(c.mend), finish("Mended.")},
				})
				w.reviewSlowly(nil)
				w.run(0, "--parallel", "2", "--check", "true")
				w.Has(w.Told(event.Executor), c.told)
				w.Lacks(w.Told(event.Executor), "These files have conflict markers")
				w.Lacks(w.Git("ls-files"), "~")
			})
		})
	}
}

func TestAFolderIsNotMergedWithAFileOfItsNameThatNeverLands(t *testing.T) {
	scenario(t, plan("One", "Two"), func(w *world) {
		w.agents(map[string][]reply{
			"One": {shell("echo 1 > x"), finish("Done."), giveUp("No.")},
			"Two": {after(time.Second, shell("mkdir x; echo 2 > x/y")), finish("Done.")},
		})
		w.reviewSlowly(map[string]int{"One": 9})
		w.Lacks(w.run(1, "--parallel", "2", "--check", "true"), "two notice {Warning:true Text:It conflicts")
		equal(w, w.filesOfCommit("HEAD"), "x/y")
	})
}
