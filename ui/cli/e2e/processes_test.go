//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

func alive(pid string) bool {
	n, _ := strconv.Atoi(strings.TrimSpace(pid))
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", n))
	return syscall.Kill(n, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func TestNoProcessOutlivesTheRun(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Agent(looptest.Script("nohup sleep 300 > /dev/null 2>&1 & echo $! > "+w.Path("../agent.pid")+"; disown; touch one"), rehearsal.Finish("Done."))
	w.Ralph(0, clitest.RunPlan("--check", "sleep 300 & echo $! > "+w.Path("../check.pid"))...)
	w.Await("the processes to end", func() bool { return !alive(w.Read("../agent.pid")) && !alive(w.Read("../check.pid")) })
}
