//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func alive(pid string) bool {
	n, _ := strconv.Atoi(strings.TrimSpace(pid))
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", n))
	return syscall.Kill(n, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func TestAServerThatKeepsLoggingHoldsUpNoIteration(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	// The agent may write outside its workspace only from a script.
	w.Write(looptest.Files{"../serve": "#!/bin/sh\necho $$ > " + w.Path("../pid") + "; while sleep 0.2; do echo request; done\n"})
	pid := w.Path("../pid")
	w.Agent(
		rehearsal.Use("bash", rehearsal.Args{"command": w.Path("../serve"), "description": "Serve", "mode": "async"}),
		rehearsal.Shell("until test -s "+pid+"; do sleep 0.1; done; touch one"), looptest.Say("<promise>COMPLETE</promise>"),
	)
	w.Ralph(0, clitest.RunPlan("--no-review", "-n", "1")...)
	w.Await("the server to end", func() bool { return !alive(w.Read("../pid")) })
}

func TestNoProcessOutlivesTheRun(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(looptest.Script("nohup sleep 300 > /dev/null 2>&1 & echo $! > "+w.Path("../agent.pid")+"; disown; touch one"), rehearsal.Finish("Done."))
	w.Ralph(0, clitest.RunPlan("--check", "sleep 300 & echo $! > "+w.Path("../check.pid"))...)
	w.Await("the processes to end", func() bool { return !alive(w.Read("../agent.pid")) && !alive(w.Read("../check.pid")) })
}

// killRuntime is a command that kills the Copilot runtime, the first time that it runs, and waits until it is gone.
func (w *world) killRuntime() string {
	pid := w.Path("../pid")
	w.wrapCopilot("echo $$ > " + pid)
	return fmt.Sprintf(`if mkdir %s 2> /dev/null; then pid=$(cat %s); kill -9 $pid; while ps -o stat= -p $pid | grep -qv Z; do sleep 0.05; done; fi`, w.Path("../killed"), pid)
}

func TestARuntimeThatDiesInASessionIsStartedAgain(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	kill := w.killRuntime()
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		if r.Turn == 1 {
			w.Exec("sh", "-c", kill)
		}
		return looptest.Diligent(r)
	})
	w.Has(w.Ralph(0, clitest.RunPlan("-n", "1", "--no-review")...), "starting it again")
}
