//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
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

// numberOf is the number that a menu on the screen gives an option.
func numberOf(screen *terminal, option string) string {
	return regexp.MustCompile(`(\d) ` + regexp.QuoteMeta(option)).FindStringSubmatch(screen.text())[1]
}
