//go:build unix

package e2e

import (
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func TestAPersonCommentsRejectsLooksAgainAndApproves(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
	w.Write(looptest.Files{"../editor": "echo 'by hand' >> \"$1\"\n"})
	w.Env = append(w.Env, "EDITOR=sh "+w.Path("../editor"))
	w.AgentAt("One", rehearsal.Shell("echo 'hello there' > one.txt; echo litter > notes.txt"), rehearsal.Finish("Greets."))
	s := w.open(clitest.RunPlan("--pause-between-tasks", "--check", "true")...).shows("1/2 done", "+ hello there")
	// The banner of a change by hand comes before the checks, and the review only after them.
	awaitReview := func(text string) {
		w.Await("the changed task to land", func() bool {
			return w.Read("one.txt")+w.Read("notes.txt") == text+looptest.Absent && w.Status().State == "paused"
		})
		s.shows("paused", "+ HELLO THERE")
	}

	s.press("/hello th" + enter).shows("one.txt:1").press("C").shows("Comment on one.txt:1").press("Use capitals" + enter).shows("not sent yet")
	w.AgentAt("One", rehearsal.Shell("echo 'HELLO THERE' > one.txt"), rehearsal.Finish("Greets loudly.\nComment 1: It is in capitals now."))
	s.press("x").shows("Reject task", "1 comment").press(enter)
	s.shows("what changed since you rejected it", "HELLO THERE", "Use capitals", "The agent: It is in capitals now.")
	w.Has(w.Told(event.Executor), "Comment 1, on one.txt:1: Use capitals", "+hello there")

	s.press("S").shows("+ litter").press("/litter" + enter).shows("notes.txt:1").press("X").shows("You dropped the changes to notes.txt")
	awaitReview("HELLO THERE\n")
	s.press("/HELLO TH" + enter).shows("one.txt:1").press("E").shows("You edited one.txt")
	awaitReview("HELLO THERE\nby hand\n")
	looptest.Equal(t, w.Sessions(), "One,One")

	s.shows("+ by hand", "one.txt:1").press("C").shows("Comment on one.txt").press("Is that all?" + enter).shows("not sent yet")
	w.AgentAt("One", rehearsal.Finish("Comment 2: It is."))
	w.Has(w.Ralph(0, "reject", "1"), "with your 1 comment")
	s.shows("nothing changed since you rejected it", "Is that all?", "The agent: It is.")

	s.press("a").shows("very task is done").press("q").closes(0)
	looptest.Equal(t, w.Read("one.txt")+w.Read("notes.txt"), "HELLO THERE\nby hand\n"+looptest.Absent)
	looptest.Equal(t, w.Subjects(), "ralph: task 1/2 complete - One\nralph: task 2/2 complete - Two")
}
