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
	"ralph/loop/journal"
	"ralph/loop/looptest"
	"ralph/loop/rehearsal"
	"ralph/ui/cli/clitest"
)

// longRun stores a real run of one task, lengthened to so many tasks of five checkpoints each.
func longRun(b *testing.B, tasks int) *world {
	b.Helper()
	w := makeWorld(b, looptest.Files{"PLAN.md": looptest.Checklist("One")})
	w.Ralph(0, clitest.RunPlan()...)
	repo, err := gitops.Open(w.Root)
	w.Must(err)
	runs, err := loop.Store(repo).Runs()
	w.Must(err)
	j, err := runs[0].Open()
	w.Must(err)
	add := func(task string, body event.Body) {
		w.Must(j.Append(event.Event{Time: time.Now(), Task: task, Body: body}))
	}
	var specs []event.TaskSpec
	for _, title := range looptest.Numbered(tasks) {
		specs = append(specs, event.TaskSpec{ID: title, Title: title, Body: strings.Repeat("What the plan says. ", 10), Marked: true})
	}
	add("", event.PlanLoaded{Tasks: specs})
	c := *j.State().Checkpoint(2)
	for i := range 5 * tasks {
		c.Task, c.Iteration, c.Folded = specs[i/5].ID, i%5+1, false
		add(c.Task, event.Checkpointed{Checkpoint: j.State().Place(c, time.Now())})
	}
	w.Must(j.Close())
	w.Ralph(0, "rollback") // it leaves the cache of the state, as the run itself would have
	return w
}

func timeFirstFrame(b *testing.B, w *world, command string) {
	b.Helper()
	for b.Loop() {
		s := w.open(command)
		for !strings.Contains(s.stdout.String(), "Checkpoints") {
			time.Sleep(time.Millisecond)
		}
		b.StopTimer()
		s.press("q").closes(0)
		b.StartTimer()
	}
}

// BenchmarkCommands times whole processes, after a run of 10 checkpoints and one of 5,000.
func BenchmarkCommands(b *testing.B) {
	for _, tasks := range []int{2, 1000} {
		w := longRun(b, tasks)
		for _, command := range []string{"--help", "status --plain", "status --json", "rollback --list"} {
			b.Run(fmt.Sprintf("%d/%s", 5*tasks, command), func(b *testing.B) {
				for b.Loop() {
					w.Ralph(0, strings.Fields(command)...)
				}
			})
		}
		b.Run(fmt.Sprintf("%d/first-frame", 5*tasks), func(b *testing.B) { timeFirstFrame(b, w, "status") })
		live := w.open("status").shows("Checkpoints")
		b.Run(fmt.Sprintf("%d/attach", 5*tasks), func(b *testing.B) { timeFirstFrame(b, w, "attach") })
		live.press("q").closes(0)
	}
	w := makeWorld(b, looptest.Files{"PLAN.md": looptest.Checklist(looptest.Numbered(10_000)...)})
	b.Run("dry-run-10000-tasks", func(b *testing.B) {
		for b.Loop() {
			w.Ralph(0, clitest.RunPlan("--dry-run", "--json")...)
		}
	})
}

// largeProject has 50,000 tracked files, and 50,000 more in ignored folders.
func largeProject() looptest.Files {
	project := looptest.Files{".gitignore": "node_modules\ndata\n", "PLAN.md": looptest.Checklist(looptest.Numbered(10)...)}
	for i := range 50_000 {
		project[fmt.Sprintf("src/%d/%d/f%d", i%50, i%997%20, i)] = strconv.Itoa(i)
		project[fmt.Sprintf("%s/%d/f%d", []string{"node_modules", "data"}[i%2], i%500, i)] = strconv.Itoa(i)
	}
	return project
}

// settledWorld is a repository as one in use is: git is not packing it, and its files are older than its index.
func settledWorld(b *testing.B, project looptest.Files) *world {
	b.Helper()
	w := makeWorld(b, nil)
	w.Git("config", "gc.auto", "0")
	w.Write(project)
	time.Sleep(time.Second)
	w.Commit(nil)
	return w
}

// BenchmarkCheckpoint compares the git work of a checkpoint with a bare commit of the same change.
func BenchmarkCheckpoint(b *testing.B) {
	for name, project := range map[string]looptest.Files{"small": {"a": "a"}, "50000-files": largeProject()} {
		w := settledWorld(b, project)
		repo, err := gitops.Open(w.Root)
		w.Must(err)
		space := gitops.NewWorkTree(repo, "main", gitops.Vault(w.home))
		b.Run(name, func(b *testing.B) {
			var ours, bare time.Duration
			for b.Loop() {
				w.Write(looptest.Files{"changed": time.Now().String()})
				began := time.Now()
				now, err := space.Snapshot()
				w.Must(err)
				commit, err := repo.CommitTree(now.Tree, "checkpoint", now.Head)
				w.Must(err)
				kept := make(chan error)
				go func() {
					_, err := repo.Refs("benchmark").Keep(commit)
					kept <- err
				}()
				_, err = repo.Changes(now.Head, commit)
				w.Must(errors.Join(err, <-kept))
				ours += time.Since(began)

				w.Write(looptest.Files{"changed": time.Now().String()})
				began = time.Now()
				w.Git("add", "-A")
				w.Git("commit", "--quiet", "--message=bare")
				bare += time.Since(began)
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(bare), "x-bare-git")
		})
		repo.Close()
	}
}

var residentMemory = regexp.MustCompile(`VmRSS:\s+(\d+)`)

// megabytes is Ralph's own memory, without Copilot's. With a screen that is two processes.
func (p *process) megabytes() (sum float64) {
	pids := []int{p.Process.Pid}
	for _, holder := range journal.At(p.w.Path(".git"), p.w.Path(".git")).Holders() {
		pids = append(pids, holder.PID)
	}
	for _, pid := range slices.Compact(pids) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		kilobytes, _ := strconv.ParseFloat(string(residentMemory.FindSubmatch(status)[1]), 64)
		sum += kilobytes / 1024
	}
	return sum
}

// BenchmarkRun times ten tasks with an instant model and no review, on ordinary and on large inputs.
func BenchmarkRun(b *testing.B) {
	ten := looptest.Files{"PLAN.md": looptest.Checklist(looptest.Numbered(10)...)}
	for _, c := range []struct {
		name    string
		project func() looptest.Files
		command string // the agent's
		flags   []string
	}{
		{name: "plain"},
		{name: "json", flags: []string{"--json"}},
		{name: "screen"},
		{name: "50000-files", project: largeProject},
		{name: "10000-tasks", project: func() looptest.Files {
			return looptest.Files{"PLAN.md": strings.ReplaceAll(looptest.Checklist(looptest.Numbered(10_000)...), "[ ]", "[x]") + looptest.Checklist(strings.Split("a,b,c,d,e,f,g,h,i,j", ",")...)}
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
				w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
					p := <-started
					if started <- p; r.Turn == 0 {
						starts, memory = append(starts, time.Now()), max(memory, p.megabytes())
					}
					return r.Play(rehearsal.Shell(cmp.Or(c.command, "echo done")+" > "+looptest.FileOf(r.Task())), rehearsal.Finish("Done."))
				})
				began, args := time.Now(), clitest.RunPlan(slices.Concat(c.flags, []string{"--no-review"})...)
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
		w := makeWorld(b, looptest.Files{"PLAN.md": looptest.Checklist(looptest.Numbered(100)...)})
		started, iterations := make(chan *process, 1), 0
		var p *process
		w.Cast(event.Executor, func(r rehearsal.Request) rehearsal.Reply {
			if r.Turn > 0 && iterations%10 == 0 {
				return rehearsal.Finish("Done.")
			} else if r.Turn > 0 {
				return looptest.Say("There is more to do.")
			}
			if iterations++; p == nil {
				p = <-started
			} else if iterations == 100 || iterations == 500 || iterations == 1000 {
				b.ReportMetric(p.megabytes(), fmt.Sprintf("MB-at-%d", iterations))
			}
			return rehearsal.Shell("echo more >> " + looptest.FileOf(r.Task()))
		})
		long := &process{Cmd: exec.Command(binary, clitest.RunPlan("--no-review")...), w: w}
		long.Dir, long.Env = w.Root, w.Env
		w.Must(long.Start())
		started <- long
		long.exits(0)
	}
}
