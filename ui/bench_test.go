package ui

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/muesli/termenv"

	"ralph/loop/event"
	"ralph/ui/look"
)

const (
	manyTasks       = 1000
	manyCheckpoints = 5000
	manyLines       = 1_000_000
	manyDiffLines   = 100_000
	// deltasInFrame is a frame's share of 2,500 a second.
	deltasInFrame = 42
)

// bulky is a run with a very large diff and PROGRESS.md.
type bulky struct {
	*player
	diff string
}

func (b bulky) Diff(context.Context, event.Scope) (string, error) { return b.diff, nil }

func newBulky(p *player) bulky {
	var diff strings.Builder
	for n := range manyDiffLines {
		if n%200 == 0 {
			fmt.Fprintf(&diff, "diff --git a/%d.go b/%[1]d.go\n@@ -0,0 +1,200 @@\n", n)
		}
		fmt.Fprintf(&diff, "+\tbuckets[%d] = limit.New(clock, 10, time.Second)\n", n)
	}
	p.progress = strings.Repeat(sampleProgress+"\n", manyTasks)
	return bulky{p, diff.String()}
}

// crowded is the last task of a very long run, on a large terminal.
func crowded(b *testing.B) (*desk, *cockpit) {
	b.Helper()
	d := newDesk(b, look.New(termenv.TrueColor, true), 200, 60)
	tasks := make([]event.TaskSpec, manyTasks)
	for i := range tasks {
		tasks[i] = event.TaskSpec{ID: strconv.Itoa(i + 1), Title: sampleTitles[i%len(sampleTitles)], Criteria: sampleCriteria}
	}
	d.beginWith(1, tasks)
	for _, task := range tasks {
		d.work(task.ID)
		for range manyCheckpoints/manyTasks - 1 {
			d.checkpoint(task.ID, event.AtIteration, event.CheckFailed)
		}
		if task.ID != tasks[manyTasks-1].ID {
			d.land(task.ID, false)
		}
	}
	c := d.supervise(View{})
	c.run, d.at = newBulky(d.run), d.at.Add(time.Second)
	for n := range manyLines {
		text := fmt.Sprintf("Line %d of what the **model** has to say about `limit.New`.\n%s", n, when(n%5 == 4, "\n"))
		c.take([]event.Event{{Time: d.at, Task: c.task, Body: event.Text{Role: event.Executor, Delta: text}}})
	}
	return d, c
}

// stream is n deltas of Markdown, a word each.
func stream(n int, task string, at time.Time) []event.Event {
	words, deltas := strings.SplitAfter("The **bucket** refills from a `Clock`, so no test has to sleep.\n\n", " "), make([]event.Event, n)
	for i := range deltas {
		deltas[i] = event.Event{Time: at, Task: task, Body: event.Text{Role: event.Executor, Delta: words[i%len(words)]}}
	}
	return deltas
}

func reportP99(b *testing.B, took []time.Duration) {
	b.Helper()
	slices.Sort(took)
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
}

// BenchmarkKeyToFrame times a frame's worth of deltas, a key, what the key fetches, and the frames after both.
func BenchmarkKeyToFrame(b *testing.B) {
	d, c := crowded(b)
	live := c.task
	for _, scene := range []struct{ name, opening, keys string }{
		{"following", "3", "G"},
		{"scrolling", "3", "pgup pgup pgdown"},
		{"plan", "1 g", "j j k pgdown pgdown pgup"},
		{"timeline", "2 g", "j j k pgdown"},
		{"diff", "3 D", "pgdown pgdown j"},
		{"progress", "3 v", "pgdown j"},
		{"rollback", "2 G r", "k j"},
		{"search in vain", "3 D / nowhere enter", "n"},
	} {
		b.Run(scene.name, func(b *testing.B) {
			d.keys("esc", "esc")
			d.keys(strings.Fields(scene.opening)...)
			keys := strings.Fields(scene.keys)
			var took []time.Duration
			for n := 0; b.Loop(); n++ {
				deltas := stream(deltasInFrame, live, d.at)
				start := time.Now()
				d.do(func() { c.take(deltas) })
				d.keys(keys[n%len(keys)])
				d.View()
				took = append(took, time.Since(start))
			}
			reportP99(b, took)
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "heap-MB")
		})
	}
}

// BenchmarkFirstFrame times a cockpit from nothing to its first frame, on a very long run.
func BenchmarkFirstFrame(b *testing.B) {
	long, _ := crowded(b)
	for b.Loop() {
		d := newDesk(b, look.New(termenv.TrueColor, true), 200, 60)
		d.state, d.run = long.state, long.run
		d.supervise(View{})
		d.View()
	}
}
