//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ralph/loop/event"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
)

// contender is a tool with its best settings. It is given the same tasks as PRD.md and as prd.json.
type contender struct {
	name    string
	command string
}

var (
	ralphTUI = contender{"ralph-tui", "ralph-tui run --prd prd.json --agent github-copilot --headless --no-setup --no-notify --serial --delay 0 --iterations 0"}
	ralphy   = contender{"ralphy", "ralphy --copilot --prd PRD.md --retry-delay 0 --no-browser"}

	contenders = []contender{
		{"ralph-no-review", "ralph run --file prd.json --no-review"},
		ralphAsItComes,
		ralphTUI,
		ralphy,
		{"copilot-loop", `cut -c7- PRD.md | while read -r task; do copilot -p "$task" --allow-all-tools --silent < /dev/null; done`},
	}
)

// installRivals returns a PATH that has all contenders.
func installRivals(b *testing.B) string {
	b.Helper()
	dir, err := os.UserCacheDir()
	dir = filepath.Join(dir, "ralph", "rivals")
	bin := filepath.Join(dir, "node_modules", ".bin")
	if _, missing := os.Stat(filepath.Join(bin, "ralphy")); err == nil && missing != nil {
		if out, err := exec.Command("npm", "install", "--prefix", dir, "ralph-tui@0.11.0", "ralphy-cli@4.7.2", "bun").CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	bun, _ := filepath.Glob(filepath.Join(dir, "node_modules", "@oven", "*", "bin"))
	return strings.Join(slices.Concat([]string{filepath.Dir(binary), filepath.Dir(copilotCLI)}, bun, []string{bin, os.Getenv("PATH")}), ":")
}

func smallTasks(n int) looptest.Files {
	var stories, titles []string
	for i := range n {
		title := fmt.Sprintf("Add the file for part %03d", i+1)
		titles = append(titles, title)
		stories = append(stories, fmt.Sprintf(`{"id": "US-%03d", "title": %q, "description": "Write one short file.", "acceptanceCriteria": ["The file exists"], "priority": %d, "passes": false}`, i+1, title, i+1))
	}
	return looptest.Files{"PRD.md": looptest.Checklist(titles...), "prd.json": `{"name": "parts", "userStories": [` + "\n" + strings.Join(stories, ",\n") + "\n]}\n"}
}

// BenchmarkRivals gives each tool the same plans, the same Copilot CLI and the same instant model,
// which runs one command and then says that it is done.
func BenchmarkRivals(b *testing.B) {
	path := installRivals(b)
	for _, n := range []int{10, 100} {
		for _, c := range contenders {
			b.Run(fmt.Sprintf("%d/%s", n, c.name), func(b *testing.B) {
				for b.Loop() {
					race(b, c, n, path)
				}
			})
		}
	}
}

func race(b *testing.B, c contender, n int, path string) {
	b.Helper()
	w := makeWorld(b, smallTasks(n))
	var starts []time.Time
	var made atomic.Int64
	var heard []rehearsal.Request
	w.Cast(event.Reviewer, func(r rehearsal.Request) rehearsal.Reply {
		heard = append(heard, r)
		return rehearsal.Judge(true, "Good.")
	})
	w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
		heard = append(heard, r)
		if r.Turn == 0 {
			starts = append(starts, time.Now())
			return rehearsal.Shell(fmt.Sprintf("echo done > part-%03d.txt", made.Add(1)))
		} else if slices.Contains(r.Tools, "finish_task") {
			return rehearsal.Finish("Wrote the file.")
		}
		return looptest.Say("Wrote the file.\n<promise>COMPLETE</promise>")
	})
	cmd := exec.Command("sh", "-c", c.command)
	cmd.Dir, cmd.Env = w.Root, slices.Concat(w.Env, []string{"PATH=" + path})
	began := time.Now()
	out, err := cmd.CombinedOutput()
	ended := time.Now()
	if written, _ := filepath.Glob(w.Path("part-*.txt")); err != nil || len(written) != n {
		b.Fatalf("%v, with %d of %d tasks done\n%s", err, len(written), n, out)
	}
	sent, fresh := traffic(heard)
	var total, uncached int
	for i := range sent {
		total, uncached = total+sent[i], uncached+fresh[i]
	}
	milliseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(starts[0].Sub(began)), "ms-start")
	b.ReportMetric(milliseconds(ended.Sub(starts[0]))/float64(n), "ms/task")
	b.ReportMetric(float64(total/n), "B/task")
	b.ReportMetric(float64(uncached/n), "uncached-B/task")
	if n >= 100 {
		// The ten tasks up to the hundredth against the ten after the tenth, since one alone is mostly noise.
		calls := len(sent) / n
		b.ReportMetric(float64(starts[99].Sub(starts[89]))/float64(starts[19].Sub(starts[9])), "x-time-100/10")
		b.ReportMetric(float64(sent[99*calls])/float64(sent[9*calls]), "x-bytes-100/10")
	}
}

// traffic is each request's size, and how much of it follows the longest start that it shares with an earlier one.
// A provider reads the tools first and then the messages, whatever their order in the JSON.
func traffic(requests []rehearsal.Request) (sent, fresh []int) {
	var earlier []string
	for _, r := range requests {
		var parts struct{ Tools, Messages json.RawMessage }
		_ = json.Unmarshal(r.Raw, &parts) // the model has read it already
		prompt, shared := string(parts.Tools)+string(parts.Messages), 0
		for _, other := range earlier {
			n := 0
			for n < min(len(prompt), len(other)) && prompt[n] == other[n] {
				n++
			}
			shared = max(shared, n)
		}
		earlier, sent, fresh = append(earlier, prompt), append(sent, len(r.Raw)), append(fresh, len(prompt)-shared)
	}
	return sent, fresh
}
