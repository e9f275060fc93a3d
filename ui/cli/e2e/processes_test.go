//go:build unix

package e2e

import (
	"os"
	"syscall"
	"testing"

	"ralph/loop/rehearsal"
)

func TestAServerThatKeepsLoggingHoldsUpNoIteration(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.agent(
		rehearsal.Use("bash", rehearsal.Args{"command": "echo $$ > pid; while sleep 0.2; do echo request; done", "description": "Serve", "mode": "async"}),
		shell("until test -s pid; do sleep 0.1; done"), say("<promise>COMPLETE</promise>"),
	)
	w.ralph(0, runPlan("--no-review", "-n", "1")...)
	w.await("the server to end", func() bool { return !alive(w.read("pid")) })
}

// A terminal sends Ctrl+C to the whole group, so Copilot gets it too.
func TestCtrlCInATerminalLeavesACheckpointAndNoConversationOnDisk(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	p := &process{Cmd: w.command(binary, runPlan("--check", "test ! -e one.txt || { touch ../checking; sleep 300; }")...), w: w}
	p.Stdout, p.Stderr, p.SysProcAttr = &p.stdout, &p.stderr, &syscall.SysProcAttr{Setpgid: true}
	w.must(p.Start())
	w.await("the check", func() bool { return w.read("../checking") != absent })
	w.must(syscall.Kill(-p.Process.Pid, syscall.SIGINT))
	w.lacks(p.exits(130), "JSON-RPC")
	checkpoints := w.status().Checkpoints
	equal(t, w.git("show", checkpoints[len(checkpoints)-1].Commit+":one.txt"), "done")
	sessions, err := os.ReadDir(w.path("../home/.copilot/session-state"))
	w.must(err)
	for _, session := range sessions {
		equal(t, w.read("../home/.copilot/session-state/"+session.Name()+"/events.jsonl"), absent)
	}
}
