package ui

import (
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
	// deltasPerFrame is a frame's share of 2,500 a second.
	deltasPerFrame = 42
)

func hugeDiff() string {
	var diff strings.Builder
	for n := range manyDiffLines {
		if n%200 == 0 {
			fmt.Fprintf(&diff, "diff --git a/%d.go b/%[1]d.go\n@@ -1,100 +1,100 @@\n", n)
		}
		if n%2 == 0 {
			fmt.Fprintf(&diff, "-\tbuckets[%d] = limit.New(10, time.Minute)\n", n)
		} else {
			fmt.Fprintf(&diff, "+\tbuckets[%d] = limit.New(clock, 10, time.Second)\n", n-1)
		}
	}
	return diff.String()
}

// showHugeRun is the last task of a very long run, on a large terminal.
func showHugeRun(b *testing.B) (*driver, *cockpit) {
	b.Helper()
	d := newSizedDriver(b, look.New(termenv.TrueColor, true), 200, 60)
	tasks := make([]event.TaskSpec, manyTasks)
	for i := range tasks {
		tasks[i] = event.TaskSpec{ID: strconv.Itoa(i + 1), Title: sampleTitles[i%len(sampleTitles)], Criteria: sampleCriteria}
	}
	d.startRunWith(1, tasks)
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
	d.run.diff = hugeDiff()
	d.run.progress = strings.Repeat(sampleProgress+"\n", manyTasks)
	d.time = d.time.Add(time.Second)
	for n := range manyLines {
		text := fmt.Sprintf("Line %d of what the **model** has to say about `limit.New`.\n%s", n, textIf(n%5 == 4, "\n"))
		c.apply([]event.Event{{Time: d.time, Task: c.browser.selection.task, Body: event.Text{Role: event.Executor, Delta: text}}})
	}
	return d, c
}

// markdownDeltas is n deltas of Markdown, a word each.
func markdownDeltas(n int, task string, at time.Time) []event.Event {
	words := strings.SplitAfter("The **bucket** refills from a `Clock`, so no test has to sleep.\n\n", " ")
	deltas := make([]event.Event, n)
	for i := range deltas {
		deltas[i] = event.Event{Time: at, Task: task, Body: event.Text{Role: event.Executor, Delta: words[i%len(words)]}}
	}
	return deltas
}

// reportLatency reports the median and the 99th percentile.
func reportLatency(b *testing.B, prefix string, took []time.Duration) {
	b.Helper()
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, prefix+"p50-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, prefix+"p99-ms")
}

// BenchmarkKeyToFrame times a frame's worth of deltas, a key, what the key fetches, and the frames after both.
// The figures for the screen leave out what is done in the background.
func BenchmarkKeyToFrame(b *testing.B) {
	d, c := showHugeRun(b)
	live := c.browser.selection.task
	for _, scene := range []struct{ name, opening, keys string }{
		{"following", "3", "G"},
		{"scrolling", "3", "pgup pgup pgdown"},
		{"plan", "1 g", "j j k pgdown pgdown pgup"},
		{"timeline", "2 g", "j j k pgdown"},
		{"diff", "3 D", "pgdown pgdown j"},
		{"diff by line", "3 D f", "j"},
		{"diff by file", "3 D f", "J"},
		{"progress", "3 v", "pgdown j"},
		{"rollback", "2 G r", "k j"},
		{"search in vain", "3 D / nowhere enter", "n"},
	} {
		b.Run(scene.name, func(b *testing.B) {
			d.keys("esc", "esc", "esc")
			d.keys(strings.Fields(scene.opening)...)
			keys := strings.Fields(scene.keys)
			var took, heldUp []time.Duration
			for n := 0; b.Loop(); n++ {
				deltas := markdownDeltas(deltasPerFrame, live, d.time)
				d.inBackground = 0
				start := time.Now()
				d.do(func() { c.apply(deltas) })
				d.keys(keys[n%len(keys)])
				d.View()
				took = append(took, time.Since(start))
				heldUp = append(heldUp, took[n]-d.inBackground)
			}
			reportLatency(b, "", took)
			reportLatency(b, "screen-", heldUp)
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "heap-MB")
		})
	}
}

// BenchmarkFirstFrame times a cockpit from nothing to its first frame, on a very long run.
func BenchmarkFirstFrame(b *testing.B) {
	long, _ := showHugeRun(b)
	for b.Loop() {
		d := newSizedDriver(b, look.New(termenv.TrueColor, true), 200, 60)
		d.state = long.state
		d.run = long.run
		d.supervise(View{})
		d.View()
	}
}

// BenchmarkKeyBesideAHugeFoldedFile times a key and its frame while the window spans all the hidden lines of a lock file.
func BenchmarkKeyBesideAHugeFoldedFile(b *testing.B) {
	d := newSizedDriver(b, look.New(termenv.TrueColor, true), 200, 60)
	d.showDiff(lockFileDiff + strings.Repeat("+line\n", manyDiffLines) + sampleDiff)
	for n := 0; b.Loop(); n++ {
		d.keys([]string{"j", "k"}[n/8%2])
	}
}

// BenchmarkOpenHugeDiff times what is done in the background before a diff shows, and its first frame.
func BenchmarkOpenHugeDiff(b *testing.B) {
	d := newSizedDriver(b, look.New(termenv.TrueColor, true), 200, 60)
	d.showRunMidway(View{})
	d.run.diff = hugeDiff()
	for b.Loop() {
		d.keys("D", "D")
	}
}
