//go:build unix

package e2e

import (
	"os"
	"slices"
	"syscall"
	"testing"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

// midTask starts a run, and returns once task Two has half-done work and waits for the model.
func (w *world) midTask(flags ...string) *process {
	w.AgentAt("Two", rehearsal.Shell("echo half > half"), looptest.Hang)
	p := w.start(clitest.RunPlan(append(flags, "--no-review")...)...)
	w.awaitFirstCall("Two")
	return p
}

// awaitFirstCall waits until the model is asked for a task's second turn, so the tool of its first has run.
func (w *world) awaitFirstCall(task string) {
	w.Helper()
	isThatTurn := func(r rehearsal.Request) bool { return r.Task() == task && r.Turn == 1 }
	w.Await("task "+task, func() bool { return slices.ContainsFunc(w.Requests(event.Executor), isThatTurn) })
}

// A terminal sends Ctrl+C to the whole group, so Copilot gets it too.
func TestCtrlCInATerminalLeavesACheckpointAndNoConversationOnDisk(t *testing.T) {
	w := newWorld(t, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	p := w.newProcess(clitest.RunPlan("--check", "test ! -e one.txt || { touch "+w.Path("../checking")+"; sleep 300; }")...)
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	w.Must(p.Start())
	w.AwaitFile("../checking")
	w.Must(syscall.Kill(-p.Process.Pid, syscall.SIGINT))
	w.Lacks(p.exits(130), "JSON-RPC")
	checkpoints := w.Status().Checkpoints
	looptest.Equal(t, w.Git("show", checkpoints[len(checkpoints)-1].Commit+":one.txt"), "done")
	sessions, err := os.ReadDir(w.Path("../home/.copilot/session-state"))
	w.Must(err)
	for _, session := range sessions {
		looptest.Equal(t, w.Read("../home/.copilot/session-state/"+session.Name()+"/events.jsonl"), looptest.Absent)
	}
}
