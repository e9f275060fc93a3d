//go:build agents && linux

package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

// namesInRalphTUI are the agents that both tools can drive with the programs of the contract suite. ralph-tui needs another for Codex.
var namesInRalphTUI = map[string]string{"claude": "claude", "opencode": "opencode", "copilot-acp": "github-copilot"}

// BenchmarkAgents gives Ralph and ralph-tui the same plan, the same agent and the same instant model.
func BenchmarkAgents(b *testing.B) {
	path := installRivals(b)
	for _, a := range otherAgents {
		commands := []contender{{"ralph-no-review", "ralph run --file prd.json --no-review --agent " + a.name}}
		if name := namesInRalphTUI[a.name]; name != "" {
			commands = append(commands, contender{ralphTUI.name, strings.Replace(ralphTUI.command, "github-copilot", name, 1)})
		}
		for _, c := range commands {
			b.Run(a.name+"/"+c.name, func(b *testing.B) {
				for b.Loop() {
					timeTasks(b, a, c, path)
				}
			})
		}
	}
}

// timeTasks reports the time from one task's first request to the next one's, which leaves out the start and the end of the run.
func timeTasks(b *testing.B, a otherAgent, c contender, path string) {
	b.Helper()
	const tasks = 6
	w := makeWorld(b, smallTasks(tasks))
	w.useAgents(a)
	// The adapter has Claude Code inside it. Its own settings let it work unasked, where the flag for that is refused to root.
	// It needs the key again, which ralph-tui takes out of the environment.
	w.Write(looptest.Files{"../home/bin/claude": "#!/bin/sh\nfor a; do shift; [ \"$a\" = --dangerously-skip-permissions ] || set -- \"$@\" \"$a\"; done\n" +
		"ANTHROPIC_API_KEY=scripted exec claude-agent-acp --cli \"$@\"\n"})
	var mu sync.Mutex
	var starts []time.Time
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case r.Turn == 0 && len(r.Tools) > 0:
			starts = append(starts, time.Now())
			return rehearsal.Shell(fmt.Sprintf("echo done > part-%03d.txt", len(starts)))
		case slices.Contains(r.Tools, "finish_task"):
			return rehearsal.Finish("Wrote the file.")
		}
		return looptest.Say("Wrote the file.\n<promise>COMPLETE</promise>")
	})
	cmd := exec.Command("sh", "-c", c.command)
	cmd.Dir = w.Root
	cmd.Env = slices.Concat(w.Env, []string{"PATH=" + w.Path("../home/bin") + ":" + path})
	out, err := cmd.CombinedOutput()
	if written, _ := filepath.Glob(w.Path("part-*.txt")); err != nil || len(written) != tasks {
		b.Fatalf("%v, with %d of %d tasks done\n%s", err, len(written), tasks, out)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(starts[tasks-1].Sub(starts[0]).Milliseconds())/(tasks-1), "ms/task")
}
