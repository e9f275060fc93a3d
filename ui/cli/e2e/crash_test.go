//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"ralph/loop/event"
)

var killPoints = flag.Int("kills", 6, "how many seeded kill points to try")

// midTask starts a run, and returns once task Two has half-done work and waits for the model.
func (w *world) midTask(flags ...string) *process {
	w.agentAt("Two", shell("echo half > half"), hang)
	p := w.start(runPlan(flags...)...)
	w.await("task Two", func() bool { return w.read("half") == "half\n" })
	return p
}

func TestAnInterruptCheckpointsAndTheSameCommandResumes(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			w := newWorld(t, files{"PLAN.md": checklist("One", "Two")})
			p := w.midTask("-n", "1")
			w.has(w.ralph(2, runPlan()...), "another Ralph")
			w.has(w.ralph(2, "rollback"), "live in another terminal")
			equal(t, w.statuses(), "done running")
			w.must(p.Process.Signal(signal))
			p.exits(130)
			checkpoints := w.status().Checkpoints
			equal(t, w.git("show", checkpoints[len(checkpoints)-1].Commit+":half"), "half")
			w.cast(event.Executor, diligent)
			w.ralph(0, runPlan("-n", "1")...)
			equal(t, w.sessions()+w.git("show", "HEAD:half"), "One,Two,Twohalf")
		})
	}
}

func TestASecondInterruptStopsNow(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), ".ralph/config.json": `{"hooks": {"runEnd": "touch ../ending; while test -e ../ending; do sleep 0.1; done"}}`})
	p := w.midTask()
	w.must(p.Process.Signal(os.Interrupt))
	w.await("the hook", func() bool { return w.read("../ending") != absent })
	w.must(p.Process.Signal(os.Interrupt))
	p.exits(130)
	equal(t, w.read("half"), "half\n")
}

func TestAClosedPipeLosesNothing(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist(numbered(3)...)})
	w.has(w.exec("sh", "-c", `("$0" run --file PLAN.md --json; echo $? > ../code) | head -1`, binary), "run_started")
	equal(t, w.read("../code"), "130\n")
	w.ralph(0, runPlan()...)
	equal(t, strings.Count(w.subjects(), "complete"), 3)
}

// A limit on the size of files fails writes as a full disk does, at a point that the limit chooses.
func TestAJournalThatCannotBeWrittenStopsTheRunAndLosesNothing(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist(numbered(6)...)})
	w.write(files{"../home/copilot": "#!/bin/sh\nulimit -S -f unlimited; exec " + copilotCLI + " \"$@\"\n"})
	w.env = append(w.env, "COPILOT_CLI_PATH="+w.path("../home/copilot"))
	w.has(w.exec("sh", "-c", `ulimit -S -f 14; "$0" run --file PLAN.md; echo exit $?`, binary), "cannot be saved", "exit 1")
	w.ralph(0, runPlan()...)
	w.ranOnce(numbered(6))
}

func alive(pid string) bool {
	n, _ := strconv.Atoi(strings.TrimSpace(pid))
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", n))
	return syscall.Kill(n, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func TestNoProcessOutlivesTheRun(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.agent(script("nohup sleep 300 > /dev/null 2>&1 & echo $! > agent.pid; disown"), finish("Done."))
	w.ralph(0, runPlan("--check", "sleep 300 & echo $! > ../check.pid")...)
	w.await("the processes to end", func() bool { return !alive(w.read("agent.pid")) && !alive(w.read("../check.pid")) })
}

func TestADeadRuntimeIsStartedAgain(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One")})
	w.write(files{"../home/copilot": "#!/bin/sh\necho $$ > " + w.path("../pid") + "; exec " + copilotCLI + " \"$@\"\n"})
	w.env = append(w.env, "COPILOT_CLI_PATH="+w.path("../home/copilot"))
	w.cast(event.Executor, func(r request) reply {
		if pid, _ := strconv.Atoi(strings.TrimSpace(w.read("../pid"))); len(w.requests(event.Executor)) == 2 {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		return diligent(r)
	})
	w.has(w.ralph(0, runPlan("-n", "1")...), "starting it again")
}

func TestAfterAKillTheBudgetsGoOnAndTheUsersWorkIsWhole(t *testing.T) {
	t.Parallel()
	for _, then := range []string{"resume", "roll back"} {
		t.Run(then, func(t *testing.T) {
			w := newWorld(t, beforeWork)
			w.leaveWork()
			before := w.picture()
			w.cast(event.Executor, func(r request) reply {
				if r.Task() == "Two" {
					return r.Play(costing(600, script("rm .env; echo '- [x] One\n- [x] Two' > PLAN.md; echo half > half")), hang)
				}
				return costing(1, diligent(r))
			})
			args := runPlan("--yes", "--no-review", "--max-tokens", "1000")
			p := w.start(args...)
			w.await("task Two", func() bool { return w.read("half") == "half\n" && w.status().Tokens.Input > 600 })
			w.must(p.Process.Kill())
			p.exits(-1)
			equal(t, w.statuses(), "done pending")
			if then == "resume" {
				w.has(w.ralph(1, args...), "used up its 1000 tokens")
				equal(t, w.statuses(), "done failed")
			}
			w.ralph(0, "rollback", "--all")
			equal(t, w.picture(), before)
		})
	}
}

// ranOnce holds a finished run to one commit, one mark and one entry a task.
func (w *world) ranOnce(tasks []string) {
	w.Helper()
	var landed []string
	for subject := range strings.Lines(w.subjects()) {
		_, title, _ := strings.Cut(strings.TrimSpace(subject), " complete - ")
		landed = append(landed, title)
	}
	slices.Sort(landed)
	equal(w, strings.Join(landed, ","), strings.Join(slices.Sorted(slices.Values(tasks)), ","))
	equal(w, w.git("status", "--porcelain", "--untracked-files=no")+w.git("branch", "--format=%(refname:short)"), "main\nralph/plan")
	equal(w, w.read("PLAN.md"), strings.ReplaceAll(checklist(tasks...), "[ ]", "[x]"))
	for _, task := range tasks {
		equal(w, strings.Count(w.read("PROGRESS.md"), "Did "+task+"."), 1)
		w.has(w.git("ls-files"), fileOf(task))
	}
}

// A kill point is a moment after the nth event, drawn from the seed. Odd seeds run tasks side by side.
func TestAKillAtAnyMomentRedoesNothingAndSkipsNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*killPoints) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			tasks, random := numbered(3), rand.New(rand.NewPCG(seed, 1))
			w := newWorld(t, files{"PLAN.md": checklist(tasks...)})
			w.write(files{"mine": "mine"})
			w.cast(event.Executor, func(r request) reply {
				// Each line that the agent writes is also noted outside, so that none can go missing unseen.
				line := fmt.Sprint(time.Now().UnixNano())
				return r.Play(script(fmt.Sprintf("echo %s >> %s && echo %[1]s >> %[3]s", line, fileOf(r.Task()), w.path("../written"))), finish("Did "+r.Task()+"."))
			})
			args := runPlan("--json", "--check", "true", "--parallel", fmt.Sprint(1+2*(seed%2)))
			p, events := w.start(args...), random.IntN(62)
			w.await("the kill point", func() bool { return strings.Count(p.stdout.String(), "\n") >= events })
			time.Sleep(time.Duration(random.IntN(30_000)) * time.Microsecond)
			_ = p.Process.Kill() // it may have finished
			_ = p.Wait()
			done, before := w.status(), len(w.sessions())
			w.ralph(0, args...)
			w.ranOnce(tasks)
			for _, task := range done.Tasks {
				if task.Status == "done" {
					w.lacks(w.sessions()[before:], task.Title)
				}
			}
			w.has(w.exec("sh", "-c", "cat part-*.txt"), strings.Fields(w.read("../written"))...)
			equal(t, w.git("status", "--porcelain")+w.read("mine"), "?? minemine")
			equal(t, strings.Count(w.git("worktree", "list"), "\n"), 0)
		})
	}
}

func TestEditsBesideUnfinishedWorkStayWhenThatIsSetAside(t *testing.T) {
	w := newWorld(t, files{"PLAN.md": checklist("One", "Two"), "mine": "old"})
	p := w.midTask()
	w.must(p.Process.Signal(os.Interrupt))
	p.exits(130)
	w.write(files{"mine": "new"})
	w.agent(giveUp("No."))
	w.ralph(1, runPlan("-n", "1")...)
	w.has(w.told(event.Executor), "already in the tree, in half.")
	equal(t, w.read("mine")+w.read("half"), "new"+absent)
	equal(t, w.git("show", "--name-only", "--format=%s"), "ralph: your edits\n\nmine")
}
