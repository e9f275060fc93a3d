//go:build unix && long

package e2e

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/ui/cli/clitest"
)

func TestAnInterruptCheckpointsAndTheSameCommandResumes(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One", "Two")})
			p := w.midTask("-n", "1")
			w.Has(w.Ralph(2, clitest.RunPlan()...), "another Ralph")
			w.Has(w.Ralph(2, "rollback"), "the run is live")
			looptest.Equal(t, w.Statuses(), "done running")
			w.Must(p.Process.Signal(signal))
			p.exits(130)
			checkpoints := w.Status().Checkpoints
			looptest.Equal(t, w.Git("show", checkpoints[len(checkpoints)-1].Commit+":half"), "half")
			w.Cast(event.Executor, looptest.Diligent)
			w.Ralph(0, clitest.RunPlan("-n", "1")...)
			looptest.Equal(t, w.Sessions()+w.Git("show", "HEAD:half"), "One,Two,Twohalf")
		})
	}
}

func TestASecondInterruptStopsNow(t *testing.T) {
	w := newWorld(t, nil)
	hook := fmt.Sprintf("touch %s; while test -e %[1]s; do sleep 0.1; done", w.Path("../ending"))
	w.Commit(looptest.Files{"PLAN.md": looptest.Checklist("One", "Two"), ".ralph/config.json": fmt.Sprintf(`{"hooks": {"runEnd": %q}}`, hook)})
	p := w.midTask()
	w.Must(p.Process.Signal(os.Interrupt))
	w.AwaitFile("../ending")
	w.Must(p.Process.Signal(os.Interrupt))
	p.exits(130)
	checkpoints := w.Status().Checkpoints
	looptest.Equal(t, w.Git("show", checkpoints[len(checkpoints)-1].Commit+":half"), "half")
}
