//go:build unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

// processOf is the id of the process that has the run on a branch, or 0. The test ends that process if it is left.
func (w *world) processOf(branch string) int {
	w.Helper()
	var runs []struct {
		Branch string
		PID    int
	}
	w.Must(json.Unmarshal([]byte(w.Run("runs", "--json").Out), &runs))
	for _, run := range runs {
		if run.Branch == branch {
			return run.PID
		}
	}
	return 0
}

// stopRunsAtTheEnd keeps a test that fails from leaving a run in the background.
func (w *world) stopRunsAtTheEnd(branches ...string) {
	w.Cleanup(func() {
		for _, branch := range branches {
			w.Run("stop", "--run", branch)
		}
	})
}

func TestARunGoesToTheBackgroundAndAnyTerminalAttaches(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two", "Three")})
	w.stopRunsAtTheEnd("ralph/plan")
	w.AgentAt("Three", rehearsal.Shell("echo half > half"), looptest.Hang)
	owner := w.open(clitest.RunPlan("--pause-between-tasks", "--no-review")...).shows("paused")
	first := w.open("attach").shows("paused", "q leave")
	w.Has(owner.press("b").closes(0), "goes on in the background", "ralph attach")

	second := w.open().shows("paused", "1/3 done")
	first.press("a")
	second.shows("paused", "2/3 done")
	w.Must(first.Process.Signal(syscall.SIGHUP))
	first.closes(0)
	second.press("a")
	w.awaitFirstCall("Three")
	w.Has(second.press("Q").shows("Stop the run?").press("y").closes(130), "Interrupted.")
	looptest.Equal(t, w.Sessions(), "One,Two,Three")

	// A screen that has started the run takes it along when it is killed, and the work is saved.
	owner = w.open("run").shows("running")
	w.Must(owner.Process.Kill())
	w.Await("the run's end", func() bool { return w.processOf("ralph/plan") == 0 })
	w.Has(w.Ralph(130, "wait"), "Interrupted.")
}

func TestOnlyTheUserAndTheirHooksCanDriveARun(t *testing.T) {
	w := newWorld(t, nil)
	ralph := fmt.Sprintf("cd %s && %s", w.Root, binary)
	hook := fmt.Sprintf(`{"hooks": {"waiting": %q}}`, ralph+` approve --run "$RALPH_RUN" >> ../hook 2>&1`)
	w.Commit(looptest.Files{"PLAN.md": looptest.Checklist("One", "Two"), ".ralph/config.json": hook})
	w.stopRunsAtTheEnd("ralph/plan")
	attempts := fmt.Sprintf("(%s skip 2 > ../agent 2>&1)", ralph)
	if runtime.GOOS == "linux" {
		// This one has neither the run's environment, nor its session, nor a parent in it.
		attempts += fmt.Sprintf("\n(env -i PATH=$PATH setsid sh -c '%s skip 2 > ../tmp 2>&1; mv ../tmp ../orphan' &)", ralph)
		attempts += fmt.Sprintf("\nuntil test -e %s; do sleep 0.1; done", w.Path("../orphan"))
	}
	w.Write(looptest.Files{"../attempts.sh": attempts})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		return r.Play(rehearsal.Shell("sh "+w.Path("../attempts.sh")+"; touch "+looptest.FileOf(r.Task())), rehearsal.Finish("Done."))
	})
	check := fmt.Sprintf("(%s steer 2 Cheat > ../check 2>&1); true", ralph)
	w.Ralph(0, clitest.RunPlan("--detach", "--pause-between-tasks", "--no-review", "--check", check)...)
	w.Ralph(0, "wait")

	looptest.Equal(t, w.Statuses(), "done done")
	w.Has(w.Read("../hook"), "The run goes on.")
	const refusal = "takes no commands from what its agent or its checks have started"
	w.Has(w.Read("../agent"), refusal)
	w.Has(w.Read("../check"), refusal)
	if runtime.GOOS == "linux" {
		w.Has(w.Read("../orphan"), refusal)
	}
}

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

// numberOf is the number that a menu on the screen gives an option.
func numberOf(screen *terminal, option string) string {
	return regexp.MustCompile(`(\d) ` + regexp.QuoteMeta(option)).FindStringSubmatch(screen.text())[1]
}
