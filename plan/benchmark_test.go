package plan

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkLoad10000Tasks(b *testing.B) {
	const tasks = 10_000
	run := func(name string, src Source) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				equal(b, len(load(b, src).Tasks), tasks)
			}
		})
	}
	root := b.TempDir()
	for _, writer := range writers {
		run(writer.file, put(b, root, writer.file, writer.plan(tasks)))
	}
	for i := range tasks {
		put(b, root, fmt.Sprintf("specs/%d-route.md", i), "## Overview\nAdd a route.\n## Acceptance Criteria\n- [ ] A criterion\n")
	}
	run("specs", Source{Root: root, Path: "specs"})
	var elements strings.Builder
	for i := range tasks {
		put(b, root, fmt.Sprintf("backlog/task-%d - Route.md", i), backlogTask(i, "Add a route", i%2 == 0))
		fmt.Fprintf(&elements, "<task type=\"auto\">\n  <name>Task %d: Add route %[1]d</name>\n  <done>It answers</done>\n</task>\n\n", i)
	}
	run("backlog", Source{Root: root, Path: "backlog"})
	run("gsd", put(b, root, "01-01-PLAN.md", elements.String()))
}

func BenchmarkRecordAfter1000Tasks(b *testing.B) {
	var completed, learnings, log strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&completed, "- [x] US-%d: Add a route\n", i)
		fmt.Fprintf(&learnings, "- Fact %d is worth knowing\n", i)
		fmt.Fprintf(&log, "### 2026-03-14 12:00 · US-%d: Add a route\n\n- Done\n- Summary: Added it.\n- Checks: test\n\n", i)
	}
	src := Source{Root: b.TempDir(), Text: "x"}
	p := load(b, src)
	for b.Loop() {
		put(b, src.Root, "PROGRESS.md", "## Completed\n"+completed.String()+"## Learnings\n"+learnings.String()+"## Log\n"+log.String())
		check(b, Record(src, p, Entry{Task: p.Tasks[0], Done: true, Learnings: []string{"New"}}, "standard"))
	}
}

// plan has so many tasks, of which every other one is done.
func (w planWriter) plan(tasks int) string {
	var body strings.Builder
	for i := range tasks {
		body.WriteString(w.task(i, "Add a route for the report", i%2 == 0))
	}
	return w.head + body.String() + w.tail
}

func BenchmarkMarkOneOf10000Tasks(b *testing.B) {
	for _, writer := range writers {
		b.Run(writer.file, func(b *testing.B) {
			src := put(b, b.TempDir(), writer.file, writer.plan(10_000))
			task := load(b, src).Tasks[5000]
			for b.Loop() {
				task.Done = !task.Done
				check(b, Mark(src, task.ID, task.Done))
			}
		})
	}
}
