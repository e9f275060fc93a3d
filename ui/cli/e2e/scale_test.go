//go:build linux

package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ralph/gitops"
	"ralph/loop"
	"ralph/loop/event"
)

// longRun stores a real run of one task, lengthened to so many tasks of five checkpoints each.
func longRun(b *testing.B, tasks int) *world {
	b.Helper()
	w := makeWorld(b, files{"PLAN.md": checklist("One")})
	w.ralph(0, runPlan()...)
	repo, err := gitops.Open(w.root)
	w.must(err)
	runs, err := loop.Store(repo).Runs()
	w.must(err)
	j, err := runs[0].Open()
	w.must(err)
	add := func(task string, body event.Body) {
		w.must(j.Append(event.Event{Time: time.Now(), Task: task, Body: body}))
	}
	var specs []event.TaskSpec
	for _, title := range numbered(tasks) {
		specs = append(specs, event.TaskSpec{ID: title, Title: title, Body: strings.Repeat("What the plan says. ", 10), Marked: true})
	}
	add("", event.PlanLoaded{Tasks: specs})
	c := *j.State().Checkpoint(2)
	for i := range 5 * tasks {
		c.Task, c.Iteration, c.Folded = specs[i/5].ID, i%5+1, false
		add(c.Task, event.Checkpointed{Checkpoint: j.State().Place(c, time.Now())})
	}
	w.must(j.Close())
	w.ralph(0, "rollback") // it leaves the cache of the state, as the run itself would have
	return w
}

// BenchmarkCommands times whole processes, after a run of 10 checkpoints and one of 5,000.
func BenchmarkCommands(b *testing.B) {
	for _, tasks := range []int{2, 1000} {
		w := longRun(b, tasks)
		for _, command := range []string{"--help", "status --plain", "status --json", "rollback --list"} {
			b.Run(fmt.Sprintf("%d/%s", 5*tasks, command), func(b *testing.B) {
				for b.Loop() {
					w.ralph(0, strings.Fields(command)...)
				}
			})
		}
		b.Run(fmt.Sprintf("%d/first-frame", 5*tasks), func(b *testing.B) {
			for b.Loop() {
				s := w.open("status")
				for !strings.Contains(s.stdout.String(), "Checkpoints") {
					time.Sleep(time.Millisecond)
				}
				b.StopTimer()
				s.press("q").closes(0)
				b.StartTimer()
			}
		})
	}
	w := makeWorld(b, files{"PLAN.md": checklist(numbered(10_000)...)})
	b.Run("dry-run-10000-tasks", func(b *testing.B) {
		for b.Loop() {
			w.ralph(0, runPlan("--dry-run", "--json")...)
		}
	})
}

// largeProject has 50,000 tracked files, and 50,000 more in ignored folders.
func largeProject() files {
	project := files{".gitignore": "node_modules\ndata\n", "PLAN.md": checklist(numbered(10)...)}
	for i := range 50_000 {
		project[fmt.Sprintf("src/%d/%d/f%d", i%50, i%997%20, i)] = strconv.Itoa(i)
		project[fmt.Sprintf("%s/%d/f%d", []string{"node_modules", "data"}[i%2], i%500, i)] = strconv.Itoa(i)
	}
	return project
}

// settledWorld is a repository as one in use is: git is not packing it, and its files are older than its index.
func settledWorld(b *testing.B, project files) *world {
	b.Helper()
	w := makeWorld(b, nil)
	w.git("config", "gc.auto", "0")
	w.write(project)
	time.Sleep(time.Second)
	w.commit(nil)
	return w
}

// BenchmarkCheckpoint compares the git work of a checkpoint with a bare commit of the same change.
func BenchmarkCheckpoint(b *testing.B) {
	for name, project := range map[string]files{"small": {"a": "a"}, "50000-files": largeProject()} {
		w := settledWorld(b, project)
		repo, err := gitops.Open(w.root)
		w.must(err)
		space := gitops.NewWorkTree(repo, "main", gitops.Vault(w.home))
		b.Run(name, func(b *testing.B) {
			var ours, bare time.Duration
			for b.Loop() {
				w.write(files{"changed": time.Now().String()})
				began := time.Now()
				now, err := space.Snapshot()
				w.must(err)
				commit, err := repo.CommitTree(now.Tree, "checkpoint", now.Head)
				w.must(err)
				kept := make(chan error)
				go func() {
					_, err := repo.Refs("benchmark").Keep(commit)
					kept <- err
				}()
				_, err = repo.Changes(now.Head, commit)
				w.must(errors.Join(err, <-kept))
				ours += time.Since(began)

				w.write(files{"changed": time.Now().String()})
				began = time.Now()
				w.git("add", "-A")
				w.git("commit", "--quiet", "--message=bare")
				bare += time.Since(began)
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(bare), "x-bare-git")
		})
		repo.Close()
	}
}

var residentMemory = regexp.MustCompile(`VmRSS:\s+(\d+)`)

// megabytes is Ralph's own memory, without Copilot's.
func (p *process) megabytes() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	kilobytes, _ := strconv.ParseFloat(string(residentMemory.FindSubmatch(status)[1]), 64)
	return kilobytes / 1024
}

// BenchmarkRun times ten tasks with an instant model and no review, on ordinary and on large inputs.
func BenchmarkRun(b *testing.B) {
	ten := files{"PLAN.md": checklist(numbered(10)...)}
	for _, c := range []struct {
		name    string
		project func() files
		command string // the agent's
		flags   []string
	}{
		{name: "plain"},
		{name: "json", flags: []string{"--json"}},
		{name: "screen"},
		{name: "50000-files", project: largeProject},
		{name: "10000-tasks", project: func() files {
			return files{"PLAN.md": strings.ReplaceAll(checklist(numbered(10_000)...), "[ ]", "[x]") + checklist(strings.Split("a,b,c,d,e,f,g,h,i,j", ",")...)}
		}},
		{name: "50000-line-diff", command: "seq 50000"},
		{name: "100MB-check-log", flags: []string{"--check", "yes an ordinary line of a log, as long as most are | head -c 100000000"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				project := ten
				if c.project != nil {
					project = c.project()
				}
				w := settledWorld(b, project)
				started := make(chan *process, 1)
				var starts []time.Time
				var memory float64
				w.cast(event.Executor, func(r request) reply {
					p := <-started
					if started <- p; r.Turn == 0 {
						starts, memory = append(starts, time.Now()), max(memory, p.megabytes())
					}
					return r.Play(shell(cmp.Or(c.command, "echo done")+" > "+fileOf(r.Task())), finish("Done."))
				})
				began, args := time.Now(), runPlan(slices.Concat(c.flags, []string{"--no-review"})...)
				if c.name == "screen" {
					s := w.open(args...)
					started <- s.process
					s.shows("very task is done").press("q").closes(0)
				} else {
					p := w.start(args...)
					started <- p
					p.exits(0)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(starts[0].Sub(began).Milliseconds()), "ms-start")
				b.ReportMetric(float64(starts[9].Sub(starts[0]).Milliseconds())/9, "ms/task")
				b.ReportMetric(memory, "MB")
			}
		})
	}
}

// BenchmarkMemory reads Ralph's memory early and late in a run of 1,000 iterations.
func BenchmarkMemory(b *testing.B) {
	for b.Loop() {
		w := makeWorld(b, files{"PLAN.md": checklist(numbered(100)...)})
		started, iterations := make(chan *process, 1), 0
		var p *process
		w.cast(event.Executor, func(r request) reply {
			if r.Turn > 0 && iterations%10 == 0 {
				return finish("Done.")
			} else if r.Turn > 0 {
				return say("There is more to do.")
			}
			if iterations++; p == nil {
				p = <-started
			} else if iterations == 100 || iterations == 500 || iterations == 1000 {
				b.ReportMetric(p.megabytes(), fmt.Sprintf("MB-at-%d", iterations))
			}
			return shell("echo more >> " + fileOf(r.Task()))
		})
		long := &process{Cmd: exec.Command(binary, runPlan("--no-review")...), w: w}
		long.Dir, long.Env = w.root, w.env
		w.must(long.Start())
		started <- long
		long.exits(0)
	}
}
