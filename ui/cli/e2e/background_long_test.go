//go:build unix && long

package e2e

import (
	"cmp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

func TestADayWithTwoRunsFromTheirStartToTheirMerge(t *testing.T) {
	w := newWorld(t, looptest.Files{"a.md": looptest.Checklist("Slow", "Hard"), "b.md": looptest.Checklist("Tidy", "Other"), "shared.txt": "old\n", "legacy.txt": "x"})
	w.stopRunsAtTheEnd("ralph/a", "ralph/b")
	var wasKilled atomic.Bool
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		work := map[string]string{"Slow": "echo a > shared.txt", "Tidy": "echo b > shared.txt; rm legacy.txt", "Merge main into this branch": "echo both > shared.txt"}
		switch {
		case r.Task() == "Slow" && !wasKilled.Load():
			return r.Play(rehearsal.Shell("echo half > half"), looptest.Hang)
		case r.Task() == "Hard" && !strings.Contains(r.Prompt, "Use port 8080"):
			return looptest.GiveUp("Which port?")
		}
		return r.Play(rehearsal.Shell(cmp.Or(work[r.Task()], "touch "+looptest.FileOf(r.Task()))), rehearsal.Finish("Done."))
	})
	w.Ralph(0, "run", "--file", "a.md", "--detach", "--check", "test -s shared.txt")
	w.Ralph(0, "run", "--file", "b.md", "--detach", "--check", "test -s shared.txt", "--pause-between-tasks")
	w.awaitFirstCall("Slow")

	waiting := w.start("wait", "--run", "ralph/a")
	w.Must(syscall.Kill(w.processOf("ralph/a"), syscall.SIGKILL))
	wasKilled.Store(true)
	w.Has(waiting.exits(2), "has died", "`ralph run --run ")
	for _, command := range []string{"attach", "pause", "approve", "stop", "merge"} {
		w.Has(w.Ralph(2, command, "--run", "ralph/a"), "has died")
	}
	w.Has(w.Ralph(0, "runs"), "died")

	w.Has(w.Ralph(1, "wait", "--run", "ralph/b"), "`ralph approve 1 --run ralph/b`")
	second := w.open().shows("a.md: died", "b.md: needs you")
	second.press(numberOf(second, "b.md") + enter).shows("What needs you").press("a").shows("legacy.txt").press("y")
	second.shows("✓ finished", "2/2 done").press("q").closes(0)

	w.Ralph(0, "run", "--run", "ralph/a", "--detach")
	w.Has(w.Ralph(1, "wait"), "`ralph log 2 --run ralph/a`")
	w.Has(w.Ralph(0, "log", "2"), "Which port?")
	w.Has(w.Ralph(2, "merge", "--yes"), "not done")
	w.Ralph(0, "retry", "2", "--note", "Use port 8080")
	looptest.Equal(t, w.Git("branch", "--show-current")+w.Git("status", "--porcelain")+w.Read("shared.txt"), "mainold\n")

	w.Ralph(0, "merge", "--run", "ralph/b", "--yes")
	w.Has(w.Ralph(2, "merge", "--run", "ralph/a", "--yes"), "ralph sync")
	w.Ralph(0, "sync", "--run", "ralph/a")
	w.Ralph(0, "merge", "--run", "ralph/a", "--squash", "--yes")
	looptest.Equal(t, w.Git("ls-files"), "PROGRESS.md\na.md\nb.md\nhalf\nhard.txt\nother.txt\nshared.txt")
	looptest.Equal(t, w.Read("shared.txt")+w.Git("status", "--porcelain"), "both\n")
	looptest.Equal(t, strings.Count(w.Ralph(0, "runs"), "merged"), 2)
}
