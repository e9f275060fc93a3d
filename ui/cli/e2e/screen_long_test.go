//go:build unix && long

package e2e

import (
	"strings"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestAPersonSteersAnswersAndRollsBackInTheMiddleOfAnIterationInPlace(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "old": "old"})
	w.Write(looptest.Files{"../work": "#!/bin/sh\ntouch half " + w.Path("../worked") + "\n"})
	w.Agent(rehearsal.Shell("rm old"), rehearsal.Use("ask_user", rehearsal.Args{"question": "Which port?"}), rehearsal.Shell("until test -e "+w.Path("../go")+"; do sleep 0.1; done; "+w.Path("../work")), looptest.Hang)
	s := w.open(clitest.RunPlan("--in-place")...).shows("delete files from before the run", "Once").press(up + up + enter)
	s.shows("Which port?").press("8080" + enter).shows("until test")
	watcher := w.open().shows("until test")
	s.press("i").shows("Steer task").press("Mind the gap" + enter)
	watcher.shows("Mind the gap").press("q").closes(0)
	w.Write(looptest.Files{"../go": ""})
	w.Await("the note", func() bool { return strings.Contains(w.Told(event.Executor), "Mind the gap") })
	w.Has(w.Told(event.Executor), "8080")
	w.AwaitFile("../worked")

	s.press("2Gr").shows("half").press("y").shows("olled back")
	w.Await("the rollback", func() bool { return w.Read("old")+w.Read("half") == "old"+looptest.Absent })
	w.Has(s.press("\x03").closes(130), "`ralph run` goes on from here")

	w.Cast(event.Executor, looptest.Diligent)
	w.open().shows("very task is done").press("q").closes(0)
	w.open("rollback").shows("1/1 done").press("Gr").shows("one.txt").press("y").shows("0/1 done").press("q").closes(0)
}

func TestAPersonLooksIntoTheWorkspaceAndApprovesADeletion(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One"), "legacy.txt": "x"})
	w.Env = append(w.Env, "SHELL=/bin/sh")
	w.Agent(rehearsal.Shell("rm legacy.txt; echo so far > half"), rehearsal.Shell("until test -e go; do sleep 0.1; done"), rehearsal.Finish("Done."))
	s := w.open(clitest.RunPlan("--no-review")...).shows("until test")
	s.press("d").shows("half", "so far").press("!").shows("workspace of task 1").press("touch go; exit" + enter)
	s.shows("needs you", "1 waiting").press("a").shows("Let task 1 delete 1 file?", "legacy.txt")
	looptest.Equal(t, w.Read("legacy.txt")+w.Read("half"), "x"+looptest.Absent)
	s.press("y").shows("very task is done").press("q").closes(0)
	looptest.Equal(t, w.Read("legacy.txt")+w.Read("half")+w.Sessions(), looptest.Absent+"so far\nOne")
}
